"""Stretches of the calendar, and which of several lies nearest to another."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct

# `onward` is the slight pull of a story, and `after` the strict order of a range.
Lean = Literal["past", "either", "onward", "future", "after"]
Grain = Literal["year", "month", "day", "hour"]

DAY, HOUR, SECOND = timedelta(days=1), timedelta(hours=1), timedelta(seconds=1)
# How much a step back, and a step forward, counts against a reading.
_COSTS: dict[Lean, tuple[int, int]] = {
    "past": (1, 7),
    "either": (1, 1),
    "onward": (2, 1),
    "future": (7, 1),
    "after": (1, 1),
}


class Moment(Struct, frozen=True):
    """A stretch of the calendar. `relative` says that it hangs on the posting day."""

    start: datetime
    end: datetime
    grain: Grain
    relative: bool = False


class Setting(Struct, frozen=True):
    """What a phrase is read against: the time of writing, and the time that the text last spoke of."""

    now: Moment | None
    last: Moment | None
    lean: Lean
    attached: bool = False  # `last` is in the same sentence, so it outweighs `now`


def midnight(time: datetime) -> datetime:
    return datetime(time.year, time.month, time.day)


def days_from(origin: Moment, first: int, last: int) -> Moment:
    day = midnight(origin.start)
    return Moment(day + first * DAY, day + (last + 1) * DAY - SECOND, "day", origin.relative)


def nearest(readings: Iterable[Moment | None], origin: Moment, lean: Lean) -> Moment | None:
    possible = (reading for reading in readings if reading and (lean != "after" or reading.end >= origin.start))
    return min(possible, key=lambda reading: distance(reading, origin, lean), default=None)


def distance(reading: Moment, origin: Moment, lean: Lean) -> timedelta:
    back, forward = _COSTS[lean]
    return max((origin.start - reading.end) * back, (reading.start - origin.end) * forward, timedelta())
