"""The places of a graph, with what each lies in."""

import re
from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct

from kg.stores.embedded import EmbeddedStore

DIVISIONS = ("province", "city", "county", "township")
AREAS = ("country", "sea", "scope", *DIVISIONS)  # any other level is a spot, whose point is its own


class PlaceRow(Struct, frozen=True):
    id: str
    name: str
    level: str
    country: str | None = None
    lon: float | None = None
    lat: float | None = None
    within: str | None = None


Places = Mapping[str, PlaceRow]

_PLACES = "MATCH (p:Place) WHERE p.id =~ $ids RETURN p"
_AROUND = "MATCH (p:Place) WHERE p.id =~ $ids MATCH (p)-[:WITHIN]->(o:Place) RETURN p.id AS id, o.id AS around"


def read_places(store: EmbeddedStore, ids: Iterable[str]) -> dict[str, PlaceRow]:
    """These places, and all those around them."""
    places: dict[str, PlaceRow] = {}
    while wanted := sorted(set(ids) - set(places)):
        keys = {"ids": "|".join(map(re.escape, wanted))}  # the store is slow to look through a long list
        around = {row["id"]: row["around"] for row in store.query(_AROUND, keys).rows}
        for row in store.query(_PLACES, keys).rows:
            facts = row["p"]["properties"]
            places[facts["id"]] = msgspec.convert(facts | {"within": around.get(facts["id"])}, PlaceRow)
        ids = around.values()
    return places


def outwards(places: Places, id_: str | None) -> list[PlaceRow]:
    """A place, then each place around it."""
    found = []
    while id_:
        found.append(places[id_])
        id_ = places[id_].within
    return found


def full_name(places: Places, id_: str) -> str:
    """Few people know a township or a road without its county."""
    place, *around = outwards(places, id_)
    if place.level in AREAS and place.level != "township":
        return place.name
    return next((outer.name for outer in around if outer.level in DIVISIONS[:3]), "") + place.name
