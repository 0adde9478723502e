"""Read what a time phrase says, field by field, without yet asking which day it means."""

import re
from functools import lru_cache

from msgspec import Struct

from extraction.grounding.times.lexing import LINK, WORD, Fields, fields_of

Stretch = tuple[int, int]  # first and last


class Point(Struct, frozen=True):
    """One end of a phrase. What the phrase leaves unsaid is None."""

    year: int | None = None
    years_from_now: int | None = None
    years_from_last: int | None = None
    months: Stretch | None = None
    months_from_now: int | None = None
    weeks_from_now: int | None = None
    days: Stretch | None = None
    days_from_today: int | None = None
    days_from_last: int | None = None
    weekdays: Stretch | None = None
    hours: Stretch | None = None  # a part of the day
    clock: tuple[int, int] | None = None
    twelve_hour: bool = False  # 六点 may be either half of the day, where 6时 and 06:00 may not
    utc: bool = False
    offset: tuple[float, float] | None = None  # in hours from the time of writing: 过去3小时 is (-3, 0)
    whole_days: bool = False  # the offset is counted in days

    @property
    def names_day(self) -> bool:
        return self != Point(hours=self.hours, clock=self.clock, twelve_hour=self.twelve_hour, utc=self.utc)


# A gloss in brackets says the same time again, more exactly: 今天（9月5日）. One that holds a range replaces it.
_GLOSS = re.compile("([(（][^)）]*)")
_RANGE = re.compile(LINK)


@lru_cache(maxsize=8192)
def read_phrase(phrase: str) -> tuple[Point, ...]:
    """The points of a phrase: one for a date, two for a range, more for a list, and none if it is no time."""
    points: list[Fields] = [{}]
    for index, part in enumerate(_GLOSS.split(phrase)):
        gloss = index % 2 == 1
        if gloss and ("offset" in points[-1] or len(points) > 1) and _RANGE.search(part):
            points = [{}]
        for fields in map(fields_of, WORD.finditer(part)):
            if fields.pop("link", False) or (not gloss and _starts_anew(points[-1], fields)):
                points.append({})
            points[-1].update(fields)
    return tuple(Point(**point) for point in points if point.keys() - {"utc"})


def _starts_anew(point: Fields, fields: Fields) -> bool:
    """A range needs no link where a field comes twice: 昨夜今晨, 7月底8月初. 昨晚深夜 is still one time."""
    return any(field in point for field in fields if field != "hours")
