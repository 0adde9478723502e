"""A translated expression with its type, and how functions apply to it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from kg.stores.cypher.tree import unsupported
from kg.stores.sql.functions import FORMS, Form
from kg.stores.sql.runtime import Runtime
from kg.stores.sql.values import Type, common_type, describe, is_json, type_of
from ontology.errors import StormChainError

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
    row: str | None = None  # the alias of a node's or a relationship's row, where that is joined
    found_by: tuple[str, str] | None = None  # a property that a node is looked up by, and the column that holds it


def constant(runtime: Runtime, value: object) -> Term:
    return Term("NULL" if value is None else runtime.bind(value), type_of(value))


def as_test(term: Term) -> str:
    if term.type not in ("boolean", "null"):
        raise StormChainError(f"A condition must be true or false, but this one is {describe(term.type)}.")
    return term.text


def as_item(term: Term) -> str:
    """A list must go into another as JSON, not as its text."""
    return f"json({term.text})" if is_json(term.type) else term.text


def listing(items: Iterable[Term], kind: Type) -> Term:
    return Term(f"json_array({', '.join(map(as_item, items))})", kind)


def item_of(items: str, index: int | str, kind: Type) -> Term:
    return Term(f"({items} ->> {index})", kind)


def item_type(items: Term) -> Type:
    if not isinstance(items.type, list) and items.type != "null":
        raise StormChainError(f"The query needs a list, but has {describe(items.type)}.")
    return items.type[0] if isinstance(items.type, list) else "null"


def in_python(runtime: Runtime, function: Callable[..., Any], result: Type, *terms: Term) -> Term:
    name = runtime.function(function, [term.type for term in terms])
    return Term(f"{name}({', '.join(term.text for term in terms)})", result)


def apply(runtime: Runtime, name: str, *terms: Term) -> Term:
    types = [term.type for term in terms]
    if name in _COMPARISONS:
        _check_times(types[0], types[1][0] if name == "IN" and isinstance(types[1], list) else types[1])
    if name == "+" and all(isinstance(kind, list) for kind in types):
        common_type(types)  # two lists are joined or refused: the second never becomes an item of the first
    for form in FORMS:
        if form.name == name and (result := _result_type(form, types)) is not None:
            if callable(form.how):
                return in_python(runtime, form.how, result, *terms)
            return Term(form.how.format(*(term.text for term in terms)), result)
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
        elif wanted == "T" or (wanted == "S" and not is_json(kind) and kind not in ("duration", "days")):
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
