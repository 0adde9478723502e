"""What stands behind some events or links: their sentences, figures, neighbours and emotions."""

from collections import Counter
from itertools import groupby

from msgspec.structs import replace

from app import outline, wording
from app.blocks import facts
from app.blocks.basics import bar, chip, notice, quiet, swatches
from app.blocks.sentences import card
from app.charts.canvas import EMOTIONS
from app.charts.series import history
from app.language import _, label
from app.markup import Content, on_click, tag
from app.reader import Reader
from kg.views import evidence
from kg.views.chain import Chain, ChainEvent, ChainLink, by_class
from kg.views.selection import Pick

_MOST_EVENTS = 30


def heading(reader: Reader, chain: Chain, pick: Pick, events: list[ChainEvent], links: list[ChainLink]) -> Content:
    schema, first = reader.schema, events[0]
    if links:
        cause = next(event for event in chain.events if event.id == links[0].cause)
        basis = wording.link_basis(by_class(chain.events, links)[0])
        ends = [wording.event_line(cause), " → ", wording.event_line(first), tag("br")] if len(links) == 1 else None
        return [tag("h2", wording.link_title(cause.type, first.type, schema)), tag("p", quiet(ends, basis))]
    reports = wording.counted(sum(event.sources for event in events), "report")
    if len(events) > 1:
        title = chain.places[pick.site].name if pick.site else label(schema.classes[first.type])
        return [tag("h2", title), tag("p", quiet(wording.joined(wording.counted(len(events), "event"), reports)))]
    stated = [f for f in evidence.figure_history(reader.store, first.id) if f.key == pick.figure]
    kind = schema.classes[first.type]
    return [
        tag("h2", wording.joined(wording.where(first), wording.event_title(first))),
        tag(
            "p",
            chip(first.type, schema, click=Pick(kind=first.type)),
            quiet(wording.joined(wording.when(first), reports)),
        ),
        (
            tag("h3", f"{wording.property_label(f.property, kind)} {wording.amount(f)}", quiet(wording.as_of(f)))
            for f in stated
        ),
    ]


def cards(
    reader: Reader, chain: Chain, sentences: list[evidence.Sentence], events: list[ChainEvent], links: list[ChainLink]
) -> Content:
    if links and not sentences:
        return notice(
            _("No text states this link. The ontology allows it, the places nest, and the cause comes first.")
        )
    by_id, lanes = {event.id: event for event in events}, outline.lanes(chain, reader.schema)
    lanes |= {mark.about: lanes[events[0].id] for s in sentences for mark in s.marks if mark.about not in lanes}

    def about(marks: tuple[evidence.Mark, ...]) -> Content:
        """Among several, each sentence leads to its own event or link."""
        if len(links or events) == 1 or not (event := by_id.get(marks[-1].about)):
            return None
        own = Pick(event=event.id, cause=marks[0].about if links else None)
        return [tag("a", wording.event_line(event), class_="own", **on_click(own)), " "]

    return [card(sentence, lanes, about=about(sentence.marks)) for sentence in sentences]


def details(reader: Reader, chain: Chain, events: list[ChainEvent], links: list[ChainLink]) -> Content:
    schema, by_id = reader.schema, {event.id: event for event in chain.events}
    felt = evidence.emotions(reader.store, [event.id for event in events])
    if len(links) > 1:
        rows = [
            facts.event_row(
                replace(by_id[k.effect], sources=k.sources), schema, click=Pick(event=k.effect, cause=k.cause)
            )
            for k in links[:_MOST_EVENTS]
        ]
    else:
        ends = [by_id[links[0].cause], *events] if links else events if len(events) > 1 else []
        rows = [facts.event_row(event, schema) for event in ends[:_MOST_EVENTS]]
    return [
        _figures(reader, events[0]) if len(events) == 1 else None,
        None if links else _neighbours(reader, chain, events),
        [tag("h3", _("Emotions")), bar(felt, EMOTIONS), swatches(EMOTIONS, felt)] if felt else None,
        [tag("h3", _("Links") if len(links) > 1 else _("Events")), facts.event_table(rows)] if rows else None,
    ]


def _figures(reader: Reader, event: ChainEvent) -> Content:
    cells = []
    for name, alike in groupby(evidence.figure_history(reader.store, event.id), key=lambda figure: figure.property):
        figures = list(alike)
        dated = [figure for figure in figures if figure.as_of]
        listed = (
            tag(
                "p",
                tag("a", wording.amount(f), **on_click(Pick(event=event.id, figure=f.key))),
                " ",
                quiet(wording.as_of(f)),
            )
            for f in figures
            if len(dated) < 2 or not f.as_of
        )
        title = tag("h4", wording.property_label(name, reader.schema.classes[event.type]))
        cells.append((len(dated) < 2, tag("div", title, history(event.id, dated) if len(dated) > 1 else None, listed)))
    ordered = (cell for _single, cell in sorted(cells, key=lambda cell: cell[0]))
    return [tag("h3", _("Figures over time")), tag("div", ordered, class_="grid")] if cells else None


def _neighbours(reader: Reader, chain: Chain, events: list[ChainEvent]) -> Content:
    """The classes that lead to the events, and those that they lead to."""
    ids, types = {event.id for event in events}, {event.id: event.type for event in chain.events}
    if len({event.type for event in events}) > 1:
        return None
    one, kind = events[0].id if len(events) == 1 else None, events[0].type
    causes = Counter(types[link.cause] for link in chain.links if link.effect in ids)
    effects = Counter(types[link.effect] for link in chain.links if link.cause in ids)
    sides = [
        (_("Caused by"), {name: Pick(event=one, kind=kind, cause=name) for name, _n in causes.most_common()}),
        (_("Led to"), {name: Pick(kind=name, cause=one or kind) for name, _n in effects.most_common()}),
    ]
    return [
        (tag("h3", title), [chip(name, reader.schema, click=pick) for name, pick in picks.items()])
        for title, picks in sides
        if picks
    ]
