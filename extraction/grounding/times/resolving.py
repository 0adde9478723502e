"""Put the points of a phrase on the calendar, given when the text was written and what it last spoke of."""

from calendar import monthrange
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extraction.grounding.times.phrases import Point, Stretch

Lean = Literal["past", "either", "future"]
Grain = Literal["year", "month", "day", "hour"]

DAY, _HOUR, _SECOND = timedelta(days=1), timedelta(hours=1), timedelta(seconds=1)
_BEIJING = timedelta(hours=8)
# How much a step back, and a step forward, counts against a reading.
_COSTS: dict[Lean, tuple[int, int]] = {"past": (1, 7), "either": (1, 1), "future": (7, 1)}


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


def resolve(points: Sequence[Point], setting: Setting) -> Moment | None:
    """The stretch from the first point to the last, or None if the year is unknown or the date does not exist."""
    with suppress(ValueError, OverflowError):
        if not points or not (first := _resolve(points[0], setting)):
            return None
        last, hours = first, points[0].hours
        for point in points[1:]:
            last = _resolve_end(point, hours, last, setting) or last
        return replace(first, end=max(first.end, last.end))
    return None


def midnight(time: datetime) -> datetime:
    return datetime(time.year, time.month, time.day)


def _resolve_end(point: Point, hours: Stretch | None, start: Moment, setting: Setting) -> Moment | None:
    """The end of a range takes what it leaves unsaid from the start, and comes after it."""
    if _names_day(point) or point.offset:
        day = replace(start, start=midnight(start.start), end=midnight(start.start))
        now = setting.now if point.days is None and point.weekdays is None and point.months is None else None
        now = setting.now if point.weeks_from_now is not None or point.months_from_now is not None else now
        return _resolve(point, Setting(now, day, "future", attached=True))
    point = replace(point, twelve_hour=point.twelve_hour or hours is not None)
    days = (midnight(start.start) + shift * DAY for shift in (-1, 0, 1))
    readings = (reading for day in days for reading in _times_on(day, point, start.relative))
    return min(
        (reading for reading in readings if reading.end > start.start), key=lambda reading: reading.end, default=None
    )


def _names_day(point: Point) -> bool:
    return replace(point, hours=None, clock=None, twelve_hour=False, utc=False) != Point()


def _resolve(point: Point, setting: Setting) -> Moment | None:
    if point.offset:
        return _offset(point.offset, point.offset_unit, setting)
    if not _names_day(point):
        return _time_alone(point, setting)
    date = _date(point, setting)
    if date is None or date.grain != "day" or not (point.clock or point.hours):
        return date
    readings = _times_on(date.start, point, date.relative)
    if len(readings) > 1 and setting.now and midnight(setting.now.start) == date.start:
        return _nearest(readings, setting.now, setting.lean)
    return readings[0] if readings else date


def _offset(hours: tuple[float, float], unit: float, setting: Setting) -> Moment | None:
    """过去24小时 counts from a time just given (截至8时), and so does a story's 两天后."""
    follows = setting.last and setting.last.grain in ("day", "hour") and (setting.attached or not setting.now)
    origin = (
        setting.last
        if follows and (not setting.now or hours[0] > 0 or (setting.last and setting.last.grain == "hour"))
        else setting.now
    )
    if origin is None:
        return None
    start, end = origin.start + hours[0] * _HOUR, origin.end + hours[1] * _HOUR
    if unit < 24:
        return Moment(start, end, "hour", origin.relative)
    return Moment(midnight(start), midnight(end) + DAY - _SECOND, "day", origin.relative)


def _time_alone(point: Point, setting: Setting) -> Moment | None:
    """A time with no day is on the day last spoken of, or else the nearest such time to the time of writing."""
    now, last = setting.now, setting.last
    if last and last.grain in ("day", "hour"):
        day = midnight(last.start)
        readings = _times_on(day, point, last.relative)
        if last.grain == "hour" and last.start.hour >= 18 and readings and readings[0].start.hour < 6:
            readings = _times_on(day + DAY, point, last.relative)[:1] + readings[1:]  # the same night, past midnight
        if not now or day != midnight(now.start) or last.grain == "hour":
            return _nearest(readings, last, "future")
    if now is None or (last and setting.attached and last.grain in ("year", "month")):
        return last if setting.attached else None
    days = (midnight(now.start) + shift * DAY for shift in (0, -1, 1))
    return _nearest((reading for day in days for reading in _times_on(day, point, now.relative)), now, setting.lean)


