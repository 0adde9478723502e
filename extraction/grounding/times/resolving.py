"""Put the points of a phrase on the calendar, given when the text was written and what it last spoke of."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec.structs import replace

from extraction.grounding.times.dates import resolve_date
from extraction.grounding.times.moments import DAY, HOUR, SECOND, Moment, Setting, days_from, midnight, nearest
from extraction.grounding.times.phrases import Point, Stretch

_BEIJING = timedelta(hours=8)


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


def _resolve_end(point: Point, hours: Stretch | None, start: Moment, setting: Setting) -> Moment | None:
    """The end of a range takes what it leaves unsaid from the start, and comes after it."""
    if point.names_day:
        counts_from_now = point.weeks_from_now is not None or point.months_from_now is not None
        if (point.months or point.days or point.weekdays) and not counts_from_now:
            return _resolve(replace(point, days_from_today=None), Setting(None, days_from(start, 0, 0), "after", True))
        return _resolve(point, Setting(setting.now, start, "future"))
    point = replace(point, twelve_hour=point.twelve_hour or hours is not None)
    days = (midnight(start.start) + shift * DAY for shift in (-1, 0, 1))
    readings = (reading for day in days for reading in _times_on(day, point, start.relative))
    later = (reading for reading in readings if reading.start >= start.start and reading.end > start.start)
    return min(later, key=lambda reading: reading.end, default=None)


def _resolve(point: Point, setting: Setting) -> Moment | None:
    if point.offset:
        return _offset(point.offset, point.whole_days, setting)
    if not point.names_day:
        return _time_alone(point, setting)
    date = resolve_date(point, setting)
    if date is None or date.grain != "day" or not (point.clock or point.hours):
        return date
    readings = _times_on(date.start, point, date.relative)
    if len(readings) > 1 and setting.now and midnight(setting.now.start) == date.start:
        return nearest(readings, setting.now, setting.lean)
    return readings[0] if readings else date


def _offset(hours: tuple[float, float], whole_days: bool, setting: Setting) -> Moment | None:
    """过去24小时 counts from a clock time just given (截至8时), and a story's 两天后 from its last day."""
    origin, last = setting.now, setting.last
    if last and last.grain in ("day", "hour"):
        just_given = setting.attached and last.grain == "hour" and last.start == last.end
        origin = last if just_given or hours[0] > 0 or origin is None else origin
    if origin is None:
        return None
    start, end = origin.start + hours[0] * HOUR, origin.end + hours[1] * HOUR
    if whole_days:
        return Moment(midnight(start), midnight(end) + DAY - SECOND, "day", origin.relative)
    return Moment(start, end, "hour", origin.relative)


def _time_alone(point: Point, setting: Setting) -> Moment | None:
    """A time with no day is on the day last spoken of, or else the nearest such time to the time of writing."""
    now, last = setting.now, setting.last
    if last and last.grain in ("day", "hour"):
        day = midnight(last.start)
        readings = _times_on(day, point, last.relative)
        if last.grain == "hour" and last.start.hour >= 18 and readings and readings[0].start.hour < 6:
            readings = _times_on(day + DAY, point, last.relative)[:1] + readings[1:]  # the same night, past midnight
        if not now or day != midnight(now.start) or last.grain == "hour":
            return nearest(readings, last, "future")
    if now is None or (last and setting.attached and last.grain in ("year", "month")):
        return last if setting.attached else None
    days = (midnight(now.start) + shift * DAY for shift in (0, -1, 1))
    return nearest((reading for day in days for reading in _times_on(day, point, now.relative)), now, setting.lean)


def _times_on(day: datetime, point: Point, relative: bool) -> list[Moment]:
    """What a clock time or a part of the day may mean on a day, likeliest first."""
    if point.clock is None:
        first, last = point.hours or (0, 24)
        return [Moment(day + first * HOUR, day + last * HOUR - SECOND, "hour", relative)]
    hour, minute = point.clock
    if hour > 24 or minute > 59:
        return []
    hours = [hour]
    if point.hours and hour <= 12:  # the reading closest to that part of the day: 晚上1点 is 25
        middle = sum(point.hours) / 2
        hours = [min((hour % 12, hour % 12 + 12, hour % 12 + 24), key=lambda reading: abs(reading - middle))]
    elif point.twelve_hour and hour <= 12:
        hours.append(hour + 12)
    times = (day + timedelta(hours=reading, minutes=minute) + point.utc * _BEIJING for reading in hours)
    return [Moment(time, time, "hour", relative) for time in times]
