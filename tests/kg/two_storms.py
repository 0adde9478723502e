"""A made-up graph of two storms, in the shape of docs/graph.md, whose right answers can be read off."""

from datetime import datetime

from kg.graph import Graph
from kg.stores.embedded import EmbeddedStore
from ontology.owl import load_schema
from stormchain import Workspace
from tests.kg.stores.sample_graph import at, edge, node

LONG_ID = "4285123456789012345"
PLACES = [
    ("440000", "广东省", "province", None, 113.27, 23.13),
    ("440700", "江门市", "city", "440000", 113.08, 22.58),
    ("440781", "台山市", "county", "440700", 112.79, 22.25),
    ("440781111", "海宴镇", "township", "440781", None, None),
    ("440300", "深圳市", "city", "440000", 114.06, 22.54),
    ("110000", "北京市", "province", None, 116.41, 39.9),
    ("110105", "朝阳区", "county", "110000", 116.44, 39.92),
    ("220000", "吉林省", "province", None, 125.32, 43.9),
    ("220100", "长春市", "city", "220000", 125.32, 43.82),
    ("220104", "朝阳区", "county", "220100", 125.29, 43.83),
]
MANGKHUT, DOKSURI, BEIJING = "山竹-2018", "杜苏芮-2023", "北京暴雨-2023-07-29"
EVENTS = [
    ("mangkhut", "Typhoon", "山竹", MANGKHUT, None, at(14)),
    ("warning", "Warning", "红色预警", MANGKHUT, "440000", at(15, 17)),
    ("early-warning", "Warning", "橙色预警", MANGKHUT, "440300", at(15, 9)),
    ("closure", "Suspension", "停课", MANGKHUT, "440781", at(15, 20)),
    ("gale", "Gale", "大风", MANGKHUT, "440781", at(16, 17)),
    ("outage", "PowerOutage", "停电", MANGKHUT, "440781111", at(16, 18, 30)),
    ("undated-outage", "PowerOutage", "断电", MANGKHUT, "440700", None),
    ("toll", "Casualty", "死亡", MANGKHUT, "440000", None),
    ("saved", "Trapped", "被困", MANGKHUT, "440700", None),
    ("rescue", "Rescue", "救援", MANGKHUT, "440781", None),
    ("waiting", "Trapped", "受困", MANGKHUT, "440300", at(17, 9)),
    ("earlier-rescue", "Rescue", "救出", MANGKHUT, "440300", at(16, 9)),
    ("doksuri", "Typhoon", "杜苏芮", DOKSURI, None, None),
    ("gale2", "Gale", "狂风", DOKSURI, None, None),
    ("gale3", "Gale", "阵风", BEIJING, "110000", None),
    ("rain", "Rainstorm", "暴雨", BEIJING, "110105", datetime(2023, 7, 30)),
]
STATED = [("mangkhut", "gale"), ("gale", "outage"), ("doksuri", "gale2"), ("doksuri", "gale3")]
INFERRED = [("mangkhut", "outage"), ("doksuri", "rain")]
FIXES = [(at(15, 5), 121.5, 18.1, None), (at(16, 5), 116.0, 20.6, None), (at(16, 17), 113.27, 23.13, "440000")]


def storms(text="大风刮断电线，全镇停电"):
    """`text` is the words and the author of the one post on Mangkhut."""
    nodes = [
        node(MANGKHUT, "Disaster", id=MANGKHUT, name="山竹", kind="typhoon", documents=9, start_time=at(14)),
        node(DOKSURI, "Disaster", id=DOKSURI, name="杜苏芮", kind="typhoon", documents=7),
        node(BEIJING, "Disaster", id=BEIJING, name="北京暴雨", kind="rainfall", documents=6),
        node("post", "Document", id=LONG_ID, time=at(16, 19), text=text, author=text, url="u", file="a.csv", row=2),
        node("copy", "Document", id="2", time=at(16, 20), text=text),
        node("other", "Document", id="3", text="杜苏芮带来狂风"),
        node("feared", "Forecast", id="feared", type="Landslide", name="滑坡", first_reported=at(15), sources=1),
        node("denied", "Denial", id="denied", type="Flood", name="洪水", first_reported=at(15), sources=1),
    ]
    for disaster in nodes[:3]:
        disaster.properties.update(sources=disaster.properties["documents"], events=0)
    edges = [edge(DOKSURI, "BRINGS", BEIJING), edge("copy", "COPY_OF", "post"), edge("other", "ABOUT", DOKSURI)]
    edges += [edge(key, "ABOUT", MANGKHUT) for key in ("post", "copy", "feared", "denied")]
    edges += [edge(key, "LOCATED_IN", "440781") for key in ("feared", "denied")]
    for code, name, level, around, lon, lat in PLACES:
        nodes.append(node(code, "Place", id=code, name=name, level=level, lon=lon, lat=lat))
        edges += [edge(code, "WITHIN", around)] if around else []
    for key, kind, name, disaster, place, time in EVENTS:
        labels = " ".join((*reversed(load_schema().classes[kind].ancestors), kind))
        times = {"start_time": time, "end_time": time, "phase": time and "during", "first_reported": time or at(14)}
        toll = 4.0 if key == "toll" else None
        nodes.append(node(key, labels, id=key, type=kind, name=name, sources=1, fatalities=toll, **times))
        edges += [edge(key, "PART_OF", disaster)] + ([edge(key, "LOCATED_IN", place)] if place else [])
        edges.append(edge("post" if disaster == MANGKHUT else "other", "REPORTS", key, quote=text))
    for cause, effect in STATED:
        said = f"{cause}>{effect}"
        nodes.append(node(said, "Statement", quote=text))
        edges += [edge(cause, "INDUCES", effect, basis="stated", confidence=0.7, sources=1)]
        edges += [edge(said, "CAUSE", cause), edge(said, "EFFECT", effect)]
        edges.append(edge("other" if cause == "doksuri" else "post", "STATES", said))
    edges += [edge(a, "INDUCES", b, basis="inferred", confidence=0.4, sources=0) for a, b in INFERRED]
    for key, value, as_of in [("later", 4.0, at(17, 7)), ("sooner", 2.0, at(16, 22))]:
        figure = {"property": "fatalities", "unit": "人", "bound": "exact", "partial": False, "sources": 1}
        nodes.append(node(key, "Figure", **figure, value=value, as_of=as_of, latest=key == "later"))
        edges += [edge("toll", "HAS_FIGURE", key), edge("post", "STATES", key, quote=text)]
    for n, (time, lon, lat, place) in enumerate(FIXES):
        nodes.append(node(f"fix{n}", "TyphoonState", time=time, end_time=time, lon=lon, lat=lat, sources=1))
        edges += [edge(MANGKHUT, "HAS_STATE", f"fix{n}")] + ([edge(f"fix{n}", "LOCATED_IN", place)] if place else [])
    return Graph(nodes, edges)


def workspace_of(graph, folder):
    folder.mkdir(exist_ok=True)
    EmbeddedStore(folder / "graph.sqlite").write(graph)
    return Workspace(folder)
