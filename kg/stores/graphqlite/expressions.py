"""Translates expressions into those that graphqlite evaluates as Neo4j does."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple, Self

from kg.stores.cypher.tree import UNNAMED, Element, Expression, Match, operation, unsupported
from kg.stores.graphqlite.calculations import period_seconds
from kg.stores.graphqlite.runtime import Runtime
from kg.stores.graphqlite.terms import Term, apply, as_test, as_value, constant, in_python
from kg.stores.graphqlite.values import Type, common_type, describe
from kg.stores.graphqlite.walking import Step, path_ids, plan, walk
from kg.stores.rows import POINT
from ontology.errors import StormChainError

AGGREGATES = {"count", "collect", "sum", "avg", "min", "max", "stdev", "percentilecont", "percentiledisc"}
SAFE_NAME = re.compile(r"\w{1,40}")  # graphqlite pastes names into its SQL
_ELEMENTS = ("node", "relationship")
_PERIOD = re.compile(r"P(?:(?P<days>\d+)D)?(?:T(?:(?P<hours>\d+)H)?(?:(?P<minutes>\d+)M)?(?:(?P<seconds>\d+)S)?)?")


class Scope(NamedTuple):
    runtime: Runtime
    variables: Mapping[str, Term]
    computed: Mapping[str, Term]  # by the repr() of an expression: what a WITH has already worked out
    in_loop: bool = False

    def adding(self, variables: Mapping[str, Term]) -> Self:
        return self._replace(variables={**self.variables, **variables})

    def value(self, expression: Expression) -> Term:
        term = translate(self, expression)
        return term._replace(text=as_value(self.runtime, term), is_test=False)

    def test(self, *conditions: Expression) -> str:
        return " AND ".join(as_test(translate(self, condition)) for condition in conditions) or "true"


def translate(scope: Scope, expression: Expression) -> Term:
    if scope.computed and repr(expression) in scope.computed:
        return scope.computed[repr(expression)]
    kind, value, parts = expression
    match kind:
        case "constant":
            return constant(scope.runtime, value)
        case "variable" if value in scope.variables:
            return scope.variables[value]
        case "variable":
            raise StormChainError(f"The variable {value!r} is not defined here. Match it, or carry it through WITH.")
        case "property":
            return _property(scope.runtime, translate(scope, parts[0]), value)
        case "label":
            return _of_element(scope.runtime, "labels", translate(scope, parts[0]), label=value)
        case "list":
            items = [scope.value(part) for part in parts]
            return Term(_listed(scope.runtime, items), [common_type(item.type for item in items)])
        case "map":
            entries = {
                key: scope.value(part) for key, part in sorted(zip(value, parts, strict=True), key=lambda e: e[0])
            }
            return Term(_listed(scope.runtime, list(entries.values())), {key: t.type for key, t in entries.items()})
        case "operator":
            return apply(scope.runtime, value, *(translate(scope, part) for part in parts))
        case "call":
            return _call(scope, value, parts)
        case "case":
            results = [scope.value(part) for part in (*parts[1::2], parts[-1])]
            branches = "".join(
                f"WHEN {scope.test(c)} THEN {r.text} " for c, r in zip(parts[:-1:2], results, strict=False)
            )
            return Term(f"(CASE {branches}ELSE {results[-1].text} END)", common_type(r.type for r in results))
        case "each":
            return _each(scope, value, parts)
        case "reduce":
            return _reduce(scope, value, parts)
        case "exists" | "matches":
            return subquery(scope, value, parts[0] if parts else None)
    raise StormChainError("DISTINCT belongs in an aggregate, such as count(DISTINCT e), or after WITH or RETURN.")


def item_type(items: Term) -> Type:
    if not isinstance(items.type, list) and items.type != "null":
        raise StormChainError(f"The query needs a list, but has {describe(items.type)}.")
    return items.type[0] if isinstance(items.type, list) else "null"


def subquery(scope: Scope, match: Match, result: Expression | None) -> Term:
    """The list of `result` for each match or, with no `result`, whether there is a match."""
    row = scope.runtime.new_name()
    rows, inner = walked(scope, match, plan(match, scope.variables), row)
    inner = inner if result is None else _inside_loop(inner)
    test = inner.test(*(c for element in elements(match) for c in conditions(element)), *match.conditions)
    if result is None:
        return Term(f"any({row} IN {rows} WHERE (CASE WHEN {test} THEN 1 ELSE 0 END) = 1)", "boolean", is_test=True)
    term = inner.value(result)
    return Term(f"[{row} IN {rows} WHERE {test} | {term.text}]", [term.type])


def walked(scope: Scope, match: Match, steps: list[Step], row: str) -> tuple[str, Scope]:
    """The list of a pattern's matches, and the scope in which its variables are the items of `row`."""
    runtime = scope.runtime
    types = variable_types(match)
    known = [variable for variable in types if variable in scope.variables]
    new = [variable for variable in types if variable not in scope.variables]
    rows = runtime.call(
        lambda *ids: walk(runtime, steps, dict(zip(known, ids, strict=True)), new),
        *(scope.variables[variable].text for variable in known),
    )
    found = {variable: _item(runtime, Term(row, "row"), index, types[variable]) for index, variable in enumerate(new)}
    return rows, with_paths(scope.adding(found), match)


