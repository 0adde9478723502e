"""Find the day, month or year that a point means."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from msgspec.structs import replace

from extraction.grounding.times.moments import DAY, Grain, Moment, Setting, days_from, distance, nearest
from extraction.grounding.times.phrases import Point, Stretch


def resolve_date(point: Point, setting: Setting) -> Moment | None:
    """The days, months or year that a point names. Its own numbers outrank 今天 and 周五."""
    now, last = setting.now, setting.last
    if point.months or point.days or point.year or point.months_from_now is not None:
        return _calendar_date(point, setting)
    if point.days_from_today is not None:
        return days_from(now, point.days_from_today, point.days_from_today) if now else None
    if point.days_from_last is not None:
        origin = last if last and last.grain in ("day", "hour") else None if last else now
        return days_from(origin, point.days_from_last, point.days_from_last) if origin else None
    if point.weekdays or point.weeks_from_now is not None:
        if not (origin := now or last):
            return None
        first, final = (day - origin.start.weekday() for day in point.weekdays or (0, 6))
        weeks = (-1, 0, 1) if point.weeks_from_now is None else (point.weeks_from_now,)
        return nearest(
            (days_from(origin, first + 7 * week, final + 7 * week) for week in weeks),
            days_from(origin, 0, 0),
            setting.lean,
        )
    return _calendar_date(point, setting)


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
    present = now and nearest(_readings(point, now), now, setting.lean)
    if last is None or point.days_from_today is not None or (last.grain == "year" and not point.months):
        return present
    # A story moves on, so after 7月2日 the 20日 is that of July, though that of June is nearer.
    carried = nearest(
        _readings(point, last), last, setting.lean if setting.lean in ("future", "after") and not now else "onward"
    )
    if point.months and last.grain == "year":
        carried = _in_year(last.start.year, point.months, point.days, relative=False)
    if not (now and present and carried):
        return present or carried
    if present.start == carried.start:
        return replace(present, relative=present.relative and carried.relative)
    # The text may have returned from a time that it recalled: take the one that the date lies closer to.
    from_last = distance(carried, last, "either") + (0 if setting.attached else 30 if last.grain == "year" else 1) * DAY
    from_now = distance(present, now, setting.lean) + (1 if setting.attached else 0) * DAY
    return carried if from_last < from_now else present


def _readings(point: Point, origin: Moment) -> Iterable[Moment | None]:
    """The dates around an origin that a month, or a day with no month, may mean."""
    if point.months:
        return (_in_year(origin.start.year + shift, point.months, point.days, relative=False) for shift in (0, -1, 1))
    return (_in_month(origin, shift, point.days) for shift in (0, -1, 1))


def _in_month(origin: Moment, shift: int, days: Stretch | None) -> Moment | None:
    year, month = divmod(origin.start.year * 12 + origin.start.month - 1 + shift, 12)
    return _in_year(year, (month + 1, month + 1), days, origin.relative)


@lru_cache(maxsize=8192)
def _in_year(year: int, months: Stretch | None, days: Stretch | None, relative: bool) -> Moment | None:
    first, last = months or (1, 12)
    first_day, last_day = days if days and months else (1, 31)
    if not (1 <= first <= 12 and 1 <= first_day <= monthrange(year, first)[1]):
        return None
    end = datetime(year, last, min(last_day, monthrange(year, last)[1]), 23, 59, 59)
    grain: Grain = "year" if not months else "day" if first_day == last_day else "month"
    return Moment(datetime(year, first, first_day), end, grain, relative)
