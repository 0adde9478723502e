"""Which of a geocoder's matches, if any, is the place that was asked for."""

from collections.abc import Sequence

from extraction.grounding.places.extents import may_hold
from extraction.grounding.places.geodesy import Point, metres
from extraction.grounding.places.own import ONE_PLACE
from extraction.records import Place
from kg.places.geocoders.services import Match


def believed(place: Place, matches: Sequence[Match]) -> Point | None:
    """A service that does not know a crossing answers with one of its roads, or with the middle of the district."""
    wanted = {"spot", "road" if place.precision == "line" else "village" if place.name[-1] in "村庄寨屯" else "spot"}
    points = [match.point for match in matches if match.found in wanted and may_hold(place.code, match.point)]
    return points[0] if points and all(metres(point, points[0]) < ONE_PLACE for point in points) else None
