"""Every place with the best point known for it: the user's, else a geocoder's, else the shipped one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.places import OwnPlaces, gazetteer, locate
from extraction.grounding.places.geodesy import Point, metres
from extraction.grounding.places.own import ONE_PLACE, Entry, Line
from extraction.grounding.places.spots import crossing_of, endings, roads_of
from extraction.records import Place, Span
from kg.keys import content_id
from kg.nesting import division
from kg.places.geocoders.answers import believed
from kg.places.geocoders.services import Match
from ontology.errors import StormChainError


class Atlas:
    def __init__(self, entries: Iterable[Entry] = (), answers: Mapping[str, Sequence[Match]] | None = None) -> None:
        """`answers` has the geocoders' matches, by the digest of their place's code."""
        self.own = OwnPlaces(entries)
        self._answers = answers or {}

    def place(self, code: str) -> Place:
        place = gazetteer().place(code)
        point = self._own_point(place) or believed(place, self._answers.get(content_id(code), ()))
        return replace(place, lon=point[0], lat=point[1]) if point else place

    @property
    def fingerprint(self) -> str:
        return content_id(self.own.fingerprint, sorted(self._answers.items()))

    def entries_for(self, place: Place) -> list[Entry]:
        """The user's entries for a place, if they are all one place. An unlisted underpass lies at its crossing."""
        if not (self.own.entries and place.province) or place.precision in ("scope", "photo"):
            return []
        name, around, roads = fold(place.name), division(place).code, roads_of(place.name)
        crossings = [crossing_of(*roads) + ending for ending in ("", *endings("under"))] if roads else []
        known = next((known for known in (name, *crossings) if self.own.fitting(known, around)), name)
        return self.own.meant(known, around)

    def lines(self, code: str) -> list[Line]:
        """The course of a road or river, where the user's places have it."""
        place = gazetteer().place(code)
        entries = self.entries_for(place) if place.precision == "line" else []
        return [line for entry in entries for line in entry.lines]

    def roads(self) -> dict[str, list[Line]]:
        roads: dict[str, list[Line]] = defaultdict(list)
        for entry in self.own.entries:
            if entry.lines:
                roads[entry.name] += entry.lines
        return dict(roads)

    def find(self, words: str) -> Place:
        """The place that a user types, such as 郑州市京广路."""
        text = "".join(fold(words).split())
        if text and (place := locate(text, [Span(0, len(text), "place")], own=self.own).places.get(0)):
            return self.place(place.code)
        raise StormChainError(f"No one place is called {words}. Put its city in front, as in 郑州市京广路.")

    def _own_point(self, place: Place) -> Point | None:
        if entries := self.entries_for(place):
            return entries[0].point
        roads = roads_of(place.name) if place.precision == "spot" else None
        return _meeting(*(self._lines(road, division(place).code) for road in roads)) if roads else None

    def _lines(self, road: str, around: str) -> list[Line]:
        return [line for entry in self.own.fitting(road, around) for line in entry.lines]


def _meeting(first: Sequence[Line], second: Sequence[Line]) -> Point | None:
    """Where two roads meet or pass over each other, if that is in one place only."""
    if not (first and second):
        return None
    import shapely

    shared = shapely.MultiLineString(list(first)) & shapely.MultiLineString(list(second))
    points = shapely.get_coordinates(shared)
    if not len(points):
        return None
    lon, lat = (round(float(axis), 7) for axis in points.mean(axis=0))
    return (lon, lat) if all(metres((lon, lat), (x, y)) < ONE_PLACE for x, y in points) else None
