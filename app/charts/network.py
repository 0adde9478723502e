"""The nodes and relationships in a query's answer, as a picture that is fitted when it is drawn."""

from collections.abc import Iterator
from itertools import islice
from math import hypot
from typing import Any

import networkx
from markupsafe import Markup

from app.charts import canvas
from app.charts.canvas import LINK, MUTED, OTHER, SERIES, WIDTH, Room, disc, text
from app.language import _
from app.markup import Content, tag
from kg.stores.rows import Rows
from ontology.schema import EVENT_ROOTS

MOST_NODES = 70
_HEIGHT, _RADIUS, _MARGIN = 560, 8, 70
_NAMES = ("name", "quote", "text", "property", "time", "key")


def answer_graph(answer: Rows) -> Any:
    """From the nodes, relationships and paths in it, or else from columns named `cause` and `effect`."""
    graph = networkx.DiGraph()
    for found in _elements(answer.rows):
        facts = found["properties"]
        if "labels" in found:
            name = next(str(facts[name]) for name in _NAMES if name in facts)
            graph.add_node(facts["key"], name=name, group=_group(found["labels"]))
        else:
            graph.add_edge(found["source"], found["target"], name=found["type"], basis=facts.get("basis"))
    if not graph and {"cause", "effect"} <= set(answer.columns):
        for row in answer.rows:
            graph.add_nodes_from((str(row[end]), {"name": str(row[end])}) for end in ("cause", "effect"))
            graph.add_edge(str(row["cause"]), str(row["effect"]), name="", basis=row.get("basis"))
    return graph


def network(whole: Any) -> Markup:
    graph = whole.subgraph(islice(whole, MOST_NODES))
    layout = networkx.spring_layout(graph.to_undirected(), seed=1, iterations=200, method="energy", gravity=2)
    xs, ys = (_fitted([float(p[n]) for p in layout.values()], size) for n, size in enumerate((WIDTH, _HEIGHT)))
    points = dict(zip(layout, zip(xs, ys, strict=True), strict=True))
    colours = dict(zip(sorted({g for _key, g in graph.nodes(data="group") if g}), SERIES, strict=False))
    room, ids = Room(WIDTH, _HEIGHT), {key: n for n, key in enumerate(points)}
    for point in points.values():
        room.reserve(*point, _RADIUS * 2, _RADIUS * 2)
    cut = _("The first {shown} of {all} nodes", shown=len(graph), all=len(whole)) if len(whole) > len(graph) else ""
    return canvas.picture(
        WIDTH,
        _HEIGHT,
        _("Graph"),
        canvas.key(2, 10, [(colour, group) for group, colour in colours.items()]),
        text(WIDTH, 10, cut, 11.5, "end", fill=MUTED),
        (_arrow(points[a], points[b], edge, f"{ids[a]} {ids[b]}") for a, b, edge in graph.edges(data=True) if a != b),
        (
            disc(
                *points[key],
                _RADIUS,
                colours.get(node.get("group"), OTHER),
                tag("title", node.get("name")),
                data_node=ids[key],
            )
            for key, node in graph.nodes(data=True)
        ),
        [
            room.label(*points[key], _RADIUS, canvas.shortened(graph.nodes[key].get("name", ""), 150))
            for key in sorted(graph, key=graph.degree, reverse=True)
        ],
    )


def _elements(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and set(value) in ({"labels", "properties"}, {"source", "type", "target", "properties"}):
        if isinstance(value["properties"], dict) and ("source" in value or "key" in value["properties"]):
            yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _elements(part)


def _group(labels: list[str]) -> str:
    return next((name for name in labels if name in EVENT_ROOTS), labels[0])


def _fitted(values: list[float], size: float) -> list[float]:
    low, spread = min(values), max(values) - min(values)
    return [_MARGIN + (size - 2 * _MARGIN) * ((value - low) / spread if spread else 0.5) for value in values]


def _arrow(start: canvas.Point, end: canvas.Point, edge: dict[str, Any], ends: str) -> Content:
    length = hypot(end[0] - start[0], end[1] - start[1]) or 1
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    x, y = end[0] - dx * _RADIUS, end[1] - dy * _RADIUS
    head = f"M{x:.0f} {y:.0f}l{-9 * dx - 3.5 * dy:.1f} {-9 * dy + 3.5 * dx:.1f}l{7 * dy:.1f} {-7 * dx:.1f}z"
    path = f"M{start[0]:.0f} {start[1]:.0f}L{x:.0f} {y:.0f}"
    drawn = canvas.link(path, edge["basis"] != "inferred", edge["name"])
    return tag("g", drawn, tag("path", d=head, fill=LINK), opacity=0.6, data_ends=ends)
