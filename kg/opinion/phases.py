"""The days of each disaster's `during`: its chain's, or those that the user kept."""

from collections.abc import Iterable, Mapping, Set
from datetime import datetime, time

from kg.fusion.story import Story
from kg.graph import Value
from kg.opinion.choices import KeptPhases
from kg.timing import Days


def chain_days(stories: Iterable[Story]) -> dict[str, Days]:
    """When a disaster's hazards struck, or else its height. A cyclone's days cover those of the rain it brought."""
    days: dict[str, list[datetime]] = {}
    for story in stories:
        for disaster in filter(None, (story.disaster, story.disaster.brought_by)):
            if period := story.strike or story.period:
                days.setdefault(disaster.id, []).extend((period.start, period.end))
    return {disaster: Days(min(times).date(), max(times).date()) for disaster, times in days.items()}


def kept_days(kept: Mapping[str, KeptPhases], about: Mapping[str, Set[str]]) -> dict[str, Days]:
    """Where disasters were merged, the days of the one that kept its id stand, or else of the larger."""
    heirs = heirs_of(kept, about)
    weakest_first = sorted(heirs, key=lambda former: (heirs[former] == former, len(kept[former].documents), former))
    return {heirs[former]: kept[former].during for former in weakest_first}


def heirs_of(kept: Mapping[str, KeptPhases], about: Mapping[str, Set[str]]) -> dict[str, str]:
    """What each disaster is now, since corrections and new texts change ids: the one with most of its texts.

    `about` has the keys of each disaster's texts.
    """
    heirs = {}
    for former, phases in kept.items():
        shared = [(len(documents & phases.documents), -len(documents), now) for now, documents in about.items()]
        most, _, heir = max(shared, default=(0, 0, former))
        if former in about or most:
            heirs[former] = former if former in about else heir
    return heirs


def as_times(days: Days) -> dict[str, Value]:
    """As a disaster's node holds them."""
    first, last = datetime.combine(days.first, time.min), datetime.combine(days.last, time(23, 59, 59))
    return {"during_start": first, "during_end": last}
