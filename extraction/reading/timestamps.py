"""Read the cell that says when a text was posted."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from extraction.folding import fold

_LONGEST = 100
_AFTER_THE_TIME = re.compile(r" ?(?:来自|转赞人数|发布于|已编辑).*")
_BEIJING = timezone(timedelta(hours=8))
_EXCEL_EPOCH = datetime(1899, 12, 30)
_NUMBER = re.compile(r"\d+(\.\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d{6}(?:\d{4}|\d{6}|t\d{6}(?:z|[+-]\d{4})?)?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d) ?[日号]?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?!\d)")
_CLOCK = re.compile(
    r"""[t,]?\ ?(?:\(?(?:星期|周)[一二三四五六日天]\)?\ ?)?
    (?:(?P<before>凌晨|早上|上午|下午|傍晚)?\ ?
       (?P<hour>\d\d?)[:时点](?:(?P<minute>\d\d?)(?:[:分](?:(?P<second>\d\d?)(?:[.,]\d+)?秒?)?)?)?
       \ ?(?P<after>am|pm)?
       \ ?(?P<utc>z|utc|gmt)?(?:(?P<sign>[+-])(?P<zone_hours>\d\d?)(?::?(?P<zone_minutes>\d\d))?)?
    )?""",
    re.VERBOSE,
)
_ENGLISH_FORMS = (
    "%a %b %d %H:%M:%S %z %Y",  # Weibo
    "%a %b %d %H:%M:%S cst %Y",  # the same, as Java prints it in China
    "%a, %d %b %Y %H:%M:%S %z",  # RSS
    *(
        day + clock
        for day in ("%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y")
        for clock in ("", " %H:%M", " %H:%M:%S")
    ),
)


class EitherWayError(ValueError):
    """The date could have its day first, or its month."""


def read_timestamp(cell: str, *, day_first: bool | None = None) -> datetime:
    """Beijing time, to the second and without a zone. Raises ValueError rather than guess."""
    written = plain_time(cell)
    if _COMPACT.fullmatch(written):
        time = datetime.fromisoformat(f"{written[:8]}T{written[8:].lstrip('t').upper() or '00'}")
    elif _NUMBER.fullmatch(written):
        time = _from_number(float(written))
    elif date := _YEAR_FIRST.match(written):
        time = at_clock(datetime(int(date[1]), int(date[2]), int(date[3])), written[date.end() :])
    elif date := _YEAR_LAST.match(written):
        month, day = sorted((int(date[1]), int(date[2])))
        if month < day <= 12:
            if day_first is None:
                raise EitherWayError("the day and the month could be either way round")
            month, day = (int(date[2]), int(date[1])) if day_first else (int(date[1]), int(date[2]))
        time = at_clock(datetime(int(date[3]), month, day), written[date.end() :])
    else:
        time = _from_english(written)
    if not 1900 < time.year < 2100:
        raise ValueError("the year is out of range")
    return (time.astimezone(_BEIJING) if time.tzinfo else time).replace(tzinfo=None, microsecond=0)


def puts_day_first(written: str) -> bool | None:
    """What a date such as 16/09/2018 shows of the order that its file uses."""
    date = _YEAR_LAST.match(written)
    return int(date[1]) > 12 if date and max(int(date[1]), int(date[2])) > 12 else None


def plain_time(cell: str) -> str:
    """A cell in one spelling, without what a page prints after the time."""
    written = " ".join(unicodedata.normalize("NFKC", fold(cell[:_LONGEST])).lower().split())
    return _AFTER_THE_TIME.sub("", written).removeprefix("'")


def _from_number(number: float) -> datetime:
    if 20_000 <= number < 70_000:  # Excel's days, 1954 to 2091
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    seconds = number / 1000 if number >= 1e12 else number
    if 1e9 <= seconds < 2e9:  # any later, and it could be yyyymmddhh
        return datetime.fromtimestamp(seconds, _BEIJING)
    raise ValueError("the number is neither an Excel date nor a Unix time")


def at_clock(day: datetime, written: str) -> datetime:
    """A day at the clock time written after it, or at midnight where nothing is."""
    clock = _CLOCK.fullmatch(written.strip())
    if not clock:
        raise ValueError("what follows the date is not a clock time")
    hour, minute, second, zone_hours, zone_minutes = (
        int(clock[part] or 0) for part in ("hour", "minute", "second", "zone_hours", "zone_minutes")
    )
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("下午", "傍晚", "pm") else 0)
    offset = timedelta(hours=zone_hours, minutes=zone_minutes) * (-1 if clock["sign"] == "-" else 1)
    zone = timezone(offset) if clock["utc"] or clock["sign"] else None
    return day.replace(hour=hour, minute=minute, second=second, tzinfo=zone)


def _from_english(written: str) -> datetime:
    for form in _ENGLISH_FORMS:
        with suppress(ValueError):
            return datetime.strptime(written.replace(" gmt", " +0000"), form)
    raise ValueError("it does not start with a year, month and day")
