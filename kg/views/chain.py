"""One disaster's chain, read back from the graph: by event, and summed up by class."""

from collections import defaultdict
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from kg.stores.embedded import EmbeddedStore
from kg.views.disasters import DisasterRow
from kg.views.places import PlaceRow, Places, full_name, outwards, read_places


class Figure(Struct, frozen=True):
    key: str
    property: str
    value: float
    unit: str
    bound: str
    sources: int
    latest: bool
    partial: bool = False
    low: float | None = None
    as_of: datetime | None = None


class ChainEvent(Struct, frozen=True):
    """`figures` holds the latest of each property."""

    id: str
    type: str
    name: str
    sources: int
    disaster: str
    figures: list[Figure]
    level: str | None = None
    start_time: datetime | None = None
    end_time: datetime | None = None
    first_reported: datetime | None = None
    phase: str | None = None
    place: str | None = None
    place_id: str | None = None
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
    sources: int = 0
    basis: str = "reported"
    precision: str | None = None
    action: str | None = None
    grade: str | None = None
    wind_force: float | None = None
    wind_speed: float | None = None
    pressure: float | None = None
    lon: float | None = None
    lat: float | None = None
    place: str | None = None
    place_id: str | None = None


class Chain(Struct, frozen=True):
    """A cyclone's chain takes in the rainfall episodes that it brought, and an episode's starts from its cyclone."""

    disaster: DisasterRow
    course: list[CourseStep]
    class_links: list[ClassLink]
    events: list[ChainEvent]
    links: list[ChainLink]
    places: dict[str, PlaceRow]


Row = dict[str, Any]

_EVENTS = "<-[:PART_OF]-(e:Event)"


def read_chain(store: EmbeddedStore, disaster: DisasterRow) -> Chain:
    with store.steady() as steady:
        known = read_places(steady)
        return with_links(steady, read_events(steady, disaster, known), known)


def read_events(store: EmbeddedStore, disaster: DisasterRow, known: Places) -> Chain:
    """A chain with no links yet, which is enough for its losses. `known` holds the graph's places."""
    brought = _select(store, disaster.id, "-[:BRINGS]->(e:Disaster)", "e.id AS id")
    events = [event for id_ in (disaster.id, *(row["id"] for row in brought)) for event in _events(store, id_, known)]
    states = _located(store, disaster.id, "-[:HAS_STATE]->(e:TyphoonState)", known)
    course = msgspec.convert(sorted(states, key=lambda row: (row["time"], row["key"])), list[CourseStep])
    return _chain(disaster, course, events, [], known)


def with_links(store: EmbeddedStore, chain: Chain, known: Places) -> Chain:
    links = [link for id_ in {event.disaster for event in chain.events} for link in _links(store, id_)]
    causes, cyclone = {link.cause for link in links}, chain.disaster.brought_by
    brought_by = [event for event in _events(store, cyclone, known) if event.id in causes] if cyclone else []
    return _chain(chain.disaster, chain.course, chain.events + brought_by, links, known)


def _chain(
    disaster: DisasterRow, course: list[CourseStep], events: list[ChainEvent], links: list[ChainLink], known: Places
) -> Chain:
    events = sorted(events, key=lambda event: (-event.sources, event.id))
    links = sorted(links, key=lambda link: (-link.sources, link.cause, link.effect))
    places = {place.id: place for event in events for place in outwards(known, event.place_id)}
    return Chain(disaster, course, by_class(events, links), events, links, places)


def _select(store: EmbeddedStore, id_: str, pattern: str, columns: str) -> list[Row]:
    return store.query(f"MATCH (d:Disaster {{id: $id}}){pattern} RETURN {columns}", {"id": id_}).rows


def _located(store: EmbeddedStore, id_: str, pattern: str, known: Places) -> list[Row]:
    """The properties of each node `e`, and those of its place."""
    rows = _select(store, id_, pattern, "properties(e) AS e, head([(e)-[:LOCATED_IN]->(p) | p.id]) AS place")
    return [row["e"] | _place(row["place"], known) for row in rows]


def _place(id_: str | None, places: Places) -> Row:
    if id_ is None:
        return {}
    place = places[id_]
    return {"place": full_name(places, id_), "place_id": id_, "place_level": place.level, "abroad": bool(place.country)}


def _events(store: EmbeddedStore, id_: str, known: Places) -> list[ChainEvent]:
    figures = defaultdict(list)
    for row in _select(store, id_, f"{_EVENTS}-[:HAS_FIGURE]->(f:Figure) WHERE f.latest = true", "e.key AS key, f"):
        figures[row["key"]].append(row["f"]["properties"])
    rows = [
        row | {"disaster": id_, "figures": sorted(figures[row["key"]], key=lambda figure: figure["property"])}
        for row in _located(store, id_, _EVENTS, known)
    ]
    return msgspec.convert(rows, list[ChainEvent])


def _links(store: EmbeddedStore, id_: str) -> list[ChainLink]:
    links = (row["r"] for row in _select(store, id_, f"{_EVENTS}<-[r:INDUCES|PROMPTS]-()", "r"))
    rows = [r["properties"] | {"cause": r["source"], "effect": r["target"], "relation": r["type"]} for r in links]
    return msgspec.convert(rows, list[ChainLink])


def by_class(events: list[ChainEvent], links: list[ChainLink]) -> list[ClassLink]:
    types = {event.id: event.type for event in events}
    pairs: dict[tuple[str, str], list[ChainLink]] = defaultdict(list)
    for link in links:
        pairs[types[link.cause], types[link.effect]].append(link)
    summed = []
    for (cause, effect), alike in pairs.items():
        stated = sum(link.basis == "stated" for link in alike)
        summed.append(ClassLink(cause, effect, stated, len(alike) - stated, sum(link.sources for link in alike)))
    return sorted(summed, key=lambda link: (-link.sources, -link.inferred, link.cause, link.effect))
