"""How values travel through graphqlite, which is only trusted with text, numbers and lists of them.

A time is ISO text, a boolean 0 or 1, a node or relationship its id, a duration its seconds, a path two lists of ids,
and a map the list of its values in order of key. So each expression's type is worked out beforehand.
"""

from collections.abc import Iterable
from datetime import date, datetime
from functools import reduce
from typing import Any, TypeAlias

import msgspec

from kg.stores.cypher.tree import unsupported

# A name, [the type of a list's items], or the types of a map's values.
Type: TypeAlias = str | list["Type"] | dict[str, "Type"]

SCALAR_TYPES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    datetime: "time",
    date: "date",
}
_MIXABLE = ("string", "number", "time", "date", "any")

# graphqlite takes text that opens with a bracket, as posts often do, for JSON. Unicode keeps these for internal use.
_STAND_INS = {"[": "\ufdd0", "{": "\ufdd1", "\0": "\ufdd2"}


def stored(value: Any) -> Any:
    match value:
        case str():
            for character, stand_in in _STAND_INS.items():
                value = value.replace(character, stand_in)
            return value
        case bool():
            return int(value)
        case date():
            return value.isoformat()
        case list() | tuple():
            return [stored(item) for item in value]
        case dict():
            return [stored(value[key]) for key in sorted(value)]
    return value


def restored(value: Any) -> Any:
    """Undoes the stand-ins, and reads lists that graphqlite has left as JSON text."""
    match value:
        case str() if value.startswith("["):
            return restored(msgspec.json.decode(value))
        case str():
            for character, stand_in in _STAND_INS.items():
                value = value.replace(stand_in, character)
            return value
        case list():
            return [restored(item) for item in value]
    return value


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
