"""From a comparison to a point, or to the reason for giving none. A wrong point is worse than none."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from extraction.grounding.places.geodesy import Point, metres
from extraction.photos.matches import Comparison

Reason = Literal["no match", "ambiguous", "no references there", "not a street scene", "no stable frame"]

_SAME_SCENE, _ELSEWHERE = 30, 100  # metres
_LEAST_CONFIDENCE = 0.5


class Verdict(NamedTuple):
    best: int
    point: Point
    confidence: float


def judge(comparison: Comparison, points: Sequence[Point]) -> Verdict | Reason:
    """The best reference needs twice the inliers of chance, and of any reference elsewhere."""
    counts = [inliers.total for inliers in comparison.inliers]
    matched = [n for n, count in enumerate(counts) if count * (1 - _LEAST_CONFIDENCE) >= comparison.chance]
    if not matched:
        return "no match"
    best = max(matched, key=lambda n: comparison.merits[n])
    away = [metres(points[best], point) for point in points]
    rivals = [count for count, distance in zip(counts, away, strict=True) if distance > _ELSEWHERE]
    confidence = 1 - max([comparison.chance, *rivals]) / counts[best]
    if confidence < _LEAST_CONFIDENCE:
        return "ambiguous"
    # The camera stood between the references that match it about as well.
    peers = [n for n in matched if away[n] <= _SAME_SCENE and counts[n] >= counts[best] / 2]
    lon, lat = np.average([points[n] for n in peers], axis=0, weights=[counts[n] ** 2 for n in peers]).tolist()
    return Verdict(best, (round(lon, 6), round(lat, 6)), round(confidence, 2))