def _times_on(day: datetime, point: Point, relative: bool) -> list[Moment]:
    """What a clock time or a part of the day may mean on a day, likeliest first."""
    if point.clock is None:
        first, last = point.hours or (0, 24)
        return [Moment(day + first * _HOUR, day + last * _HOUR - _SECOND, "hour", relative)]
    hour, minute = point.clock
    if hour > 24 or minute > 59:
        return []
    hours = [hour]
    if point.hours and hour <= 12:  # the reading closest to that part of the day: 晚上1点 is 25
        middle = sum(point.hours) / 2
        hours = [min((hour % 12, hour % 12 + 12, hour % 12 + 24), key=lambda reading: abs(reading - middle))]
    elif point.twelve_hour and hour < 12:
        hours.append(hour + 12)
    times = (day + timedelta(hours=reading, minutes=minute) + point.utc * _BEIJING for reading in hours)
    return [Moment(time, time, "hour", relative) for time in times]


def _date(point: Point, setting: Setting) -> Moment | None:
    """The days, months or year that a point names. Its own numbers outrank 今天 and 周五."""
    now, last = setting.now, setting.last
    if point.months or point.days or point.year or point.months_from_now is not None:
        return _calendar_date(point, setting)
    if point.days_from_today is not None:
        return _days(now, point.days_from_today, point.days_from_today) if now else None
    if point.days_from_last is not None:
        origin = last if last and last.grain in ("day", "hour") else None if last else now
        return _days(origin, point.days_from_last, point.days_from_last) if origin else None
    if point.weekdays or point.weeks_from_now is not None:
        if not (origin := now or last):
            return None
        first, final = (day - origin.start.weekday() for day in point.weekdays or (0, 6))
        weeks = (-1, 0, 1) if point.weeks_from_now is None else (point.weeks_from_now,)
        return _nearest(
            (_days(origin, first + 7 * week, final + 7 * week) for week in weeks), _days(origin, 0, 0), setting.lean
        )
    return _calendar_date(point, setting)


def _days(origin: Moment, first: int, last: int) -> Moment:
    day = midnight(origin.start)
    return Moment(day + first * DAY, day + (last + 1) * DAY - _SECOND, "day", origin.relative)


def _calendar_date(point: Point, setting: Setting) -> Moment | None:
    now, last = setting.now, setting.last
    if point.year:
        return _in_year(point.year, point.months, point.days, relative=False)
    for origin, years in ((now, point.years_from_now), (last, point.years_from_last)):
        if years is not None:
            return origin and _in_year(
                origin.start.year + years, point.months, point.days, origin.relative and not point.months
            )
    if point.months_from_now is not None:
        return now and _in_month(now, point.months_from_now, point.days)
    present = now and _nearest(_readings(point, now), now, setting.lean)
    if last is None or point.days_from_today is not None or (last.grain == "year" and not point.months):
        return present
    carried = _nearest(
        _readings(point, last),
        last,
        "either"
        if now
        else "future"
        if setting.attached and last.start == last.end == midnight(last.start)
        else "either",
    )
    if not (now and present and carried):
        return present or carried
    if present.start == carried.start:
        return replace(present, relative=present.relative and carried.relative)
    # The text may have returned from a time that it recalled: take the one that the date lies closer to.
    from_last = (
        _distance(carried, last, "either") + (0 if setting.attached else 30 if last.grain == "year" else 1) * DAY
    )
    from_now = _distance(present, now, setting.lean) + (1 if setting.attached else 0) * DAY
    return carried if from_last < from_now else present


def _readings(point: Point, origin: Moment) -> Iterable[Moment | None]:
    """The dates around an origin that a month, or a day with no month, may mean."""
    if point.months:
        return (_in_year(origin.start.year + shift, point.months, point.days, relative=False) for shift in (0, -1, 1))
    return (_in_month(origin, shift, point.days) for shift in (0, -1, 1))


def _in_month(origin: Moment, shift: int, days: Stretch | None) -> Moment | None:
    year, month = divmod(origin.start.year * 12 + origin.start.month - 1 + shift, 12)
    return _in_year(year, (month + 1, month + 1), days, origin.relative)


def _in_year(year: int, months: Stretch | None, days: Stretch | None, relative: bool) -> Moment | None:
    first, last = months or (1, 12)
    first_day, last_day = days if days and months else (1, 31)
    if not (1 <= first <= 12 and 1 <= first_day <= monthrange(year, first)[1]):
        return None
    end = datetime(year, last, min(last_day, monthrange(year, last)[1]), 23, 59, 59)
    grain: Grain = "year" if not months else "day" if first_day == last_day else "month"
    return Moment(datetime(year, first, first_day), end, grain, relative)


def _nearest(readings: Iterable[Moment | None], origin: Moment, lean: Lean) -> Moment | None:
    return min(filter(None, readings), key=lambda reading: _distance(reading, origin, lean), default=None)


def _distance(reading: Moment, origin: Moment, lean: Lean) -> timedelta:
    back, forward = _COSTS[lean]
    return max((origin.start - reading.end) * back, (reading.start - origin.end) * forward, timedelta())
