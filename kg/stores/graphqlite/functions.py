"""The functions and operators that the embedded store offers, by the types of their arguments.

Each is a template of graphqlite's Cypher, where that answers as Neo4j does, or else a Python function. A Python
function is given no nulls: one among its arguments makes the result null.
"""

import math
import statistics
from collections.abc import Callable
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from operator import ge, gt, le, lt
from typing import Any, NamedTuple

_EARTH_RADIUS = 6_378_140  # metres, as Neo4j has it
_REGEX_SECONDS = 2
_SECONDS = {"weeks": 604_800, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_FIELDS = ["year", "month", "day", "hour", "minute", "second", "microsecond"]


class Form(NamedTuple):
    """In a signature, T is any one type, [T] a list of it, S one that is no list, map or path, and * anything."""

    name: str
    arguments: list[str]
    result: str
    how: str | Callable[..., Any]


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text)


def _local_time(text: str) -> datetime:
    if (time := _time(text)).tzinfo:
        raise ValueError("give Beijing time, with no zone")
    return time


def _truncate(unit: str, text: str) -> datetime:
    kept = _FIELDS[: _FIELDS.index(unit) + 1]
    return datetime.min.replace(**{field: getattr(_time(text), field) for field in kept})


def _seconds_between(start: str, end: str) -> int:
    return int((_time(end) - _time(start)).total_seconds())


