"""Which times can be relied on, and runs of days."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from extraction.records import CycloneState, Mention, Period

# A longer period, such as 今年7月 or 国庆期间, does not say when something happened within a disaster.
_LONGEST_PERIOD = timedelta(days=6)
_STRAY_SHARE = 0.03
# The most days from one day of a run to the next.
_GAP = 3
NEARBY_DAYS = sorted(range(-_GAP, _GAP + 1), key=abs)


class Days(NamedTuple):
    """A run of days, both ends included."""

    first: date
    last: date

    def holds(self, day: date, *, before: int = 0, after: int = 0) -> bool:
        return (self.first - day).days <= before and (day - self.last).days <= after

    def distance(self, day: date) -> int:
        return max((self.first - day).days, (day - self.last).days, 0)


def happened(said: Mention | CycloneState) -> bool:
    return said.status in ("occurred", "ended")


def stated_period(said: Mention | CycloneState) -> Period | None:
    """The time that the text gives, if it is narrow enough to date an event."""
    time = said.time
    return time if time and time.basis == "stated" and time.end - time.start <= _LONGEST_PERIOD else None


def is_upper_bound(said: Mention | CycloneState) -> bool:
    """The time of a count (截至), or of a warning's lifting, does not say when the thing began."""
    counted = isinstance(said, Mention) and said.as_of and said.time and said.time.start.date() == said.as_of.date()
    return bool(counted) or said.status == "ended"


def occurrence(said: Mention | CycloneState) -> Period | None:
    """When something happened, if the text says so."""
    period = stated_period(said)
    return period if period and not is_upper_bound(said) else None


def covering(periods: list[Period]) -> Period | None:
    return Period(min([p.start for p in periods]), max([p.end for p in periods])) if periods else None


def runs(days: Iterable[date]) -> list[Days]:
    """The days as runs, in order."""
    found: list[Days] = []
    for day in sorted(days):
        if found and (day - found[-1].last).days <= _GAP:
            found[-1] = Days(found[-1].first, day)
        else:
            found.append(Days(day, day))
    return found


def busiest_run(weights: Counter[date]) -> Days | None:
    """The run with the most weight. Days far quieter than the peak are strays, and do not lengthen it."""
    least = _STRAY_SHARE * max(weights.values(), default=0)
    busy = runs((day for day, weight in weights.items() if weight >= least))
    return max(busy, key=lambda run: sum(n for day, n in weights.items() if run.holds(day)), default=None)
