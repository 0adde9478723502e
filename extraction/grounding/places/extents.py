"""Whether a point lies in a division. The gazetteer has no outlines, so the nearest known points decide."""

from functools import cache
from math import cos, radians

import numpy as np
from numpy.typing import NDArray

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.geodesy import METRES_A_DEGREE, Point

_SLACK, _STRETCH = 12_000, 2  # a division may be this many metres, and times, further off than the nearest one
_BEYOND_CHINA = 250_000
_NEIGHBOURS = 4


def may_hold(code: str, point: Point) -> bool:
    """False only for a point far outside. A township is judged by its county."""
    _, points = _anchors()
    nearest, own = _distances(points, point).min(), _points_in(code[:6])
    is_near = not len(own) or _distances(own, point).min() <= _STRETCH * nearest + _SLACK
    return bool(code[:6] in gazetteer().divisions and nearest < _BEYOND_CHINA and is_near)


@cache
def division_at(point: Point) -> str | None:
    """The city or province that all the nearest known points share."""
    codes, points = _anchors()
    distances = _distances(points, point)
    nearest = np.argpartition(distances, _NEIGHBOURS)[:_NEIGHBOURS]
    if distances.min() > _BEYOND_CHINA / 5:
        return None
    shared = gazetteer().common([codes[index] for index in nearest])
    line = gazetteer().lineage(shared) if shared else ()
    return next((code for code in line if gazetteer().place(code).precision in ("city", "province")), None)


@cache
def _anchors() -> tuple[list[str], NDArray[np.float64]]:
    """A province's point is only its middle, and says nothing of the counties around it."""
    rows = [row for code, row in gazetteer().divisions.items() if row[4] and not code.endswith("0000")]
    return [row[0] for row in rows], np.array([(float(row[4]), float(row[5])) for row in rows])


@cache
def _points_in(code: str) -> NDArray[np.float64]:
    codes, points = _anchors()
    prefix = code[:2] if code.endswith("0000") else code[:4] if code.endswith("00") else code
    return points[[anchor.startswith(prefix) for anchor in codes]]


def _distances(points: NDArray[np.float64], point: Point) -> NDArray[np.float64]:
    east, north = (points[:, 0] - point[0]) * cos(radians(point[1])), points[:, 1] - point[1]
    return np.asarray(METRES_A_DEGREE * np.hypot(east, north))