def with_paths(scope: Scope, match: Match) -> Scope:
    def path(chain: tuple[Element, ...]) -> Term:
        legs = (scope.variables[element.variable] for element in (chain[0], *chain[1::2]))
        return in_python(scope.runtime, partial(path_ids, scope.runtime), "path", *legs)

    return scope.adding({name: path(chain) for name, chain in match.patterns if name})


def elements(match: Match) -> Iterator[Element]:
    return (element for pattern in match.patterns for element in pattern.elements)


def variable_types(match: Match) -> dict[str, Type]:
    return {
        element.variable: ["relationship"] if element.hops else _ELEMENTS[index % 2]
        for pattern in match.patterns
        for index, element in enumerate(pattern.elements)
    }


def conditions(element: Element) -> Iterator[Expression]:
    """What a pattern asks of an element besides its labels or type."""
    itself = Expression("variable", element.variable)
    one = Expression("variable", UNNAMED) if element.hops else itself
    for name, wanted in element.properties:
        test = operation("=", Expression("property", name, (one,)), wanted)
        yield Expression("each", ("all", UNNAMED), (itself, test, one)) if element.hops else test
    yield from element.conditions


def _property(runtime: Runtime, owner: Term, name: str) -> Term:
    if isinstance(owner.type, dict):
        if name not in owner.type:
            return constant(runtime, None)
        return _item(runtime, owner, list(owner.type).index(name), owner.type[name])
    if owner.type not in _ELEMENTS:
        return owner if owner.type == "null" else apply(runtime, f".{name}", owner)
    if name not in runtime.property_types:
        if name == POINT:
            raise unsupported(f"the property {POINT}", "Write point({longitude: p.lon, latitude: p.lat})")
        return constant(runtime, None)
    if owner.variable and SAFE_NAME.fullmatch(name):
        return Term(f"{owner.variable}.`{name}`", runtime.property_types[name])
    return in_python(
        runtime, lambda id_: runtime.properties(owner.type, id_).get(name), runtime.property_types[name], owner
    )


def _of_element(runtime: Runtime, name: str, term: Term, label: str | None = None) -> Term:
    match name, term.type:
        case "labels", "node" if label is not None:
            return in_python(runtime, lambda id_: label in runtime.node(id_).names[1:], "boolean", term)
        case "labels", "node":
            return in_python(runtime, lambda id_: sorted(runtime.node(id_).names[1:]), ["string"], term)
        case "type", "relationship":
            return in_python(runtime, lambda id_: runtime.edge(id_).names[1], "string", term)
        case "startnode" | "endnode", "relationship":
            return in_python(runtime, lambda id_: runtime.ends(id_)[name == "endnode"], "node", term)
        case "keys", "node" | "relationship":
            return in_python(runtime, lambda id_: sorted(runtime.properties(term.type, id_)), ["string"], term)
        case "keys", dict(keys):
            return in_python(runtime, lambda _: list(keys), ["string"], term)
        case "properties", "node" | "relationship":
            return Term(term.text, f"{term.type}'s properties")
    return apply(runtime, name, term)


