"""Read numbers written in digits, in Chinese or in a mix of both: 8,365, 二十万零三千, 12万5, 两三, 十几."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

_DIGITS = dict(zip("零〇一二两三四五六七八九", "001223456789", strict=True))
_TO_ARABIC = str.maketrans({**_DIGITS, "点": "."})
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}

_DIGIT = f"[{''.join(_DIGITS)}]"
_ARABIC = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]{1,12})(?:\.[0-9]{1,6})?"
_COEFFICIENT = rf"(?:{_ARABIC}|{_DIGIT}{{1,4}}(?:点{_DIGIT}{{1,3}})?)"
_SCALE = "(?:[多余几来]?(?:[十万]|百(?!帕)|千(?![米瓦克])|个?亿))"  # 百帕 and 千米 are units
NUMBER_START = f"[0-9{''.join(_DIGITS)}数几十百千万亿]"
# Every repeat is bounded, so a search with this pattern takes linear time.
NUMBER = (
    f"(?:(?:{_COEFFICIENT}|[数几]?[十百千万亿])"
    f"(?:{_SCALE}|(?<=[十百千万亿])零?{_COEFFICIENT}){{0,14}}+"
    "(?:(?<=十)几(?:[二两]十)?)?)"
)

_PIECE = re.compile(rf"零(?!点)|{_COEFFICIENT}|[十百千万亿]")
_NEIGHBOURS = re.compile("一[二两]|[二两]三|三[四五]|四五|五六|六七|七八|八九")


class Number(Struct, frozen=True):
    """A number, or a spoken range (两三) from `low` to `value`. `at_least` marks 十几, 数百 and 十多万."""

    value: float
    low: float | None = None
    at_least: bool = False


def any_of(words: Iterable[str]) -> str:
    """A pattern for the words that go with numbers, such as units. The longest wins."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


@lru_cache(maxsize=4096)
def read_number(numeral: str) -> Number:
    """The value of a string that matches NUMBER. A vague one is given the least that it can mean."""
    if "十几" in numeral and numeral.endswith("十"):  # 十几二十
        return Number(20, low=10)
    if pair := _NEIGHBOURS.search(numeral.partition("点")[0]):
        low, high = (_value(numeral.replace(pair[0], digit, 1)) for digit in pair[0])
        return Number(high, low=low)
    at_least = any(mark in numeral for mark in "数几多余")
    return Number(_value(re.sub("^[数几]", "两", numeral)), at_least=at_least)


def read_integer(numeral: str) -> int:
    """A plain whole number, such as a day (十六) or a year read digit by digit (二〇一八)."""
    return int(numeral) if numeral.isdecimal() else int(_value(numeral))


def _value(numeral: str) -> float:
    terms: list[float] = []  # largest first; a scale multiplies all the terms that are smaller than itself
    scale, pending = 1, None
    pieces = _PIECE.findall(numeral)
    for piece in pieces:
        if piece in _SCALES:
            scale, smaller = _SCALES[piece], pending
            while terms and terms[-1] < scale:
                smaller = (smaller or 0) + terms.pop()
            terms.append((1 if smaller is None else smaller) * scale)
            pending = None
        elif piece == "零":
            scale = 1
        else:
            pending = float(piece.translate(_TO_ARABIC).replace(",", ""))
    if pending and len(pieces[-1]) == 1 and scale > 10:  # in speech the last scale is left out: 12万5, 三百二
        pending *= scale / 10
    return round(sum(terms) + (pending or 0), 6)
