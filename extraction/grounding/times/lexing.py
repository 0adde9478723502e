"""Cut a time phrase into its words, and say which fields of a Point each word gives."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from extraction.grounding.numerals import any_of, read_integer, read_number
from extraction.grounding.times import words

Fields = dict[str, Any]
Rule = tuple[str, Callable[..., Fields]]  # a pattern, and the fields that its groups give

LINK = "(?:(?:起|开始)?(?:一?直|持续)?[至到]|[-~—–―〜]{1,3})"
# What shows that the number before it is a figure or a name: 3.5万, 4/5G, 10号线, 百年一遇.
FIGURE_ENDING = r"[0-9]|\.[0-9]|[GgKk%万亿人米级倍个吨元]|[毫厘千]米|公[里分顷斤]|小时|[mc]m"
NUMBERED_THING = "线|台风|风球|楼|门|桥|洪水|院|公路"

_N = "(?:[0-9]{1,2}|[二三四五]?十[一二三四五六七八九]?|零?[一二两三四五六七八九]|零)"
_YEAR, _MONTH, _DAY = "(?:19|20)[0-9]{2}", "(?:1[0-2]|0?[1-9])", "(?:3[01]|[12][0-9]|0?[1-9])"
_COUNT = "(?:[0-9]{1,3}|[一二两三四五六七八九十]{1,3}|[几数半])"
_LENGTH = f"(?:{_COUNT}[-~—–至到])?({_COUNT})个?多?({any_of(words.HOURS_IN)})"
_NO_DATE = "(?<!日)(?<![^个多]月)"  # 25日前 and 8月前 are deadlines, not lengths of time
_WEEK = "(?:周|星期|礼拜)"
_MINUTES = f"(?: ?({_N})(?:分|(?<=[0-9]{{2}})(?!{FIGURE_ENDING}))|(半|[一三]刻))?"


def _with_unit(unit: str) -> str:
    """A number takes its own unit, or that of the range's other end: 19-20日."""
    return f"({_N}) ?(?:{unit}|(?=(?:{LINK}|[、和]){_N}{unit}))"


def _word(field: str, table: Mapping[str, object], pattern: str = "{}") -> Rule:
    return pattern.replace("{}", f"({any_of(table)})"), lambda word: {field: table[word]}


def _both(numeral: str) -> tuple[int, int]:
    return read_integer(numeral), read_integer(numeral)


def _offset(count: str, unit: str, first: int, last: int) -> Fields:
    hours = ({"半": 0.5, "几": 3, "数": 3}.get(count) or read_number(count).value) * words.HOURS_IN[unit]
    return {"offset": (first * hours, last * hours), "whole_days": words.HOURS_IN[unit] >= 24}


def _ago(count: str, unit: str) -> Fields:
    if count in "几数":
        return {}
    if unit in "年月" and count != "半":
        return {"years_from_now" if unit == "年" else "months_from_now": -read_integer(count)}
    return _offset(count, unit, -1, -1)


def _clock(hour: str, mark: str | None, minute: str | None, fraction: str | None) -> Fields:
    minutes = read_integer(minute) if minute else {"半": 30, "一刻": 15, "三刻": 45}.get(fraction or "", 0)
    return {"clock": (read_integer(hour), minutes), "twelve_hour": mark == "点" and hour[0] not in "0零"}


def _date(year: str, month: str, day: str) -> Fields:
    return ({"year": int(year)} if year else {}) | {"months": _both(month), "days": _both(day)}


def _holiday(name: str) -> Fields:
    month, first, last = words.HOLIDAYS[name]
    return {"months": (month, month), "days": (first, last)}


