"""A small made-up graph in the shape of docs/graph.md, with awkward values among the ordinary ones."""

from datetime import datetime

from kg.graph import Edge, Graph, Node

AWKWARD_TEXTS = [
    "[1, 2]",
    '{"a": 1}',
    "12",
    "007",
    "true",
    "null",
    "",
    '他说："停电了"，it\'s \\ 100%_ 🌀\n第二行',
    '{"id": 1, "labels": [], "properties": {}}',
    "[泪]一夜没电[泪]",
]


def at(day, hour=0, minute=0):
    return datetime(2018, 9, day, hour, minute)


def node(key, labels, **properties):
    return Node(key, tuple(labels.split()), {name: value for name, value in properties.items() if value is not None})


def edge(source, kind, target, **properties):
    return Edge(source, kind, target, properties)


PLACES = [
    ("gd", "广东省", "province", None, 113.27, 23.13),
    ("jm", "江门市", "city", "gd", 113.08, 22.58),
    ("sz", "深圳市", "city", "gd", 114.06, 22.54),
    ("ts", "台山市", "county", "jm", 112.79, 22.25),
    ("bj", "北京市", "province", None, 116.41, 39.9),
    ("hn", "华南", "scope", None, None, None),
]
EVENTS = [
    ("typhoon", "Hazard Typhoon", "山竹", "d1", None, at(15, 2), 40, {}),
    ("rain", "Hazard Rainstorm", "暴雨", "d1", "gd", at(16, 8), 12, {"rainfall": 250.5}),
    ("gale", "Hazard Gale", "大风", "d1", "ts", at(16, 17), 9, {}),
    ("flood", "Hazard Waterlogging", "内涝", "d1", "sz", at(16, 20, 30), 7, {"水深": 1.5}),
    ("outage", "Impact PowerOutage", "停电", "d1", "ts", at(17), 7, {"households": 20000}),
    ("outage2", "Impact PowerOutage", "大面积停电", "d1", "sz", None, 2, {}),
    ("toll", "Impact Casualty", "死亡", "d1", "gd", at(17, 7), 5, {"fatalities": 4}),
    ("trapped", "Impact Trapped", "被困", "d1", "sz", None, 1, {}),
    ("warning", "Response Warning", "红色预警", "d1", "gd", at(14, 18), 3, {"phase": "before", "level": "red"}),
    ("repair", "Response Repair", "抢修", "d1", "ts", at(18, 9), 3, {"phase": "after"}),
    ("rain2", "Hazard Rainstorm", "强降雨", "d2", "bj", datetime(2023, 7, 29, 20), 20, {}),
    ("trapped2", "Impact Trapped 山区受困", "受困", "d2", "bj", datetime(2023, 7, 31, 11), 6, {}),
    ("toll2", "Impact Casualty", "遇难", "d2", "bj", datetime(2023, 8, 1), 15, {"fatalities": 33}),
    ("rescue", "Response Rescue", "救援", "d2", "bj", datetime(2023, 8, 1, 6), 4, {"phase": "during"}),
]
LINKS = [
    ("typhoon", "INDUCES", "rain", "stated", 0.9, 6),
    ("typhoon", "INDUCES", "gale", "stated", 1.0, 4),
    ("rain", "INDUCES", "flood", "inferred", 0.5, 0),
    ("gale", "INDUCES", "outage", "stated", 0.8, 3),
    ("rain", "INDUCES", "outage", "inferred", 0.25, 0),
    ("flood", "INDUCES", "outage2", "inferred", 0.4, 0),
    ("flood", "INDUCES", "trapped", "stated", 0.7, 1),
    ("gale", "INDUCES", "toll", "stated", 0.6, 2),
    ("typhoon", "PROMPTS", "warning", "inferred", 0.5, 0),
    ("outage", "PROMPTS", "repair", "stated", 0.75, 2),
    ("rain2", "INDUCES", "trapped2", "stated", 0.9, 5),
    ("rain2", "INDUCES", "toll2", "stated", 0.9, 8),
    ("trapped2", "PROMPTS", "rescue", "stated", 0.8, 2),
]


def sample_graph():
    nodes = [
        node("d1", "Disaster", id="d1", name="山竹", kind="typhoon", year=2018, start_time=at(14), end_time=at(18)),
        node("d2", "Disaster", id="d2", name="北京暴雨", kind="rainfall", year=2023, start_time=datetime(2023, 7, 29)),
        node("grid", "Organization", id="grid", name="供电局"),
        node("said", "Statement", quote="大风刮断电线，全镇停电"),
    ]
    edges = [edge("repair", "CARRIED_OUT_BY", "grid"), edge("said", "CAUSE", "gale"), edge("said", "EFFECT", "outage")]
    for key, name, level, parent, lon, lat in PLACES:
        nodes.append(node(key, "Place", id=key, name=name, level=level, lon=lon, lat=lat))
        edges += [edge(key, "WITHIN", parent)] if parent else []
    for key, labels, name, disaster, place, start, sources, more in EVENTS:
        times = {"start_time": start, "first_reported": start or at(19), "time_basis": "stated" if start else "posted"}
        kind = labels.split()[-1]
        nodes.append(node(key, f"Event {labels}", id=key, type=kind, name=name, sources=sources, **times, **more))
        edges += [edge(key, "PART_OF", disaster)] + ([edge(key, "LOCATED_IN", place)] if place else [])
    edges += [edge(a, kind, b, basis=basis, confidence=sure, sources=n) for a, kind, b, basis, sure, n in LINKS]
    for value, as_of in [(2, at(16, 22)), (4, at(17, 7))]:
        nodes.append(node(f"f{value}", "Figure", property="fatalities", value=value, as_of=as_of, latest=value == 4))
        edges.append(edge("toll", "HAS_FIGURE", f"f{value}"))
    for row, text in enumerate(AWKWARD_TEXTS):
        nodes.append(node(f"doc{row}", "Document", id=str(row), time=at(16, 12 + row), text=text, row=row))
        edges += [edge(f"doc{row}", "ABOUT", "d1"), edge(f"doc{row}", "REPORTS", EVENTS[row % 5][0], quote=text)]
    edges.append(edge("doc7", "STATES", "said"))
    return Graph(sorted(nodes, key=lambda n: n.key), sorted(edges, key=lambda e: (e.source, e.type, e.target)))
