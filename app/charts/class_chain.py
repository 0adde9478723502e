"""The chain by class. Each follows its main cause in a tree whose branches never cross. Other links show on request."""

from collections import defaultdict
from typing import Any, NamedTuple

from markupsafe import Markup

from app import outline, wording
from app.charts.canvas import COLOURS, MUTED, WIDTH, box, key, link, picture, text, text_width
from app.language import _, label, term
from app.markup import Content, on_click, tag
from kg.views.chain import Chain, ChainEvent, ClassLink
from kg.views.selection import Pick
from ontology.schema import Schema

_TOP, _NODE, _SIZE = 36, 21, 13
_LEAST_GAP, _WIDEST_GAP = 44, 150
_LAST_HAZARD_COLUMN = 2


class _Node(NamedTuple):
    left: float
    right: float
    y: float
    gap: float


def class_chain(chain: Chain, schema: Schema, *, every_link: bool = False) -> Markup:
    classes, causes = outline.events_by_class(chain), outline.class_causes(chain, schema)
    columns = _columns(list(classes), causes, schema)
    rows = _rows(outline.in_lanes(classes, schema), causes)
    widths: dict[int, float] = defaultdict(float)
    for name, column in columns.items():
        widths[column] = max(widths[column], text_width(label(schema.classes[name]), _SIZE) + 52)
    gap = min(max((WIDTH - sum(widths.values())) / max(len(widths) - 1, 1), _LEAST_GAP), _WIDEST_GAP)
    pitch = min(max(500 / (max(rows.values(), default=0) + 1), _NODE + 3), 44)
    nodes = {}
    for name, column in columns.items():
        left = 2 + sum(width + gap for before, width in widths.items() if before < column)
        nodes[name] = _Node(left, left + widths[column], _TOP + _NODE / 2 + rows[name] * pitch, gap)

    main = [k for k in chain.class_links if k.effect in causes and causes[k.effect].cause == k.cause]
    others = [k for k in chain.class_links if k not in main and k.cause != k.effect]
    width = max([WIDTH, *(node.right + 2 for node in nodes.values())])
    return picture(
        width,
        max((node.y for node in nodes.values()), default=0) + _NODE,
        _("Chain by class"),
        key(2, 10, [(COLOURS[lane][0], term(lane)) for lane in outline.LANES], links=True),
        text(
            width,
            10,
            _("Each class follows its main cause. Numbers count reports. A wider line has more sources."),
            11.5,
            "end",
            fill=MUTED,
        ),
        (_link(k, nodes, schema, main=False, opacity=0.22, display=None if every_link else "none") for k in others),
        (_link(k, nodes, schema, main=True, opacity=0.7) for k in main),
        (_node(name, nodes[name], events, name in causes, schema) for name, events in classes.items()),
    )


def _columns(names: list[str], causes: dict[str, outline.Branch], schema: Schema) -> dict[str, int]:
    """Right of its cause, and no further left than the first column of its lane."""
    first = dict.fromkeys(outline.LANES, 0)

    def column(name: str) -> int:
        return max(first[outline.lane(name, schema)], column(causes[name].cause) + 1 if name in causes else 0)

    def last(*lanes: str) -> int:
        return max((column(name) for name in names if outline.lane(name, schema) in lanes), default=-1)

    first["hazard"] = last("typhoon") + 1
    first["impact"] = min(last("typhoon", "hazard"), _LAST_HAZARD_COLUMN) + 1
    first["response"] = last("typhoon", "hazard", "impact") + 1
    return {name: column(name) for name in names}


def _rows(names: list[str], causes: dict[str, outline.Branch]) -> dict[str, float]:
    """A row for each leaf, and each cause midway between its effects."""
    rows: dict[str, float] = {}
    leaves = iter(range(len(names)))

    def place(name: str) -> float:
        below = [place(effect) for effect in names if effect in causes and causes[effect].cause == name]
        rows[name] = (below[0] + below[-1]) / 2 if below else next(leaves)
        return rows[name]

    for root in (name for name in names if name not in causes):
        place(root)
    return rows


def _link(joining: ClassLink, nodes: dict[str, _Node], schema: Schema, *, main: bool, **style: Any) -> Markup:
    start, end = nodes[joining.cause], nodes[joining.effect]
    # A branch turns within the first gap, and then runs along its own row.
    turned = start.right + start.gap - 6 if main else end.left - 6
    pull = max((turned - start.right) / 2, 0 if main else 60)
    path = f"M{start.right:.0f} {start.y:.0f}C{start.right + pull:.0f} {start.y:.0f} {turned - pull:.0f} {end.y:.0f} "
    return link(
        f"{path}{turned:.0f} {end.y:.0f}H{end.left - 6:.0f}",
        joining.sources,
        f"{wording.link_title(joining.cause, joining.effect, schema)}\n{wording.link_basis(joining)}",
        colour=COLOURS[outline.lane(joining.effect, schema)][0],
        data_ends=f"{joining.cause} {joining.effect}",
        **on_click(Pick(kind=joining.effect, cause=joining.cause)),
        **style,
    )


def _node(name: str, node: _Node, events: list[ChainEvent], caused: bool, schema: Schema) -> Content:
    strong, tint = COLOURS[outline.lane(name, schema)]
    reports, title = sum(event.sources for event in events), label(schema.classes[name])
    return tag(
        "g",
        tag("title", wording.joined(title, wording.counted(len(events), "event"), wording.counted(reports, "report"))),
        tag("path", d=f"M{node.left:.0f} {node.y:.0f}l-8 -5v10z", fill=strong) if caused else None,
        box(
            node.left, node.y - _NODE / 2, node.right - node.left, _NODE, tint, rx=5, stroke=strong, stroke_opacity=0.45
        ),
        text(node.left + 8, node.y, title, _SIZE),
        text(node.right - 7, node.y, f"{reports:,}", 11, "end", fill=strong, font_weight=600),
        data_node=name,
        **on_click(Pick(kind=name)),
    )
