"""An event's pieces: its node with its figures, and the links that lead to it."""

from collections.abc import Iterable

from extraction.grounding.places import gazetteer
from extraction.records import Period
from kg.assembly.drafting import Draft
from kg.assembly.pieces import Pieces
from kg.chains.gate import Link
from kg.confidence import confidence
from kg.fusion.event import EventKey
from kg.fusion.events import Fused
from kg.graph import Graph, Value
from kg.keys import content_id
from ontology.schema import Schema


def event_piece(key: EventKey, fused: Fused, pieces: Pieces, schema: Schema) -> Graph:
    draft, event, kind = Draft(), fused.event, schema.classes[key.kind]
    facts: dict[str, Value | None] = {
        "id": event.id,
        "type": kind.name,
        "name": pieces.mask(fused.name),
        "time_basis": "posted",
        "first_reported": event.first_reported,
        "sources": event.sources,
        "corrected": any(report.corrected for report in fused.reports) or None,
        **times(event.period),
    }
    if key.place:
        draft.edge(event.id, "LOCATED_IN", pieces.place(key.place))
    if key.status != "occurred":
        # These carry no class label, so that no query for damage can count them by mistake.
        draft.node(event.id, ("Denial" if key.status == "negated" else "Forecast",), **facts)
        draft.edge(event.id, "ABOUT", key.disaster)
        return draft.graph()
    latest = {figure.measure.property: figure.measure.value for figure in fused.figures.values() if figure.latest}
    draft.node(
        event.id,
        (*reversed(kind.ancestors), kind.name),
        **(latest | facts),
        phase=fused.phase,
        level=key.alert.level,
        warns_of=key.alert.hazard,
        ended_by=fused.ended_by,
        confidence=confidence(event.sources),
    )
    draft.edge(event.id, "PART_OF", key.disaster)
    _participants(draft, fused, pieces, schema)
    _figures(draft, fused)
    return draft.graph()


def links_piece(effect: str, links: Iterable[Link]) -> Graph:
    draft = Draft()
    for link in links:
        basis = "stated" if link.sources else "inferred"
        draft.edge(link.cause, link.relation, effect, basis=basis, confidence=link.confidence, sources=link.sources)
    return draft.graph()


def times(period: Period | None) -> dict[str, Value]:
    return {"start_time": period.start, "end_time": period.end, "time_basis": period.basis} if period else {}


def _participants(draft: Draft, fused: Fused, pieces: Pieces, schema: Schema) -> None:
    event = fused.event
    for name in {report.organization: None for report in fused.reports if report.organization}:
        draft.edge(event.id, "CARRIED_OUT_BY", pieces.named(content_id("organization", name), "Organization", name))
    if schema.classes[event.kind].element == "impact":
        for spot in {report.spot: None for report in fused.reports if report.spot}:
            kinds = (schema.asset_endings.get(spot[start:]) for start in range(1, len(spot)))
            if kind := next(filter(None, kinds), None):
                key = content_id("asset", spot, _city(event.place))
                draft.edge(event.id, "AFFECTS", pieces.named(key, "Asset", spot, type=kind))


def _figures(draft: Draft, fused: Fused) -> None:
    for key, figure in fused.figures.items():
        measure = figure.measure
        draft.node(
            key,
            ("Figure",),
            property=measure.property,
            value=measure.value,
            low=measure.low,
            unit=measure.unit,
            bound=measure.bound,
            partial=measure.partial,
            as_of=figure.as_of,
            latest=figure.latest,
            sources=len(set(figure.voters)),
        )
        draft.edge(fused.event.id, "HAS_FIGURE", key)


def _city(code: str | None) -> str | None:
    """Every city has its own 人民路."""
    place = gazetteer().place(code) if code else None
    return (place.city or place.county or place.code) if place else None
