"""A translated expression with its type, and how functions apply to it."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from kg.stores.cypher.tree import unsupported
from kg.stores.graphqlite.functions import FORMS, Form
from kg.stores.graphqlite.runtime import Runtime
from kg.stores.graphqlite.values import Type, common_type, describe, stored, type_of
from ontology.errors import StormChainError

_PLAIN_TEXT = re.compile(r"[\w -]*")
_COMPARISONS = ("=", "<>", "<", "<=", ">", ">=", "IN")
_SPELLINGS = {"STARTS": "STARTS WITH", "ENDS": "ENDS WITH"}
_HOURS = "Write duration.inSeconds(a, b).seconds / 3600.0 for the hours from a to b"
_LOCAL = "Times are Beijing time with no zone, so write localdatetime('2018-09-16T17:00:00')"
_ADVICE = {
    "duration.between": _HOURS,
    "duration.inmonths": _HOURS,
    "datetime": _LOCAL,
    "localdatetime": _LOCAL,
    "id": "Use the property `key`",
    "elementid": "Use the property `key`",
    "exists": "Write IS NOT NULL",
    "nullif": "Write CASE",
}


class Term(NamedTuple):
    text: str
    type: Type
    variable: str | None = None  # graphqlite's own, if this is a node or relationship that it has matched
    is_test: bool = False  # a boolean as WHERE wants it, rather than as 0 or 1


def constant(runtime: Runtime, value: object) -> Term:
    kind, plain = type_of(value), stored(value)
    if plain is None:
        return Term("null", kind)
    if isinstance(plain, str) and _PLAIN_TEXT.fullmatch(plain):
        return Term(f"'{plain}'", kind)
    if isinstance(plain, int) and 0 <= plain < 2**31:
        return Term(str(plain), kind)
    return Term(runtime.call(lambda: value), kind)


def as_value(runtime: Runtime, term: Term) -> str:
    return runtime.call(lambda truth: truth, term.text) if term.is_test else term.text


def as_test(term: Term) -> str:
    if term.type not in ("boolean", "null"):
        raise StormChainError(f"A condition must be true or false, but this one is {describe(term.type)}.")
    return term.text if term.is_test else f"({term.text} = 1)"


def in_python(runtime: Runtime, function: Callable[..., Any], result: Type, *terms: Term) -> Term:
    """A null among the arguments makes the result null."""
    text = runtime.call(lambda *values: None if None in values else function(*values), *(t.text for t in terms))
    return Term(text, result)


def apply(runtime: Runtime, name: str, *terms: Term) -> Term:
    types = [term.type for term in terms]
    if name in _COMPARISONS:
        _check_times(types[0], types[1][0] if name == "IN" and isinstance(types[1], list) else types[1])
    for form in FORMS:
        if form.name == name and (result := _result_type(form, types)) is not None:
            if callable(form.how) and name == "IN":  # even null is not in an empty list
                return Term(runtime.call(form.how, *(term.text for term in terms)), result)
            if callable(form.how):
                return in_python(runtime, form.how, result, *terms)
            texts = (
                as_test(t) if a == "boolean" else as_value(runtime, t)
                for a, t in zip(form.arguments, terms, strict=True)
            )
            return Term(form.how.format(*texts), result, is_test=result == "boolean")
    what = f"{name}()" if name[0].islower() else _SPELLINGS.get(name, name)
    raise unsupported(f"{what} on {' and '.join(map(describe, types))}" if types else what, _advice(name, types))


def _advice(name: str, types: list[Type]) -> str:
    if (name, types) == ("-", ["time", "time"]) or any(kind in ("duration", "days", "period") for kind in types):
        return _HOURS
    if (name, types) == ("size", ["boolean"]):
        return "Count a pattern with COUNT { (a)-->() }"
    return _ADVICE.get(name, "Turn the time into text with toString()" if "time" in types else "")


def _check_times(left: Type, right: Type) -> None:
    """Neo4j finds nothing where a time meets text or a date, whereas their text here would compare."""
    if left != right and "null" not in (left, right) and any(kind in ("time", "date") for kind in (left, right)):
        raise StormChainError(
            f"Comparing {describe(left)} with {describe(right)} matches nothing in Neo4j. "
            "Write e.start_time >= localdatetime('2018-09-16T17:00:00'), or date(e.start_time) = date('2018-09-16')."
        )


def _result_type(form: Form, types: Sequence[Type]) -> Type | None:
    """None if the form does not take these types."""
    if len(types) != len(form.arguments):
        return None
    shared: list[Type] = []
    for wanted, kind in zip(form.arguments, types, strict=True):
        if kind == "null" or wanted in (kind, "*"):
            continue
        if wanted.startswith("[") and isinstance(kind, list) and wanted[1:-1] in ("T", kind[0]):
            shared.append(kind[0])
        elif wanted == "T" or (wanted == "S" and isinstance(kind, str) and kind not in ("path", "duration", "days")):
            shared.append(kind)
        else:
            return None
    try:
        item = common_type(shared)
    except StormChainError:
        return None
    name = form.result.strip("[]")
    result = item if name == "T" else name
    return [result] if form.result.startswith("[") else result
