"""Read one figure: its number or range, how sure it is, and the units that it may be in."""

import re

from msgspec import Struct

from extraction.grounding.figures.units import COUNTERS, FOREIGN_MONEY, NOUNS, RATES, UNITS, Worth
from extraction.grounding.numerals import NUMBER, NUMBER_START, Number, any_of, read_number
from extraction.records import Bound

_UNIT = f"(?:{any_of([*UNITS, *COUNTERS])})"
_AMOUNT = f"(?:{NUMBER}|半(?=米))"
FIGURE = re.compile(
    f"(?={NUMBER_START}|半米)(?:(?P<low>{_AMOUNT}) ?(?P<low_unit>{_UNIT})?(?:[-~—–～]{{1,2}}|[至到]) ?)?"
    f"(?P<number>{_AMOUNT})(?P<more>[多余来+])? ?"
    f"(?:(?P<unit>{_UNIT})(?P<tenths>(?<=米)[1-9一二三四五六七八九半](?![0-9十百千万个条处名人级]))?)?"
)
_BOUNDS_BEFORE: dict[str, Bound] = {
    **dict.fromkeys(["超", "超过", "超出", "逾", "突破", "多于", "高于", "大于"], "over"),
    **dict.fromkeys(["至少", "最少", "不止", "不少于", "不低于"], "over"),
    **dict.fromkeys(["不足", "不到", "不满", "不超过", "未超过", "少于", "低于", "小于"], "under"),
    **dict.fromkeys(["约", "近", "大概", "差不多", "估计"], "about"),
    **dict.fromkeys(["附近", "最近"], "exact"),
}
_BOUNDS_AFTER: dict[str, Bound] = {
    "以上": "over",
    "多": "over",
    "以下": "under",
    "以内": "under",
    "左右": "about",
    "上下": "about",
}
_BOUND_BEFORE = re.compile(f"({any_of(_BOUNDS_BEFORE)})(?:[了有为达到在是]|人民币){{0,2}}$|[上过]$")
_BOUND_AFTER = re.compile(f"[及或]?({any_of(_BOUNDS_AFTER)})(?![地处个名人次条数])")
_UNCOUNTED = {"元", "毫米"}
_NOUN = re.compile(any_of(NOUNS))
_RATE = re.compile(f"({any_of(RATES)})[^，。,；0-9]{{0,4}}$")
_FOREIGN = any_of(FOREIGN_MONEY)
_FOREIGN_BEFORE = re.compile(f"(?:{_FOREIGN})[约近逾]?$")
_FOREIGN_AFTER = re.compile(f"[(（]?(?:[^，。,；0-9(（]{{0,3}}?)(?:{_FOREIGN})")
# Ordinals, codes, shares, and words that only hold a numeral.
_NO_FIGURE_BEFORE = re.compile("(?:[第每统唯同单逐之A-Za-z.]|[0-9]/|一[人户车]|最后)$")
_NO_FIGURE = re.compile(
    "一[起次度]|一[人户].?一|[一二三四五1-5]级(?:超级)?(?:台风|飓风)|[千万][家户][万千]|百分|万[一分]|一家[人老]"
    "|零(?!点)|千万[不别要注小记]|四处(?![决塌滑积险])"
)


class Quantity(Struct, frozen=True):
    """A figure as written. `worth` is None for a bare number, whose unit is still to be found."""

    start: int
    end: int
    value: float
    low: float | None
    bound: Bound
    worth: Worth | None
    usual: bool = False  # already known to measure the default property of its unit


def read_quantity(figure: re.Match[str], context_start: int) -> Quantity | None:
    """What a match of FIGURE says, if it is a figure. Its noun may lie as far back as `context_start`."""
    text, (start, end) = figure.string, figure.span()
    before = text[max(0, start - 8) : start]
    if _NO_FIGURE_BEFORE.search(before) or _NO_FIGURE.match(text, start):
        return None
    if _FOREIGN_BEFORE.search(before) or (figure["unit"] in (None, "元") and _FOREIGN_AFTER.match(text, end)):
        return None
    low, value, at_least = _amounts(figure)
    if figure["more"]:
        bound: Bound = "about" if figure["more"] == "来" else "over"
    else:
        bound = "over" if at_least else _bound(figure, before)
    return Quantity(start, end, value, low, bound, _worth(figure, before, context_start))


def _amounts(figure: re.Match[str]) -> tuple[float | None, float, bool]:
    number = _number(figure["number"])
    value = number.value
    if tenths := figure["tenths"]:  # 一米五
        value += _number(tenths).value / (1 if tenths == "半" else 10)
    if not figure["low"]:
        return number.low, value, number.at_least
    low = _number(figure["low"]).value
    first, last = UNITS.get(figure["low_unit"], {}), UNITS.get(figure["unit"], {})
    if shared := next((unit for unit in first if unit in last), None):  # 50厘米至1米
        low *= first[shared] / last[shared]
    elif figure["number"][-1] in "百千万亿":  # 3～5万
        scaled = _number(figure["low"] + figure["number"][-1]).value
        low = scaled if scaled < value else low
    return (low if low < value else None), value, number.at_least


def _number(amount: str) -> Number:
    return Number(0.5) if amount.startswith("半") else read_number(amount)


def _bound(figure: re.Match[str], before: str) -> Bound:
    if after := _BOUND_AFTER.match(figure.string, figure.end()):
        return _BOUNDS_AFTER[after[1]]
    if not (word := _BOUND_BEFORE.search(before)):
        return "exact"
    if word[1]:
        return _BOUNDS_BEFORE[word[1]]
    return "over" if figure[0][0] in "百千万亿" else "exact"  # 上百人, but 海上20人


def _worth(figure: re.Match[str], before: str, context_start: int) -> Worth | None:
    text, unit = figure.string, figure["unit"] or figure["low_unit"]
    if unit in UNITS:
        worth = UNITS[unit]
        if "米" in worth:
            rate = _RATE.search(before)
            if seconds := RATES[rate[1]] if rate else 3600 if "时速" in text[figure.end() : figure.end() + 5] else None:
                return {"米/秒": worth["米"] / seconds}
        return worth
    if unit:
        noun = _NOUN.search(text, figure.end(), figure.end() + 10)
        if not noun or not text[figure.end() : noun.end()].isalpha():
            noun = _last_noun(text, context_start, figure.start())
        counted = NOUNS[noun[0]] if noun else {}
        return ({} if counted.keys() & _UNCOUNTED else counted) | COUNTERS[unit]
    if figure["number"] in ("一", "二", "两") and not figure["low"]:
        return None
    noun = _NOUN.match(text, figure.end())
    if not noun and (figure["number"][-1] in "万亿" or not text[figure.end() : figure.end() + 1].isalpha()):
        noun = _last_noun(text, context_start, figure.start())
    return NOUNS[noun[0]] if noun else None


def _last_noun(text: str, start: int, end: int) -> re.Match[str] | None:
    return max(_NOUN.finditer(text, max(start, end - 12), end), key=re.Match.end, default=None)
