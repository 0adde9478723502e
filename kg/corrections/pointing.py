"""From the ids that a user sees in the graph to anchors in the documents."""

from collections import Counter
from typing import Any, NamedTuple

from kg.corrections.anchoring import place_mark
from kg.corrections.records import Anchor, DisasterTarget, EventTarget
from kg.stores.embedded import EmbeddedStore
from kg.views.disasters import find_disaster, list_disasters
from ontology.errors import StormChainError

_LABELS = ("Event", "Forecast", "Denial")
_ENOUGH_ANCHORS = 200
_SPAN = "d.key AS document, r.start AS opening, r.end AS closing"


class Pointed(NamedTuple):
    """An event, or one text's mention of it. `figures` are those that it shows."""

    target: EventTarget
    place: str | None
    occurred: bool
    figures: dict[str, float]
    text_id: str | None


def point_at_event(store: EmbeddedStore, event: str, document: str | None = None) -> Pointed:
    """`document` is a document's key, or the id that its file gave it."""
    label, kind = _labelled(store, event)

    def select(pattern: str, columns: str) -> list[dict[str, Any]]:
        return store.query(f"MATCH (e:{label} {{id: $id}}){pattern} RETURN {columns}", {"id": event}).rows

    place = next(iter(select("-[:LOCATED_IN]->(p:Place)", "p.id AS id, p.name AS name")), {})
    reports = select("<-[r:REPORTS|STATES]-(d:Document)", f"{_SPAN}, d.id AS id")
    figure, columns = "-[:HAS_FIGURE]->(f:Figure)", "f.property AS property, f.value AS value, f.partial AS partial"
    if document is None:
        figures = select(f"{figure} WHERE f.latest = true", columns)
    else:
        copies = select(
            "<-[:REPORTS|STATES]-(d:Document)<-[:COPY_OF]-(c:Document)", "d.key AS kept, c.key AS key, c.id AS id"
        )
        reports = [_report_in(document, reports, copies)]
        stated = select(f"{figure}<-[:STATES]-(d:Document)", f"{columns}, d.key AS document")
        figures = [row for row in stated if row["document"] == reports[0]["document"]]
    figures.sort(key=lambda row: (not row["partial"], row["value"]))  # so that a text's total stands, not its parts
    return Pointed(
        EventTarget(_anchors(reports, place_mark(place.get("id"))), kind, whole=document is None),
        place.get("name"),
        label == "Event",
        {row["property"]: row["value"] for row in figures},
        None if document is None else reports[0]["id"],
    )


def point_at_disaster(store: EmbeddedStore, name: str) -> DisasterTarget:
    disasters = list_disasters(store)
    if not name.strip():
        raise StormChainError("Give the disaster's id or name. `stormchain disasters` lists them.")
    found = find_disaster(disasters, name)
    alike = [other.id for other in disasters if name.strip() in other.id]
    named = Counter(other.name for other in disasters)[name.strip()]
    if name.strip() != found.id and named != 1 and len(alike) > 1:
        raise StormChainError(f"{name} may be {' or '.join(alike[:4])}. Give the disaster's whole id.")
    pattern = "(:Disaster {id: $id})<-[:PART_OF]-(:Event)<-[r:REPORTS]-(d:Document)"
    query = f"MATCH {pattern} RETURN {_SPAN} ORDER BY document, opening LIMIT {_ENOUGH_ANCHORS}"
    return DisasterTarget(found.id, _anchors(store.query(query, {"id": found.id}).rows, None))


def is_linked(store: EmbeddedStore, cause: str, effect: str) -> bool:
    query = "MATCH (:Event {id: $cause})-[r:INDUCES|PROMPTS]->(:Event {id: $effect}) RETURN r.basis"
    return bool(store.query(query, {"cause": cause, "effect": effect}).rows)


def _labelled(store: EmbeddedStore, event: str) -> tuple[str, str]:
    for label in _LABELS:
        for row in store.query(f"MATCH (e:{label} {{id: $id}}) RETURN e.type AS type", {"id": event}).rows:
            return label, row["type"]
    raise StormChainError(f"No event has the id {event}. `stormchain correct find WORDS` gives the present ids.")


def _report_in(document: str, reports: list[dict[str, Any]], copies: list[dict[str, Any]]) -> dict[str, Any]:
    """A copy reports nothing itself, so it stands for the text that was kept."""
    copied = {row["kept"] for row in copies if document in (row["key"], row["id"])}
    found = [row for row in reports if document in (row["document"], row["id"]) or row["document"] in copied]
    if not found:
        raise StormChainError(
            f"No text with the id {document} reports this event. `stormchain correct find` lists those."
        )
    if len(found) > 1:
        keys = " or ".join(row["document"] for row in found[:4])
        raise StormChainError(f"Several texts have the id {document}. Give the key of one: {keys}.")
    return found[0]


def _anchors(rows: list[dict[str, Any]], mark: str | None) -> tuple[Anchor, ...]:
    return tuple(Anchor(*span, mark) for span in sorted((r["document"], r["opening"], r["closing"]) for r in rows))
