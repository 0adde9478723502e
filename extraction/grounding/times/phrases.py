"""Read what a time phrase says, field by field, without yet asking which day it means."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from msgspec import Struct

from extraction.grounding.numerals import any_of, read_integer, read_number
from extraction.grounding.times import words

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
    offset_unit: float = 1


_N = "(?:[0-9]{1,2}|[二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_MONTH, _DAY = "(?:1[0-2]|0?[1-9])", "(?:3[01]|[12][0-9]|0?[1-9])"
_COUNT = "(?:[0-9]{1,3}|[一二两三四五六七八九十]{1,3}|[几数半])"
_DURATION = rf"(?:{_COUNT}[-~—–至到])?({_COUNT})个?多?({any_of(words.HOURS_IN)})"
_LINK = "(?:起?(?:一?直|持续)?[至到]|[-~—–―〜]{1,3})"
_WEEK = "(?:周|星期|礼拜)"
_NOT_A_DATE = r"(?![0-9.]|[GgKk%％万亿人米级倍个吨元]|[毫厘千]米|公[里分顷斤]|小时|[mc]m)"


def _ending(unit: str) -> str:
    """A number takes its own unit, or that of the range's other end: 19-20日."""
    return rf" ?(?:{unit}|(?=(?:{_LINK}|[、和]){_N}{unit}))"


def _both(numeral: str) -> Stretch:
    return (read_integer(numeral),) * 2


def _count(numeral: str) -> float:
    return {"半": 0.5, "几": 3, "数": 3}.get(numeral) or read_number(numeral).value


def _offset(count: str, unit: str, first: int, last: int) -> dict[str, Any]:
    hours = _count(count) * words.HOURS_IN[unit]
    return {"offset": (first * hours, last * hours), "offset_unit": words.HOURS_IN[unit]}


def _ago(count: str, unit: str) -> dict[str, Any]:
    if count in "几数":
        return {}
    if unit in "年月" and count != "半":
        return {"years_from_now" if unit == "年" else "months_from_now": -int(_count(count))}
    return _offset(count, unit, -1, -1)


def _clock(hour: str, mark: str | None, minute: str | None, fraction: str | None) -> dict[str, Any]:
    minutes = read_integer(minute) if minute else {"半": 30, "一刻": 15, "三刻": 45}.get(fraction or "", 0)
    return {"clock": (read_integer(hour), minutes), "twelve_hour": mark == "点" and hour[0] != "0"}


def _date(year: str | None, month: str, day: str) -> dict[str, Any]:
    return {"months": _both(month), "days": _both(day)} | ({"year": int(year)} if year else {})


def _holiday(name: str) -> dict[str, Any]:
    month, first, last = words.HOLIDAYS[name]
    return {"months": (month, month), "days": (first, last)}