def _round(number: float, places: int = 0) -> float:
    if places == 0:
        return float(math.floor(number + 0.5))
    return float(Decimal(repr(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def _remainder(number: float, divisor: float) -> float:
    return (abs(number) % abs(divisor)) * (-1 if number < 0 else 1)


def _divide(number: float, divisor: float) -> float | None:
    if isinstance(number, int) and isinstance(divisor, int):
        return (number - int(_remainder(number, divisor))) // divisor
    return number / divisor if divisor else None


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def _integer(text: str) -> int | None:
    if text.isascii() and text.isdecimal():  # a post's id has more digits than a float
        return int(text)
    return None if (number := _number(text)) is None else int(number)


def _matches(text: str, pattern: str) -> bool:
    import regex  # unlike `re`, it can be stopped

    try:
        return regex.fullmatch(pattern, text, regex.ASCII, timeout=_REGEX_SECONDS) is not None
    except (regex.error, TimeoutError) as error:
        raise ValueError(f"in the regular expression, {error}") from None


def _distance(start: list[float], end: list[float]) -> float:
    lat1, lon1, lat2, lon2 = map(math.radians, start + end)
    half = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * _EARTH_RADIUS * math.atan2(math.sqrt(half), math.sqrt(1 - half))


def _member(item: object, items: list[object]) -> bool | None:
    return True if item in items else None if None in items else False


def _percentile(values: list[float], share: float, *, smooth: bool) -> float | None:
    if not values:
        return None
    values = sorted(values)
    if not smooth:
        return values[max(math.ceil(share * len(values)) - 1, 0)]
    place = share * (len(values) - 1)
    low, high = math.floor(place), math.ceil(place)
    return values[low] if low == high else values[low] * (high - place) + values[high] * (place - low)


def _sort_key(value: object) -> str:
    """Plain ASCII that sorts as the text, or the list of texts or of numbers, does in Neo4j."""
    match value:
        case None:
            return "z"
        case list():
            return "".join(f"{_sort_key(item)} " for item in value)
        case str():
            return "x" + value.encode().hex()
    return f"x{Decimal(str(value)) + 10**18:040.9f}"


_TABLE: dict[str, str | Callable[..., Any]] = {
    "AND boolean boolean: boolean": "({} AND {})",
    "OR boolean boolean: boolean": "({} OR {})",
    "XOR boolean boolean: boolean": "({} XOR {})",
    "NOT boolean: boolean": "(NOT {})",
    "ISNULL *: boolean": "({} IS NULL)",
    "IN T [T]: boolean": _member,
    "= [T] [T]: boolean": lambda a, b: a == b,
    "<> [T] [T]: boolean": lambda a, b: a != b,
    **{f"{sign} string string: boolean": compare for sign, compare in {"<": lt, "<=": le, ">": gt, ">=": ge}.items()},
    **{f"{sign} S S: boolean": f"({{}} {sign} {{}})" for sign in ("=", "<>", "<", "<=", ">", ">=")},
    # Numbers
    "+ number number: number": "({} + {})",
    "- number number: number": "({} - {})",
    "* number number: number": "({} * {})",
    "/ number number: number": _divide,
    "% number number: number": _remainder,
    "^ number number: number": math.pow,
    "abs number: number": abs,
    "ceil number: number": lambda x: float(math.ceil(x)),
    "floor number: number": lambda x: float(math.floor(x)),
    "round number: number": _round,
    "round number number: number": _round,
    "sign number: number": lambda x: (x > 0) - (x < 0),
    "sqrt number: number": lambda x: math.sqrt(x) if x >= 0 else None,
    "log number: number": lambda x: math.log(x) if x > 0 else None,
    "log10 number: number": lambda x: math.log10(x) if x > 0 else None,
    "exp number: number": math.exp,
    "tofloat number: number": float,
    "tofloat string: number": _number,
    "tointeger number: number": int,
    "tointeger boolean: number": int,
    "tointeger string: number": _integer,
    "toboolean string: boolean": lambda text: {"true": True, "false": False}.get(text.strip().lower()),
    # Text
    "+ string string: string": lambda a, b: a + b,
    "+ string number: string": lambda a, b: f"{a}{b}",
    "+ number string: string": lambda a, b: f"{a}{b}",
    "|| string string: string": lambda a, b: a + b,
    "CONTAINS string string: boolean": "({} CONTAINS {})",
    "STARTS string string: boolean": str.startswith,
    "ENDS string string: boolean": str.endswith,
    "=~ string string: boolean": _matches,
    "size string: number": len,
    "isempty string: boolean": lambda text: not text,
    "left string number: string": lambda text, count: text[:count],
    "right string number: string": lambda text, count: text[max(len(text) - count, 0) :],
    "substring string number: string": lambda text, start: text[start:],
    "substring string number number: string": lambda text, start, count: text[start : start + count],
    "replace string string string: string": str.replace,
    "split string string: [string]": lambda text, mark: text.split(mark) if mark else list(text),
    "reverse string: string": lambda text: text[::-1],
    "tolower string: string": str.lower,
    "toupper string: string": str.upper,
    "trim string: string": str.strip,
    "ltrim string: string": str.lstrip,
    "rtrim string: string": str.rstrip,
    **{f"tostring {kind}: string": str for kind in ("string", "number", "time", "date", "any")},
    "tostring boolean: string": lambda value: "true" if value else "false",
    # Lists and paths
    "+ [T] [T]: [T]": lambda a, b: a + b,
    "+ [T] T: [T]": lambda items, item: [*items, item],
    "[] [T] number: T": lambda items, index: items[index] if -len(items) <= index < len(items) else None,
    "[..] [T] number: [T]": lambda items, start: items[start:],
    "[..] [T] number number: [T]": lambda items, start, end: items[start:end],
    "size [T]: number": len,
    "isempty [T]: boolean": lambda items: not items,
    "head [T]: T": lambda items: items[0] if items else None,
    "last [T]: T": lambda items: items[-1] if items else None,
    "tail [T]: [T]": lambda items: items[1:],
    "reverse [T]: [T]": lambda items: items[::-1],
    "range number number: [number]": lambda start, end: list(range(start, end + 1)),
    "range number number number: [number]": lambda a, b, step: list(range(a, b + (1 if step > 0 else -1), step)),
    "nodes path: [node]": lambda path: path[0],
    "relationships path: [relationship]": lambda path: path[1],
    "length path: number": lambda path: len(path[1]),
    # Times and places
    **{f".{field} time: number": lambda text, field=field: getattr(_time(text), field) for field in _FIELDS[:6]},
    **{f".{field} date: number": lambda text, field=field: getattr(_time(text), field) for field in _FIELDS[:3]},
    **{f".dayOfWeek {kind}: number": lambda text: _time(text).isoweekday() for kind in ("time", "date")},
    **{f".week {kind}: number": lambda text: _time(text).isocalendar().week for kind in ("time", "date")},
    ".seconds duration: number": int,
    ".minutes duration: number": lambda seconds: int(seconds / _SECONDS["minutes"]),
    ".hours duration: number": lambda seconds: int(seconds / _SECONDS["hours"]),
    ".days days: number": int,
    "localdatetime string: time": _local_time,
    "localdatetime time: time": _time,
    "date string: date": date.fromisoformat,
    **{f"date {kind}: date": lambda text: _time(text).date() for kind in ("time", "date")},
    **{f"localdatetime.truncate string {kind}: time": _truncate for kind in ("time", "date")},
    **{f"date.truncate string {kind}: date": lambda *given: _truncate(*given).date() for kind in ("time", "date")},
    "duration.inseconds time time: duration": _seconds_between,
    "duration.indays time time: days": lambda *times: int(_seconds_between(*times) / _SECONDS["days"]),
    "duration.indays date date: days": lambda *dates: int(_seconds_between(*dates) / _SECONDS["days"]),
    "+ time period: time": lambda text, seconds: _time(text) + timedelta(seconds=seconds),
    "- time period: time": lambda text, seconds: _time(text) - timedelta(seconds=seconds),
    "point.distance point point: number": _distance,
    # What an aggregate makes of the list of its values, and other steps that the translation takes
    "_distinct [T]: [T]": lambda items: list({repr(item): item for item in items}.values()),
    "_stdev [number]: number": lambda values: statistics.stdev(values) if len(values) > 1 else 0.0,
    "_percentilecont [number] number: number": lambda *given: _percentile(*given, smooth=True),
    "_percentiledisc [number] number: number": lambda *given: _percentile(*given, smooth=False),
    "_sort_key *: string": _sort_key,
    "_from_sort_key string: string": lambda key: bytes.fromhex(key[1:]).decode(),
    "_or_null [T]: [T]": lambda items: items or [None],
}


def period_seconds(amounts: dict[str, float]) -> float | None:
    """The length of duration({days: 1, hours: 2}), or none if it counts months or years."""
    return sum(_SECONDS[unit] * n for unit, n in amounts.items()) if amounts.keys() <= _SECONDS.keys() else None


def _form(signature: str, how: str | Callable[..., Any]) -> Form:
    head, result = signature.split(": ")
    name, *arguments = head.split()
    return Form(name, arguments, result, how)


FORMS = [_form(signature, how) for signature, how in _TABLE.items()]
