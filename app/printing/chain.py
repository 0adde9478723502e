"""A chain for the terminal: the cyclone's course, the losses, then the tree by class and by event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from app import outline, wording
from app.printing.terminal import printable, say
from app.wording import counted, joined
from kg.views.chain import Chain, ChainEvent
from ontology.schema import Schema

Line = tuple[str, str, str]  # the tree's branches, a title, and its details

_WIDEST_TITLE = 46


def print_chain(chain: Chain, schema: Schema, *, most_events: int | None) -> None:
    say(Text.assemble((printable(chain.disaster.name), "bold"), "  ", printable(wording.overview(chain.disaster))))
    _section("Course", (("", *wording.course_step(step)) for step in outline.milestones(chain)))
    losses = outline.main_losses(chain, schema).values()
    _section("Latest losses", (("", *wording.losses(local, schema)) for local in losses))
    _section("Chain by class (── stated, ╌╌ inferred)", _by_class(chain, schema))
    _section("Response", _responses(chain, schema))
    lines = list(_by_event(chain, schema, most_events))
    more = f" ({len(lines)} of {len(chain.events):,}: see chain --all)" if len(lines) < len(chain.events) else ""
    _section(f"Chain by event{more}", lines)


def _section(heading: str, lines: Iterable[Line]) -> None:
    if rows := [tuple(map(printable, line)) for line in lines]:
        say(f"\n{heading}", style="bold")
        widths = [cell_len(branches + title) for branches, title, _ in rows]
        column = max((width for width in widths if width <= _WIDEST_TITLE), default=0)
        for (branches, title, details), width in zip(rows, widths, strict=True):
            say(Text.assemble("  ", (branches, "dim"), (title, "cyan"), f"{' ' * (column - width)}  {details}"))


def _by_class(chain: Chain, schema: Schema) -> Iterator[Line]:
    classes = outline.events_by_class(chain)
    order = [name for element in ("hazard", "impact") for name in classes if schema.classes[name].element == element]
    for branches, name in _tree(order, outline.class_causes(chain, schema)):
        yield branches, wording.class_title(schema.classes[name]), _class_details(classes[name])


def _responses(chain: Chain, schema: Schema) -> Iterator[Line]:
    classes, causes = outline.events_by_class(chain), outline.class_causes(chain, schema)
    for phase in ("before", "during", "after", None):
        for name, events in classes.items():
            kind = schema.classes[name]
            if (kind.element, kind.phase) == ("response", phase):
                prompt = f"← {schema.classes[causes[name].cause].label_zh}" if name in causes else None
                yield f"{phase or '':8}", wording.class_title(kind), joined(_class_details(events), prompt)


def _by_event(chain: Chain, schema: Schema, most: int | None) -> Iterator[Line]:
    events, causes = {event.id: event for event in chain.events}, outline.event_causes(chain, schema)
    telling = sorted(chain.events, key=lambda event: not event.place)[:most]
    shown = {id_ for event in telling for id_ in outline.path_to_root(event.id, causes)}
    for branches, id_ in _tree([id_ for id_ in events if id_ in shown], causes):
        event = events[id_]
        details = joined(wording.when(event), counted(event.sources, "source"), *map(wording.figure, event.figures[:3]))
        yield branches, wording.event_line(event), details


def _class_details(events: list[ChainEvent]) -> str:
    starts = [event.start_time for event in events if event.start_time]
    ends = [event.end_time for event in events if event.end_time]
    places = list(dict.fromkeys(event.place for event in events if event.place and event.place_level != "scope"))
    where = "、".join(places[:3]) + (f" +{len(places) - 3}" if len(places) > 3 else "")
    reports = counted(sum(event.sources for event in events), "report")
    return joined(reports, wording.period(min(starts), max(ends)) if starts else None, where)


def _tree(nodes: list[str], causes: dict[str, outline.Branch]) -> Iterator[tuple[str, str]]:
    """Each node with the lines that lead to it: solid for a stated link, dashed for an inferred one."""
    shown, below = set(nodes), defaultdict(list)
    for node in nodes:
        below[causes[node].cause if node in causes and causes[node].cause in shown else None].append(node)

    def under(cause: str, indent: str) -> Iterator[tuple[str, str]]:
        for node in below[cause]:
            last = node == below[cause][-1]
            yield f"{indent}{'└' if last else '├'}{'──' if causes[node].stated else '╌╌'} ", node
            yield from under(node, indent + ("    " if last else "│   "))

    for root in below[None]:
        yield "", root
        yield from under(root, "")
