"""Where a chain's events stand on a map, at a chosen level of detail."""

from collections import defaultdict
from typing import NamedTuple

from kg.views.chain import Chain, ChainEvent, CourseStep
from kg.views.places import AREAS, DIVISIONS, PlaceRow, outwards
from ontology.schema import LANDFALL

LEVELS = (*DIVISIONS, "spot")
_NEAR_ENOUGH = ("coordinates", "county", "city")


class Site(NamedTuple):
    """Events drawn at one place's point. They happened somewhere in that place."""

    place: PlaceRow
    lon: float
    lat: float
    events: list[ChainEvent]

    @property
    def reports(self) -> int:
        return sum(event.sources for event in self.events)


def depth(level: str) -> int:
    """How fine a level is. A country or a sea is coarser than a province, and anything on a street is a spot."""
    return LEVELS.index(level) if level in LEVELS else -1 if level in AREAS else len(DIVISIONS)


def sites(chain: Chain, level: str) -> list[Site]:
    """Each event goes to the nearest place around it that has a point and is no finer than `level`."""
    found: dict[tuple[PlaceRow, float, float], list[ChainEvent]] = defaultdict(list)
    for event in chain.events:
        for place in outwards(chain.places, event.place_id):
            if place.lon is not None and place.lat is not None and depth(place.level) <= depth(level):
                if place.level != "scope":  # the midpoint of several provinces may lie in none of them
                    found[place, place.lon, place.lat].append(event)
                break
    return sorted((Site(*point, events) for point, events in found.items()), key=lambda site: -site.reports)


def track(chain: Chain) -> list[CourseStep]:
    """The best track if there is one. Otherwise the reported positions that are sharp and that one text cannot bend."""
    if best := [step for step in chain.course if step.basis == "best_track"]:
        return best
    sharp = [
        step
        for step in chain.course
        if step.time == step.end_time
        and (step.precision == "coordinates" or (step.precision in _NEAR_ENOUGH and step.action in (None, LANDFALL)))
        and (step.precision == "coordinates" or step.sources > 1)
    ]
    return list({step.time: step for step in sorted(sharp, key=lambda step: (step.time, step.sources))}.values())