def _call(scope: Scope, name: str, arguments: tuple[Expression, ...]) -> Term:
    if name in AGGREGATES:
        raise StormChainError(f"{name}() aggregates rows, so it belongs among the items of a WITH or a RETURN.")
    runtime = scope.runtime
    terms = [scope.value(argument) for argument in arguments]
    match name, [term.type for term in terms]:
        case "coalesce", [_, *_] as types:
            return Term(f"coalesce({', '.join(term.text for term in terms)}, null)", common_type(types))
        case "point", [dict(keys)] if list(keys) == ["latitude", "longitude"]:
            return in_python(runtime, lambda place: None if None in place else place, "point", *terms)
        case "localdatetime", [dict(keys)]:
            return in_python(runtime, lambda values: _composed(dict(zip(keys, values, strict=True))), "time", *terms)
        case "duration", [dict(keys)] if period_seconds(dict.fromkeys(keys, 0)) is not None:
            return in_python(
                runtime, lambda values: period_seconds(dict(zip(keys, values, strict=True))), "period", *terms
            )
        case "duration", ["string"] if found := _PERIOD.fullmatch(str(arguments[0].value)):
            seconds = period_seconds({unit: int(amount) for unit, amount in found.groupdict("0").items()})
            return constant(runtime, seconds)._replace(type="period")
        case _, [_]:
            return _of_element(runtime, name, terms[0])
    return apply(runtime, name, *terms)


def _composed(fields: dict[str, Any]) -> datetime:
    return datetime.min.replace(**fields)


def _each(scope: Scope, value: tuple[str, str], parts: tuple[Expression, ...]) -> Term:
    quantifier, variable = value
    items, name = scope.value(parts[0]), scope.runtime.new_name()
    inner = (scope if quantifier else _inside_loop(scope)).adding({variable: Term(name, item_type(items))})
    loop = f"{name} IN {items.text} WHERE {inner.test(parts[1])}"
    if quantifier:
        term = Term(f"{quantifier}({loop})", "boolean")
    else:
        result = inner.value(parts[2])
        term = Term(f"[{loop} | {result.text}]", [result.type])
    return _unless_null(scope.runtime, items, term)


def _reduce(scope: Scope, value: tuple[str, str], parts: tuple[Expression, ...]) -> Term:
    start, items = scope.value(parts[0]), scope.value(parts[1])
    total, name = scope.runtime.new_name(), scope.runtime.new_name()
    inner = _inside_loop(scope).adding({value[0]: Term(total, start.type), value[1]: Term(name, item_type(items))})
    kind = common_type([start.type, inner.value(parts[2]).type])
    step = inner.adding({value[0]: Term(total, kind)}).value(parts[2])
    return _unless_null(
        scope.runtime, items, Term(f"reduce({total} = {start.text}, {name} IN {items.text} | {step.text})", kind)
    )


def _inside_loop(scope: Scope) -> Scope:
    if scope.in_loop:  # graphqlite would take the outer variable for the inner one
        raise unsupported(
            "a comprehension, reduce() or COUNT { } inside another, or in an OPTIONAL MATCH",
            "Move it to a later WITH, or UNWIND the outer list",
        )
    return scope._replace(in_loop=True)


def _unless_null(runtime: Runtime, items: Term, term: Term) -> Term:
    return in_python(runtime, lambda _, result: result, term.type, items, term)


def _listed(runtime: Runtime, items: list[Term]) -> str:
    return runtime.call(lambda *values: values, *(item.text for item in items))


def _item(runtime: Runtime, items: Term, index: int, kind: Type) -> Term:
    return in_python(runtime, lambda values: values[index], kind, items)
