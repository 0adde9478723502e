"""The functions and operators that the embedded store offers, by the types of their arguments.

Each is a template of SQL, where that answers as Neo4j does, or else a Python function. A Python
function is given no nulls: one among its arguments makes the result null.
"""

import math
import statistics
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

from kg.stores.sql import calculations as calc


class Form(NamedTuple):
    """In a signature, T is any one type, [T] a list of it, S one that is no list, map or path, and * anything."""

    name: str
    arguments: list[str]
    result: str
    how: str | Callable[..., Any]


_ORDERS = {"<": lt, "<=": le, ">": gt, ">=": ge}
_COMPARED = ("number", "string", "time", "date")

_TABLE: dict[str, str | Callable[..., Any]] = {
    "AND boolean boolean: boolean": "({} AND {})",
    "OR boolean boolean: boolean": "({} OR {})",
    "XOR boolean boolean: boolean": "({} <> {})",
    "NOT boolean: boolean": "(NOT {})",
    "ISNULL *: boolean": "({} IS NULL)",
    "IN S [T]: boolean": "({} IN (SELECT value FROM json_each(coalesce({}, '[null]'))))",
    "IN T [T]: boolean": calc.is_member,
    **{f"= {kind} {kind}: boolean": eq for kind in ("[T]", "point")},
    **{f"<> {kind} {kind}: boolean": ne for kind in ("[T]", "point")},
    **{f"{sign} S S: boolean": f"({{}} {sign} {{}})" for sign in ("=", "<>")},
    **{f"{sign} {kind} {kind}: boolean": f"({{}} {sign} {{}})" for sign in _ORDERS for kind in _COMPARED},
    **{f"{sign} S S: boolean": partial(calc.compare, order) for sign, order in _ORDERS.items()},
    # Numbers
    "+ number number: number": "({} + {})",
    "- number number: number": "({} - {})",
    "* number number: number": "({} * {})",
    "/ number number: number": calc.divide,
    "% number number: number": calc.remainder,
    "^ number number: number": math.pow,
    "abs number: number": abs,
    "ceil number: number": lambda x: float(math.ceil(x)),
    "floor number: number": lambda x: float(math.floor(x)),
    "round number: number": calc.round_half_up,
    "round number number: number": calc.round_half_up,
    "sign number: number": lambda x: (x > 0) - (x < 0),
    "sqrt number: number": lambda x: math.sqrt(x) if x >= 0 else None,
    "log number: number": lambda x: math.log(x) if x > 0 else None,
    "log10 number: number": lambda x: math.log10(x) if x > 0 else None,
    "exp number: number": math.exp,
    "tofloat number: number": float,
    "tofloat string: number": calc.to_float,
    "tointeger number: number": int,
    "tointeger boolean: number": int,
    "tointeger string: number": calc.to_integer,
    "toboolean string: boolean": lambda text: {"true": True, "false": False}.get(text.strip().lower()),
    # Text
    "+ string string: string": lambda a, b: a + b,
    "+ string number: string": lambda a, b: calc.to_text(a) + calc.to_text(b),
    "+ number string: string": lambda a, b: calc.to_text(a) + calc.to_text(b),
    "|| string string: string": lambda a, b: a + b,
    "CONTAINS string string: boolean": "(instr({}, {}) > 0)",
    "STARTS string string: boolean": "(instr({}, {}) = 1)",
    "ENDS string string: boolean": str.endswith,
    "=~ string string: boolean": calc.matches,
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
    **{f"tostring {kind}: string": calc.to_text for kind in ("string", "number", "time", "date", "any")},
    "tostring boolean: string": lambda value: "true" if value else "false",
    # Lists and paths
    "+ [T] [T]: [T]": lambda a, b: a + b,
    "+ [T] T: [T]": lambda items, item: [*items, item],
    "[] [T] number: T": lambda items, index: items[index] if -len(items) <= index < len(items) else None,
    "[..] [T] number: [T]": lambda items, start: items[start:],
    "[..] [T] number number: [T]": lambda items, start, end: items[start:end],
    "size [T]: number": "json_array_length({})",
    "isempty [T]: boolean": lambda items: not items,
    "head [T]: T": "({} ->> 0)",
    "last [T]: T": "({} ->> '$[#-1]')",
    "tail [T]: [T]": lambda items: items[1:],
    "reverse [T]: [T]": lambda items: items[::-1],
    "range number number: [number]": calc.inclusive_range,
    "range number number number: [number]": calc.inclusive_range,
    "nodes path: [node]": "({} ->> 0)",
    "relationships path: [relationship]": "({} ->> 1)",
    "length path: number": lambda path: len(path[1]),
    # Times and places
    **{
        f".{field} time: number": lambda text, field=field: getattr(calc.read_time(text), field)
        for field in calc.FIELDS[:6]
    },
    **{
        f".{field} date: number": lambda text, field=field: getattr(calc.read_time(text), field)
        for field in calc.FIELDS[:3]
    },
    **{f".dayOfWeek {kind}: number": lambda text: calc.read_time(text).isoweekday() for kind in ("time", "date")},
    **{f".week {kind}: number": lambda text: calc.read_time(text).isocalendar().week for kind in ("time", "date")},
    ".seconds duration: number": int,
    ".minutes duration: number": lambda seconds: int(seconds / calc.SECONDS["minutes"]),
    ".hours duration: number": lambda seconds: int(seconds / calc.SECONDS["hours"]),
    ".days days: number": int,
    "localdatetime string: time": calc.local_time,
    "localdatetime time: time": calc.read_time,
    "date string: date": date.fromisoformat,
    **{f"date {kind}: date": lambda text: calc.read_time(text).date() for kind in ("time", "date")},
    **{f"localdatetime.truncate string {kind}: time": calc.truncate for kind in ("time", "date")},
    **{f"date.truncate string {kind}: date": lambda *given: calc.truncate(*given).date() for kind in ("time", "date")},
    "duration.inseconds time time: duration": calc.seconds_between,
    "duration.indays time time: days": lambda *times: int(calc.seconds_between(*times) / calc.SECONDS["days"]),
    "duration.indays date date: days": lambda *dates: int(calc.seconds_between(*dates) / calc.SECONDS["days"]),
    "+ time period: time": lambda text, seconds: calc.read_time(text) + timedelta(seconds=seconds),
    "- time period: time": lambda text, seconds: calc.read_time(text) - timedelta(seconds=seconds),
    "point.distance point point: number": calc.distance,
    # What an aggregate makes of the list of its values, and other steps that the translation takes
    "_stdev [number]: number": lambda values: statistics.stdev(values) if len(values) > 1 else 0.0 if values else None,
    "_percentilecont [number] number: number": lambda *given: calc.percentile(*given, smooth=True),
    "_percentiledisc [number] number: number": lambda *given: calc.percentile(*given, smooth=False),
    "_sort_key *: string": calc.sort_key,
}


def _form(signature: str, how: str | Callable[..., Any]) -> Form:
    head, result = signature.split(": ")
    name, *arguments = head.split()
    return Form(name, arguments, result, how)


FORMS = [_form(signature, how) for signature, how in _TABLE.items()]
