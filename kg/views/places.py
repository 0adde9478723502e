"""The places of a graph, with what each lies in."""

from collections.abc import Mapping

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


def read_places(store: EmbeddedStore) -> dict[str, PlaceRow]:
    own = ", ".join(f"p.{name}" for name in PlaceRow.__struct_fields__ if name != "within")
    rows = store.query(f"MATCH (p:Place) RETURN {own}, head([(p)-[:WITHIN]->(o) | o.id])").rows
    return {row["p.id"]: PlaceRow(*row.values()) for row in rows}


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