# Each word of a phrase: its pattern, and the fields that the pattern's groups give. The first to match wins.
_WORDS: list[tuple[str, Callable[..., dict[str, Any]]]] = [
    (rf"((?:19|20)[0-9]{{2}})[-/.]({_MONTH})[-/.]({_DAY})[日号]?", _date),
    (r"((?:19|20)[0-9]{2})(0[1-9]|1[0-2])([0-3][0-9])", _date),
    (rf"()({_MONTH})[./·•・]({_DAY}){_NOT_A_DATE}[日号]?", _date),
    (rf"()(0[1-9]|1[0-2])-([0-3][0-9])(?![0-9]|[日号时点月])", _date),
    (r"(?:过去|最近|近|前(?!一[天日]))的?" + _DURATION, lambda n, unit: _offset(n, unit, -1, 0)),
    (r"(?:未来|今后|接下来|今起|今天起|今日起)的?" + _DURATION, lambda n, unit: _offset(n, unit, 0, 1)),
    (
        _DURATION + "[以之]?前(?!后)" + "(?<![0-9日月]日前)(?<![0-9一二三四五六七八九十][日月]前)(?<![0-9]{2}0年前)",
        _ago,
    ),
    (_DURATION + "[以之]?后(?<![日月年]后)", lambda n, unit: _offset(n, unit, 1, 1)),
    (
        r"((?:19|20)[0-9]{2}|[一二][九零〇][零〇一二三四五六七八九]{2}) ?年(?![一代])",
        lambda y: {"year": read_integer(y)},
    ),
    (r"((?:19|20)[0-9]{2}) ?年(?=一月)", lambda y: {"year": int(y)}),
    (rf"([0-29][0-9])年(?={_N}月)", lambda y: {"year": int(y) + (1900 if y[0] == "9" else 2000)}),
    (f"({any_of(words.YEARS_FROM_NOW)})", lambda w: {"years_from_now": words.YEARS_FROM_NOW[w]}),
    (f"({any_of(words.YEARS_FROM_LAST)})", lambda w: {"years_from_last": words.YEARS_FROM_LAST[w]}),
    ("今(?=夏)", lambda: {"years_from_now": 0}),
    (f"({any_of(words.PARTS_OF_YEAR)})", lambda w: {"months": words.PARTS_OF_YEAR[w]}),
    ("(?<=年)([初底末])", lambda w: {"months": words.PARTS_OF_YEAR["年" + w]}),
    (f"({any_of(words.HOLIDAYS)})", _holiday),
    (f"({_N}){_ending('月')}份?", lambda n: {"months": _both(n)}),
    (f"({any_of(words.STEPS)})个?月", lambda w: {"months_from_now": words.STEPS[w]}),
    (f"(?:月|(?<=月)|(?=.旬))({any_of(words.PARTS_OF_MONTH)})", lambda w: {"days": words.PARTS_OF_MONTH[w]}),
    (f"({any_of(words.STEPS)})个?(?={_WEEK})", lambda w: {"weeks_from_now": words.STEPS[w]}),
    (f"{_WEEK}({any_of(words.WEEKDAYS)})", lambda w: {"weekdays": words.WEEKDAYS[w]}),
    (f"({_N}){_ending('[日号]')}(?!线|台风|风球|楼|门|桥|洪水|院|路)", lambda n: {"days": _both(n)}),
    (rf"(?<=月)({_DAY})(?![0-9时点:：]){_NOT_A_DATE}", lambda n: {"days": _both(n)}),
    (r"([0-2]?[0-9])([:：])([0-5][0-9])()(?:[:：][0-5][0-9])?[分时]?", _clock),
    (r"([0-2][0-9])()([0-5][0-9])()(?= ?UTC)", _clock),
    (
        rf"({_N})(?:{_ending('(?=[时点])')})([时点])?(?![都也点儿])(?: ?({_N})(?:分|(?<=[0-9]{{2}}){_NOT_A_DATE})|(半|[一三]刻))?[钟整正]?",
        _clock,
    ),
    ("([Pp][Mm])", lambda _: {"hours": words.PARTS_OF_DAY["下午"]}),
    ("UTC|世界时", lambda: {"utc": True}),
    (
        f"(?![当次翌][^天日晚夜晨早])({any_of(words.DAYS_FROM_LAST)})",
        lambda w: {"days_from_last": words.DAYS_FROM_LAST[w]},
    ),
    (f"(?!今后|明[显确])({any_of(words.DAYS_FROM_TODAY)})", lambda w: {"days_from_today": words.DAYS_FROM_TODAY[w]}),
    ("(?<=明)后", lambda: {"days_from_today": 2}),
    (f"(?![早晚][些已就在点])({any_of(words.PARTS_OF_DAY)})", lambda w: {"hours": words.PARTS_OF_DAY[w]}),
    (f"{_LINK}|[、和及与]|(?<=[日时])一(?=[0-9])", lambda: {"link": True}),
]
WORD = re.compile("|".join(f"(?P<w{index}>{pattern})" for index, (pattern, _) in enumerate(_WORDS)))
_READERS = {f"w{index}": (re.compile(pattern).groups, read) for index, (pattern, read) in enumerate(_WORDS)}


def fields_of(word: re.Match[str]) -> dict[str, Any]:
    """The fields of a Point that one match of WORD gives, or `link` for the word between a range's ends."""
    count, read = _READERS[word.lastgroup or ""]
    first = word.lastindex or 0
    return read(*word.groups()[first : first + count])


@lru_cache(maxsize=8192)
def read_phrase(phrase: str) -> tuple[Point, ...]:
    """The points of a phrase: one for a date, two for a range, more for a list, and none if it is no time."""
    points: list[dict[str, Any]] = [{}]
    for word in WORD.finditer(phrase):
        fields, point = fields_of(word), points[-1]
        # A gloss in brackets says the same time again, more exactly: 今天（9月5日）.
        glosses = phrase.count("(", 0, word.start()) + phrase.count("（", 0, word.start())
        in_gloss = glosses > phrase.count(")", 0, word.start()) + phrase.count("）", 0, word.start())
        if in_gloss and (
            "offset" in point
            or (len(points) > 1 and phrase[word.start() - 1] in "(（" and _restates_range(phrase, word.start()))
        ):
            points = [point := {}]
        if fields.pop("link", False) or (not in_gloss and _starts_anew(point, fields)):
            points.append(point := {})
        point.update(fields)
    return tuple(Point(**point) for point in points if point.keys() - {"utc"})


def _restates_range(phrase: str, start: int) -> bool:
    return re.search(_LINK, re.split("[)）]", phrase[start:])[0]) is not None


def _starts_anew(point: dict[str, Any], fields: dict[str, Any]) -> bool:
    """A range needs no link where a field comes twice: 昨夜今晨, 7月底8月初. 昨晚深夜 is still one time."""
    return any(field in point for field in fields if field != "hours")