# The first rule to match wins.
_RULES: list[Rule] = [
    (f"({_YEAR})[-/.]({_MONTH})[-/.]({_DAY})[日号]?", _date),
    (f"({_YEAR})(0[1-9]|1[0-2])([0-3][0-9])", _date),
    (f"()({_MONTH})[./·•・]({_DAY})(?!{FIGURE_ENDING})[日号]?", _date),
    ("()(0[1-9]|1[0-2])-([0-3][0-9])(?![0-9日号时点月])", _date),
    ("^()([1-9])([0-3][0-9])$", _date),
    (f"(?:过去|最近|近|前(?!一[天日]))的?{_LENGTH}", lambda count, unit: _offset(count, unit, -1, 0)),
    (f"(?:未来|今后|接下来|今[天日]?起)的?{_LENGTH}", lambda count, unit: _offset(count, unit, 0, 1)),
    (f"{_LENGTH}{_NO_DATE}[以之]?内", lambda count, unit: _offset(count, unit, 0, 1)),
    (f"{_LENGTH}{_NO_DATE}[以之]?前(?!后)", _ago),
    (f"{_LENGTH}{_NO_DATE}(?<![月年])[以之]?后", lambda count, unit: _offset(count, unit, 1, 1)),
    (
        f"({_YEAR}|[一二][九零〇][零〇一二三四五六七八九]{{2}})(?: ?年(?!一遇|代)|$)",
        lambda year: {"year": read_integer(year)},
    ),
    (
        "(?<![0-9])([0-29][0-9]|[5-8][1-9])年(?!一遇|[代来间])",
        lambda year: {"year": int(year) + (1900 if year[0] >= "5" else 2000)},
    ),
    _word("years_from_now", words.YEARS_FROM_NOW),
    _word("years_from_last", words.YEARS_FROM_LAST),
    ("今(?=夏)", lambda: {"years_from_now": 0}),
    _word("months", words.PARTS_OF_YEAR),
    ("(?<=年)([初底末])", lambda part: {"months": words.PARTS_OF_YEAR["年" + part]}),
    (f"({any_of(words.HOLIDAYS)})", _holiday),
    (_with_unit("月") + "份?", lambda month: {"months": _both(month)}),
    _word("months_from_now", words.STEPS, "{}个?月"),
    _word("days", words.PARTS_OF_MONTH, "(?:月|(?<=月)|(?=.旬)){}"),
    _word("weeks_from_now", words.STEPS, f"{{}}个?(?={_WEEK})"),
    _word("weekdays", words.WEEKDAYS, _WEEK + "{}"),
    (_with_unit(f"(?:日|号(?!{NUMBERED_THING}))"), lambda day: {"days": _both(day)}),
    (f"(?<=月)({_DAY})(?![时点:：]|{FIGURE_ENDING})", lambda day: {"days": _both(day)}),
    ("([0-2]?[0-9])([:：])([0-5][0-9])()(?:[:：][0-5][0-9])?[分时]?", _clock),
    ("([0-2][0-9])()([0-5][0-9])()(?= ?UTC)", _clock),
    (_with_unit("(?=[时点])") + f"([时点])?+(?![都也点儿]){_MINUTES}[钟整]?", _clock),
    ("[Pp][Mm]", lambda: {"hours": words.PARTS_OF_DAY["下午"]}),
    ("UTC|世界时", lambda: {"utc": True}),
    _word("days_from_last", words.DAYS_FROM_LAST, "(?![当次翌][^天日晚夜晨早]){}"),
    _word("days_from_today", words.DAYS_FROM_TODAY, "(?!今后|明[显确]){}"),
    ("(?<=明)后", lambda: {"days_from_today": 2}),
    _word("hours", words.PARTS_OF_DAY, "(?![早晚][些已就在点]){}"),
    (f"{LINK}|[、和及与]|(?<=[日时])一(?=[0-9])", lambda: {"link": True}),
]
# No word starts with another character. Saying so spares trying every rule at every position.
_INITIALS = "0-9零一二两三四五六七八九十几数半过最近前未今接初底末月周星礼PpU世后起开直持至到~—–―〜、和及与\\-"
_INITIALS += "".join(sorted({word[0] for table in words.TABLES for word in table}))
WORD = re.compile(f"(?=[{_INITIALS}])(?:{'|'.join(f'({pattern})' for pattern, _ in _RULES)})")


def _readers() -> dict[int, tuple[slice, Callable[..., Fields]]]:
    """For the group that holds each rule in WORD: where the rule's own groups are, and what reads them."""
    readers, group = {}, 1
    for pattern, read in _RULES:
        count = len(re.findall(r"\((?!\?)", pattern))
        readers[group] = slice(group, group + count), read
        group += count + 1
    return readers


_READERS = _readers()


def fields_of(word: re.Match[str]) -> Fields:
    """The fields that one match of WORD gives, or `link` for the word between a range's ends."""
    groups, read = _READERS[word.lastindex or 0]
    return read(*word.groups()[groups])
