"""Where a text's place lets its photo have been taken: along the road, within 200 m, or in the division."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from math import cos, radians
from typing import NamedTuple

import numpy as np
import shapely

from extraction.grounding.places.extents import may_hold
from extraction.grounding.places.geodesy import METRES_A_DEGREE, Point
from extraction.point_tables import degrees
from extraction.records import Place
from kg.nesting import division
from kg.places.atlas import Atlas
from ontology.errors import StormChainError

Lines = Sequence[Sequence[Point]]

_AROUND, _BESIDE, _STEP = 200, 50, 5  # metres: from a spot, from a road's centre line, between sampling points
_PAIR = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*[,， ]\s*(-?\d+(?:\.\d+)?)\s*")


class Vicinity:
    """The ground around a point, or beside a road if its lines are given."""

    def __init__(self, point: Point, road: Lines = ()) -> None:
        self._scale = METRES_A_DEGREE * np.array([cos(radians(point[1])), 1])
        self._road = self._in_metres(road)
        self._ground = self._road.buffer(_BESIDE) if road else shapely.Point(point * self._scale).buffer(_AROUND)
        shapely.prepare(self._ground)

    def holds(self, points: Sequence[Point]) -> list[bool]:
        return list(shapely.contains_xy(self._ground, np.reshape(points, (-1, 2)) * self._scale).tolist())

    def sampling_points(self, roads: Iterable[Lines]) -> list[Point]:
        """Points 5 m apart along its own road, or else along all the roads that cross it."""
        chosen = [self._in_metres(road) & self._ground for road in roads] if self._road.is_empty else [self._road]
        lines = [line for road in chosen for line in shapely.get_parts(shapely.line_merge(road))]
        steps = [step for line in lines for step in line.interpolate(np.arange(0, line.length + 0.01, _STEP))]
        points = (shapely.get_coordinates(steps) / self._scale).round(6).tolist()
        return list(dict.fromkeys(map(tuple, points)))

    def _in_metres(self, road: Lines) -> shapely.MultiLineString:
        return shapely.MultiLineString([line * self._scale for line in road])


class Division(NamedTuple):
    code: str

    def holds(self, points: Sequence[Point]) -> list[bool]:
        # A division's edge is known only to kilometres, so neighbours can share one answer.
        return [_may_hold(self.code, (round(lon, 2), round(lat, 2))) for lon, lat in points]


Area = Vicinity | Division
_may_hold = cache(may_hold)


def area_of(place: Place, atlas: Atlas) -> Area:
    """A road known only by one point may run far from it, so its division stands for it."""
    if road := atlas.lines(place.code):
        return Vicinity(road[0][0], road)
    known = atlas.place(place.code)
    if known.precision == "spot" and known.lon is not None and known.lat is not None:
        return Vicinity((known.lon, known.lat))
    return Division(division(place).code)


def area_named(near: str | Point, atlas: Atlas) -> Area:
    """From what a user gives: a place, or a longitude and a latitude."""
    if not isinstance(near, str):
        return Vicinity(degrees(*near, "near"))
    pair = _PAIR.fullmatch(near)
    return Vicinity(degrees(pair[1], pair[2], "--near")) if pair else area_of(atlas.find(near), atlas)


def sampling_points(near: str | Point, atlas: Atlas) -> list[Point]:
    """Where the paper would fetch street views for a place."""
    area = area_named(near, atlas)
    if isinstance(area, Vicinity) and (points := area.sampling_points(atlas.roads().values())):
        return points
    raise StormChainError(
        f"No road is known at {near}. Name a road or spot, and give --places a map of roads (OSM or GeoJSON)."
    )
