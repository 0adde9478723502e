"""One disaster's chain, read back from the graph: by event, and summed up by class."""

from collections import defaultdict
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from kg.stores.embedded import EmbeddedStore
from kg.views.disasters import DisasterRow


class LatestFigure(Struct, frozen=True):
    property: str
    value: float
    low: float | None
    unit: str
    bound: str
    as_of: datetime | None
    sources: int


class ChainEvent(Struct, frozen=True):
    id: str
    type: str
    name: str
    level: str | None
    start_time: datetime | None
    end_time: datetime | None
    first_reported: datetime | None
    phase: str | None
    sources: int
    disaster: str
    figures: list[LatestFigure]
    place: str | None = None
    place_level: str | None = None
    abroad: bool = False


class ChainLink(Struct, frozen=True):
    cause: str
    effect: str
    relation: str
    basis: str
    confidence: float
    sources: int


class ClassLink(Struct, frozen=True):
    """All the links from one class to another. `sources` adds up those of the stated ones."""

    cause: str
    effect: str
    stated: int
    inferred: int
    sources: int


class CourseStep(Struct, frozen=True):
    time: datetime
    end_time: datetime
    action: str | None
    grade: str | None
    wind_force: float | None
    wind_speed: float | None
    pressure: float | None
    sources: int
    place: str | None = None


class Chain(Struct, frozen=True):
    """A cyclone's chain takes in the rainfall episodes that it brought, and an episode's starts from its cyclone."""

    disaster: DisasterRow
    course: list[CourseStep]
    class_links: list[ClassLink]
    events: list[ChainEvent]
    links: list[ChainLink]


Row = dict[str, Any]


def read_chain(store: EmbeddedStore, disaster: DisasterRow) -> Chain:
    brought = store.query("MATCH (:Disaster {id: $id})-[:BRINGS]->(d:Disaster) RETURN d.id AS id", {"id": disaster.id})
    ids = [disaster.id, *sorted(row["id"] for row in brought.rows)]
    events = [event for id_ in ids for event in _events(store, id_)]
    links = [link for id_ in ids for link in _links(store, id_)]
    if disaster.brought_by:
        causes = {link.cause for link in links}
        events += [event for event in _events(store, disaster.brought_by) if event.id in causes]
    events.sort(key=lambda event: (-event.sources, event.id))
    links.sort(key=lambda link: (-link.sources, link.cause, link.effect))
    return Chain(disaster, _course(store, disaster.id), _by_class(events, links), events, links)


def _select(store: EmbeddedStore, id_: str, pattern: str, *columns: str) -> list[Row]:
    """Each column is `x.property`, named after the property, or has an `AS` of its own."""
    named = ", ".join(column if " AS " in column else f"{column} AS {column[2:]}" for column in columns)
    return store.query(f"MATCH (d:Disaster {{id: $id}}){pattern} RETURN {named}", {"id": id_}).rows


def _places(store: EmbeddedStore, id_: str, pattern: str) -> dict[str, Row]:
    """The place of each node `e`. Few people know a township without its county."""
    pattern += "-[:LOCATED_IN]->(p:Place)"
    counties = _select(store, id_, f"{pattern}-[:WITHIN]->(c:Place) WHERE p.level = 'township'", "e.key", "c.name")
    around = {row["key"]: row["name"] for row in counties}
    return {
        row["key"]: {
            "place": around.get(row["key"], "") + row["name"],
            "place_level": row["level"],
            "abroad": bool(row["country"]),
        }
        for row in _select(store, id_, pattern, "e.key", "p.name", "p.level", "p.country")
    }


def _events(store: EmbeddedStore, id_: str) -> list[ChainEvent]:
    pattern = "<-[:PART_OF]-(e:Event)"
    places, figures = _places(store, id_, pattern), defaultdict(list)
    columns = (f"f.{name}" for name in LatestFigure.__struct_fields__)
    for row in _select(store, id_, f"{pattern}-[:HAS_FIGURE]->(f:Figure) WHERE f.latest = true", "e.id", *columns):
        figures[row["id"]].append(row)
    stored = ("id", "type", "name", "level", "start_time", "end_time", "first_reported", "phase", "sources")
    columns = (f"e.{name}" for name in stored)
    rows = [
        row
        | places.get(row["id"], {})
        | {"disaster": id_, "figures": sorted(figures[row["id"]], key=lambda f: f["property"])}
        for row in _select(store, id_, pattern, *columns)
    ]
    return msgspec.convert(rows, list[ChainEvent])


def _links(store: EmbeddedStore, id_: str) -> list[ChainLink]:
    pattern = "<-[:PART_OF]-(e:Event)<-[r:INDUCES|PROMPTS]-(c:Event)"
    columns = ("c.id AS cause", "e.id AS effect", "type(r) AS relation", "r.basis", "r.confidence", "r.sources")
    return msgspec.convert(_select(store, id_, pattern, *columns), list[ChainLink])


def _course(store: EmbeddedStore, id_: str) -> list[CourseStep]:
    pattern = "-[:HAS_STATE]->(e:TyphoonState)"
    places = _places(store, id_, pattern)
    rows = _select(
        store, id_, pattern, "e.key", *(f"e.{name}" for name in CourseStep.__struct_fields__ if name != "place")
    )
    rows.sort(key=lambda row: (row["time"], row["key"]))
    return msgspec.convert([row | places.get(row["key"], {}) for row in rows], list[CourseStep])


def _by_class(events: list[ChainEvent], links: list[ChainLink]) -> list[ClassLink]:
    types = {event.id: event.type for event in events}
    pairs: dict[tuple[str, str], list[ChainLink]] = defaultdict(list)
    for link in links:
        pairs[types[link.cause], types[link.effect]].append(link)
    summed = []
    for (cause, effect), alike in pairs.items():
        stated = sum(link.basis == "stated" for link in alike)
        summed.append(ClassLink(cause, effect, stated, len(alike) - stated, sum(link.sources for link in alike)))
    return sorted(summed, key=lambda link: (-link.sources, -link.inferred, link.cause, link.effect))
