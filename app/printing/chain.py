"""A chain for the terminal: the cyclone's course, the losses, then the tree by class and by event."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from app.printing.terminal import printable, say
from app.printing.trees import Branch, drawn, main_causes, path_to_root
from app.printing.wording import counted, dates, figure, moment, period
from kg.views.chain import Chain, ChainEvent, CourseStep
from ontology.schema import LANDFALL, Schema

Line = tuple[str, str, str]  # the tree's branches, a title, and its details

_MILESTONES = ("genesis", LANDFALL, "end_of_numbering")
_WIDEST_FIRST = ("province", "scope", "city", "county", "township", "country")
_MOST_PLACES, _MOST_FIGURES = 6, 5


def print_chain(chain: Chain, *, most_events: int | None) -> None:
    from ontology.owl import load_schema

    schema, disaster = load_schema(), chain.disaster
    facts = [disaster.kind, dates(disaster.start_time, disaster.end_time), counted(disaster.documents, "text")]
    facts += [
        counted(disaster.events, "event"),
        *([f"brought by {disaster.brought_by}"] if disaster.brought_by else []),
    ]
    say(Text.assemble((printable(disaster.name), "bold"), "  ", printable(" · ".join(facts))))
    _section("Course", _course(chain.course))
    _section("Latest losses", _losses(chain, schema))
    _section("Chain by class (── stated, ╌╌ inferred)", _by_class(chain, schema))
    _section("Response", _responses(chain, schema))
    lines = list(_by_event(chain, schema, most_events))
    more = f" ({len(lines)} of {len(chain.events):,}: see chain --all)" if len(lines) < len(chain.events) else ""
    _section(f"Chain by event{more}", lines)


def _section(heading: str, lines: Iterable[Line]) -> None:
    if rows := [tuple(map(printable, line)) for line in lines]:
        say(f"\n{heading}", style="bold")
        width = min(max(cell_len(branches + title) for branches, title, _ in rows), 48)
        for branches, title, details in rows:
            padding = " " * max(width - cell_len(branches + title), 0)
            say(Text.assemble("  ", (branches, "dim"), (title, "cyan"), f"{padding}  {details}"))


def _course(steps: list[CourseStep]) -> Iterator[Line]:
    """The best attested report of each milestone, and any other landfall that is not a stray."""
    shown = []
    for action in _MILESTONES:
        alike = sorted((step for step in steps if step.action == action), key=lambda step: -step.sources)
        shown += alike[:1]
        if action == LANDFALL:
            for step in alike[1:]:
                is_new = all(
                    step.place != s.place and step.time.date() != s.time.date() for s in shown if s.action == action
                )
                shown += [step] if step.place and is_new and 20 * step.sources >= alike[0].sources else []
    for step in sorted(shown, key=lambda step: step.time):
        readings = ((step.wind_force, "级"), (step.wind_speed, "米/秒"), (step.pressure, "百帕"))
        details = [
            step.place,
            step.grade and step.grade.replace("_", " "),
            *(f"{value:g}{unit}" for value, unit in readings if value),
        ]
        title = f"{period(step.time, step.end_time):11}  {(step.action or '').replace('_', ' ')}"
        yield "", title, _joined(*details, counted(step.sources, "source"))


def _losses(chain: Chain, schema: Schema) -> Iterator[Line]:
    """Figures by place, the widest places first and those abroad last. Nothing is added up."""
    by_place: dict[tuple[int, str], list[ChainEvent]] = defaultdict(list)
    for event in chain.events:
        if (
            event.figures
            and event.place
            and event.place_level in _WIDEST_FIRST
            and schema.classes[event.type].element == "impact"
        ):
            by_place[_WIDEST_FIRST.index(event.place_level), event.place].append(event)
    abroad = len(_WIDEST_FIRST) - 1
    ranked = sorted(by_place, key=lambda key: -sum(f.sources for event in by_place[key] for f in event.figures))
    for rank, place in sorted(ranked[:_MOST_PLACES], key=lambda key: key[0]):
        figures = sorted(
            (f for event in by_place[rank, place] for f in event.figures), key=lambda f: (f.unit != "人", -f.sources)
        )
        stated = (figure(f) + (f" ({moment(f.as_of)})" if f.as_of else "") for f in figures[:_MOST_FIGURES])
        yield "", place + (" (abroad)" if rank == abroad else ""), _joined(*stated)


def _by_class(chain: Chain, schema: Schema) -> Iterator[Line]:
    # The direct, textbook step makes the tree; a storm said to cause everything would make it flat.
    links = sorted(
        chain.class_links,
        key=lambda link: (
            link.effect not in schema.classes[link.cause].typically_causes,
            -link.sources - link.inferred,
        ),
    )
    causes = main_causes(Branch(link.cause, link.effect, link.stated > 0) for link in links)
    classes = {name: events for name, events in _classes(chain).items() if schema.classes[name].element != "response"}
    order = sorted(classes, key=lambda name: schema.classes[name].element)
    for branches, name in drawn(order, causes):
        yield branches, _title(name, schema), _class_details(classes[name])


def _responses(chain: Chain, schema: Schema) -> Iterator[Line]:
    classes = _classes(chain)
    for phase in ("before", "during", "after", None):
        for name, events in classes.items():
            if schema.classes[name].element == "response" and schema.classes[name].phase == phase:
                causes = [schema.classes[link.cause].label_zh for link in chain.class_links if link.effect == name]
                prompted = causes and f"← {'、'.join(causes[:2])}"
                yield f"{phase or '':8}", _title(name, schema), _joined(_class_details(events), prompted or None)


def _by_event(chain: Chain, schema: Schema, most: int | None) -> Iterator[Line]:
    events = {event.id: event for event in chain.events}
    links = sorted(
        chain.links,
        key=lambda link: events[link.effect].type not in schema.classes[events[link.cause].type].typically_causes,
    )
    causes = main_causes(Branch(link.cause, link.effect, link.basis == "stated") for link in links)
    telling = sorted(chain.events, key=lambda event: not event.place)[:most]
    shown = {id_ for event in telling for id_ in path_to_root(event.id, causes)}
    for branches, id_ in drawn([id_ for id_ in events if id_ in shown], causes):
        event = events[id_]
        title = " ".join(
            filter(None, [event.place, event.name, event.level if (event.level or "") not in event.name else None])
        )
        if event.start_time and event.end_time:
            when = period(event.start_time, event.end_time)
        else:
            when = f"by {event.first_reported:%m-%d}" if event.first_reported else "undated"
        yield branches, title, _joined(when, counted(event.sources, "source"), *map(figure, event.figures[:3]))


def _classes(chain: Chain) -> dict[str, list[ChainEvent]]:
    classes: dict[str, list[ChainEvent]] = defaultdict(list)
    for event in chain.events:
        classes[event.type].append(event)
    return classes


def _title(name: str, schema: Schema) -> str:
    return f"{schema.classes[name].label_zh} {schema.classes[name].label_en}"


def _class_details(events: list[ChainEvent]) -> str:
    starts = [event.start_time for event in events if event.start_time]
    ends = [event.end_time for event in events if event.end_time]
    places = list(dict.fromkeys(event.place for event in events if event.place and event.place_level != "scope"))
    where = "、".join(places[:3]) + (f" +{len(places) - 3}" if len(places) > 3 else "")
    return _joined(
        counted(sum(event.sources for event in events), "report"),
        period(min(starts), max(ends)) if starts else None,
        where,
    )


def _joined(*details: str | None) -> str:
    return " · ".join(filter(None, details))
