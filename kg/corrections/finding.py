"""Look up the ids that a correction needs."""

from collections import Counter
from typing import Any

from msgspec import Struct

from kg.stores.embedded import EmbeddedStore


class Finding(Struct, frozen=True):
    """One text's report of an event. `document` is the text's key, and `causes` are events' ids."""

    event: str
    type: str
    status: str
    place: str | None
    causes: list[str]
    document: str
    text_id: str
    quote: str


_KINDS = (("Event", "REPORTS", "occurred"), ("Forecast", "STATES", "possible"), ("Denial", "STATES", "negated"))
_MATCHING = "r.quote CONTAINS $words OR e.id = $words OR e.type = $words OR d.id = $words OR d.key = $words"
_COLUMNS = "e.id AS event, e.type AS type, d.key AS document, d.id AS text_id, r.quote AS quote"


def find_reports(store: EmbeddedStore, words: str) -> list[Finding]:
    """The reports whose sentence holds these words, or whose event, class or text has them as its id."""
    findings = []
    for label, relation, status in _KINDS:
        query = f"MATCH (d:Document)-[r:{relation}]->(e:{label}) WHERE {_MATCHING} RETURN {_COLUMNS}"
        if rows := store.query(query, {"words": words.strip()}).rows:
            places = _by_event(store, f"(e:{label})-[:LOCATED_IN]->(o:Place)", "name")
            causes = _by_event(store, f"(o:Event)-[:INDUCES|PROMPTS]->(e:{label})", "id")
            findings += [
                Finding(**row, status=status, place=places.get(id_, [None])[0], causes=causes.get(id_, []))
                for row in rows
                for id_ in [row["event"]]
            ]
    reports = Counter(found.event for found in findings)
    return sorted(findings, key=lambda found: (-reports[found.event], found.event, found.document))


def _by_event(store: EmbeddedStore, pattern: str, name: str) -> dict[str, list[Any]]:
    rows = store.query(f"MATCH {pattern} RETURN e.id AS event, collect(o.{name}) AS found").rows
    return {row["event"]: sorted(row["found"]) for row in rows}
