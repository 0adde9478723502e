"""Write stories and links as the graph's nodes and edges, in the shape of docs/graph.md."""

from collections.abc import Callable, Iterable, Sequence

from extraction.grounding.places import gazetteer
from extraction.records import Period, Place
from kg.chains.gate import Link
from kg.drafting import Draft
from kg.fusion.events import Event
from kg.fusion.states import State
from kg.fusion.story import Story
from kg.graph import Graph, Value
from kg.keys import content_id
from kg.sources import Evidence, Source
from ontology.schema import Relation, Schema


def assemble(
    sources: Sequence[Source],
    stories: Sequence[Story],
    links: Iterable[tuple[Relation, Link]],
    schema: Schema,
    mask: Callable[[str], str],
) -> Graph:
    draft = Draft(mask)
    for source in sources:
        draft.source(source)
    for story in stories:
        _disaster(draft, story)
        for event in story.events:
            _event(draft, event, story)
            _participants(draft, event, schema)
            _figures(draft, event)
        for event in story.not_occurred:
            _not_occurred(draft, event)
        for state in (*story.states, *story.forecasts):
            _state(draft, state, story)
    for relation, link in links:
        _link(draft, relation, link)
    return draft.graph()


def _disaster(draft: Draft, story: Story) -> None:
    disaster = story.disaster
    sources = dict.fromkeys(part.source for part in disaster.parts)
    documents = [record.key for source in sources for record in (source.kept, *source.copies)]
    region = gazetteer().place(disaster.region).name if disaster.region else None
    facts = {"id": disaster.id, "name": disaster.name, "kind": disaster.kind, "year": disaster.year, "region": region}
    draft.node(
        disaster.id,
        ("Disaster",),
        **facts,
        **_times(story.period),
        documents=len(documents),
        sources=len(sources),
        events=len(story.events),
    )
    for document in documents:
        draft.edge(document, "ABOUT", disaster.id)
    if disaster.brought_by:
        draft.edge(disaster.brought_by.id, "BRINGS", disaster.id)


def _event(draft: Draft, event: Event, story: Story) -> None:
    latest = {figure.measure.property: figure.measure.value for figure in event.figures if figure.latest}
    labels = (*reversed(event.kind.ancestors), event.kind.name)
    draft.node(
        event.id,
        labels,
        **(latest | _facts(draft, event)),
        phase=story.phase(event),
        level=event.level,
        warns_of=event.warns_of,
        ended_by=event.ended_by,
        confidence=event.confidence,
    )
    draft.edge(event.id, "PART_OF", event.disaster.id)
    draft.locate(event.id, event.place)
    draft.cite(_spans(event.evidence), "REPORTS", event.id)


def _participants(draft: Draft, event: Event, schema: Schema) -> None:
    for _, mention in event.evidence:
        if mention.organization:
            key, name = content_id("organization", mention.organization), draft.mask(mention.organization)
            draft.edge(event.id, "CARRIED_OUT_BY", draft.node(key, ("Organization",), id=key, name=name))
        if (spot := mention.spot) and event.kind.element == "impact":
            kinds = (schema.asset_endings.get(spot[start:]) for start in range(1, len(spot)))
            if kind := next(filter(None, kinds), None):
                key = content_id("asset", spot, _city(event.place))
                draft.edge(event.id, "AFFECTS", draft.node(key, ("Asset",), id=key, name=draft.mask(spot), type=kind))


def _figures(draft: Draft, event: Event) -> None:
    for figure in event.figures:
        measure = figure.measure
        key = draft.node(
            content_id(event.id, measure, figure.as_of),
            ("Figure",),
            property=measure.property,
            value=measure.value,
            low=measure.low,
            unit=measure.unit,
            bound=measure.bound,
            partial=measure.partial,
            as_of=figure.as_of,
            latest=figure.latest,
            sources=len({item.source for item in figure.evidence}),
        )
        draft.edge(event.id, "HAS_FIGURE", key)
        draft.cite(_spans(figure.evidence), "STATES", key)


def _not_occurred(draft: Draft, event: Event) -> None:
    """These carry no class label, so that no query for damage can count them by mistake."""
    denied = event.evidence[0].mention.status == "negated"
    draft.node(event.id, ("Denial" if denied else "Forecast",), **_facts(draft, event))
    draft.edge(event.id, "ABOUT", event.disaster.id)
    draft.locate(event.id, event.place)
    draft.cite(_spans(event.evidence), "STATES", event.id)


def _state(draft: Draft, state: State, story: Story) -> None:
    """A forecast has its own label and edge, so that no query for the course can take one by mistake."""
    label, kind = ("TyphoonForecast", "HAS_FORECAST") if state.basis == "forecast" else ("TyphoonState", "HAS_STATE")
    place = state.place
    key = draft.node(
        content_id(story.disaster.id, state.basis, state.period, state.action, place, state.agency, state.issued),
        (label,),
        **state.readings,
        **state.position,
        basis=state.basis,
        time=state.period.start,
        end_time=state.period.end,
        issued=state.issued,
        action=state.action,
        grade=state.grade,
        agency=state.agency and draft.mask(state.agency),
        sources=len({source for source, _ in state.reports}),
    )
    draft.edge(story.disaster.id, kind, key)
    draft.locate(key, place)
    draft.cite(((source, said.span) for source, said in state.reports), "STATES", key)


def _link(draft: Draft, relation: Relation, link: Link) -> None:
    cause, effect = link.cause.id, link.effect.id
    basis = "stated" if link.statements else "inferred"
    draft.edge(cause, relation, effect, basis=basis, confidence=link.confidence, sources=link.sources)
    for source, *spans in link.statements:
        quote = draft.quote(source, min(spans), max(spans))
        key = draft.node(content_id(source.kept.key, cause, effect, quote), ("Statement",), quote=quote)
        draft.edge(source.kept.key, "STATES", key)
        for kind, event, span in zip(("CAUSE", "EFFECT"), (cause, effect), spans, strict=True):
            draft.edge(key, kind, event, start=source.reading.spans[span].start, end=source.reading.spans[span].end)


def _facts(draft: Draft, event: Event) -> dict[str, Value | None]:
    return {
        "id": event.id,
        "type": event.kind.name,
        "name": draft.mask(event.name),
        "time_basis": "posted",
        "first_reported": event.first_reported,
        "sources": event.sources,
        "corrected": any(mention.corrected for _, mention in event.evidence) or None,
    } | _times(event.period)


def _times(period: Period | None) -> dict[str, Value | None]:
    return {"start_time": period.start, "end_time": period.end, "time_basis": period.basis} if period else {}


def _spans(evidence: Iterable[Evidence]) -> Iterable[tuple[Source, int]]:
    return ((source, mention.span) for source, mention in evidence)


def _city(place: Place | None) -> str | None:
    """Every city has its own 人民路."""
    return (place.city or place.county or place.code) if place else None
