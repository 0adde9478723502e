"""How values are held in SQL: as text, numbers, and JSON lists of them.

A time is ISO text, a boolean 0 or 1, a node or relationship its id, a duration its seconds, a path two lists of ids,
and a map the list of its values in order of key. So each expression's type is worked out beforehand.
"""

from collections.abc import Iterable
from datetime import date
from functools import reduce
from typing import Any, TypeAlias

from kg.stores.cypher.tree import unsupported
from kg.stores.tables.layout import SCALAR_TYPES, listed

# A name, [the type of a list's items], or the types of a map's values.
Type: TypeAlias = str | list["Type"] | dict[str, "Type"]

_MIXABLE = ("string", "number", "time", "date", "any")


def is_json(kind: Type) -> bool:
    return not isinstance(kind, str) or kind in ("path", "point")


def _plain(value: Any) -> Any:
    match value:
        case bool():
            return int(value)
        case date():
            return value.isoformat()
        case list() | tuple():
            return [_plain(item) for item in value]
        case dict():
            return [_plain(value[key]) for key in sorted(value)]
    return value


def stored(value: Any) -> Any:
    return listed(value) if isinstance(value := _plain(value), list) else value


def type_of(value: object) -> Type:
    match value:
        case list():
            return [common_type(map(type_of, value))]
        case dict():
            return {key: type_of(value[key]) for key in sorted(value)}
    return SCALAR_TYPES[type(value)]


def common_type(types: Iterable[Type]) -> Type:
    """The type of a list's items, or of the branches of a CASE."""
    start: Type = "null"
    return reduce(_either, types, start)


def describe(kind: Type) -> str:
    if isinstance(kind, str):
        return "a value of mixed type" if kind == "any" else f"a {kind}"
    return "a list" if isinstance(kind, list) else "a map"


def _either(first: Type, second: Type) -> Type:
    if first == second or "null" in (first, second):
        return second if first == "null" else first
    if isinstance(first, list) and isinstance(second, list):
        return [_either(first[0], second[0])]
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return {key: _either(kind, second[key]) for key, kind in first.items()}
    if first in _MIXABLE and second in _MIXABLE:
        return "any"
    raise unsupported(f"mixing {describe(first)} with {describe(second)}", "Put them in a map, or in separate columns")
