"""Translates WITH and RETURN: grouping, DISTINCT, order and paging."""

from kg.stores.cypher.tree import UNNAMED, Expression, Projection, unsupported
from kg.stores.graphqlite.carrying import carry, carry_as_variables, keep_passing
from kg.stores.graphqlite.expressions import (
    AGGREGATES,
    Scope,
)
from kg.stores.graphqlite.terms import Term, apply
from kg.stores.graphqlite.values import describe
from ontology.errors import StormChainError

_NO_LIMIT = 2**31 - 1
_ORDERED = ("string", "number", "time", "date", "boolean", "null")


def add_projection(lines: list[str], scope: Scope, projection: Projection) -> Scope:
    everything = [(name, Expression("variable", name)) for name in sorted(scope.variables) if projection.everything]
    items = dict([*everything, *projection.items])
    if len(dict(projection.items)) < len(projection.items):
        raise StormChainError("Two columns have the same name. Rename one with AS.")
    if any(_aggregates(item) for item in items.values()):
        scope = _aggregate(lines, scope, [*items.values(), *(key for key, _ in projection.order)], len(items))
    columns = {name: scope.value(item) for name, item in items.items()}
    if projection.distinct:
        columns = carry(lines, scope.runtime, columns, "WITH DISTINCT")
        scope = Scope(scope.runtime, {}, {repr(items[name]): term for name, term in columns.items()})
    # An alias hides whatever had its name before.
    hidden = [
        repr(Expression("variable", name)) for name, item in items.items() if item != Expression("variable", name)
    ]
    computed = {text: term for text, term in scope.computed.items() if text not in hidden}
    scope = scope.adding(columns)._replace(computed=computed)

    keys = {f"{UNNAMED}{index}": _sort_key(scope, key) for index, (key, _) in enumerate(projection.order)}
    tests = {UNNAMED: scope.value(*projection.conditions)} if projection.conditions else {}
    terms = carry_as_variables(lines, scope.runtime, columns | keys | tests)
    order = [terms[key].text + " DESC" * down for key, (_, down) in zip(keys, projection.order, strict=True)]
    if order or projection.skip or projection.limit:
        # Without a LIMIT, SQLite feels free to drop the order before a collect().
        paging = f"SKIP {_count(projection.skip, 0)} LIMIT {_count(projection.limit, _NO_LIMIT)}"
        lines.append(f"ORDER BY {', '.join(order)} {paging}" if order else paging)
    scope = Scope(scope.runtime, {name: terms[name] for name in columns | tests}, {})
    return keep_passing(lines, scope, [Expression("variable", UNNAMED)]) if tests else scope


def _aggregate(lines: list[str], scope: Scope, expressions: list[Expression], items: int) -> Scope:
    """Groups the rows in a WITH of its own. Of the expressions, the first `items` are the projection's items."""
    keys = [item for item in expressions[:items] if not _aggregates(item)]
    calls = {repr(call): call for expression in expressions for call in _aggregates(expression)}
    terms = {repr(key): _grouping_key(scope.value(key)) for key in keys} | {
        text: _aggregated(scope, c) for text, c in calls.items()
    }
    computed = carry(lines, scope.runtime, terms)
    variables = {key.value: computed[repr(key)] for key in keys if key.kind == "variable"}
    scope = Scope(scope.runtime, variables, computed)
    finished = {text: _finished(scope, call, computed[text]) for text, call in calls.items()}
    return scope._replace(computed=computed | finished)


def _grouping_key(term: Term) -> Term:
    """SQL would take a bare number for the position of a column."""
    return term._replace(text=f"coalesce({term.text}, null)") if term.text.isdecimal() else term


def _aggregated(scope: Scope, call: Expression) -> Term:
    if not call.parts:
        return Term("count(*)", "number")
    distinct = call.parts[0].kind == "distinct"
    term = scope.value(call.parts[0].parts[0] if distinct else call.parts[0])
    if call.value in ("min", "max") and term.type == "string":
        term = apply(scope.runtime, "_sort_key", term)
    # Given a bare property, graphqlite's aggregates read it as a number.
    argument = f"coalesce({term.text}, null)"
    if call.value in ("count", "collect"):
        text = f"{call.value}({'DISTINCT ' * (distinct and call.value == 'count')}{argument})"
        return Term(text, "number" if call.value == "count" else [term.type])
    if term.type not in (_ORDERED if call.value in ("min", "max") else ("number", "null")):
        raise unsupported(
            f"{call.value}() of {describe(term.type)}", "Aggregate a number, such as a duration's .seconds"
        )
    if call.value in ("min", "max", "sum", "avg"):
        return Term(f"{call.value}({'DISTINCT ' * distinct}{argument})", term.type)
    return Term(f"collect({argument})", ["number"])


def _finished(scope: Scope, call: Expression, term: Term) -> Term:
    if call.value == "sum":
        return Term(f"coalesce({term.text}, 0)", "number")
    if term.type == "string":
        return apply(scope.runtime, "_from_sort_key", term)
    if isinstance(term.type, list) and call.parts[0].kind == "distinct":
        term = apply(scope.runtime, "_distinct", term)
    if isinstance(term.type, list) and call.value != "collect":
        return apply(scope.runtime, f"_{call.value}", term, *map(scope.value, call.parts[1:]))
    return term


def _aggregates(expression: Expression) -> list[Expression]:
    if expression.kind == "call" and expression.value in AGGREGATES:
        return [expression]
    return [call for part in expression.parts for call in _aggregates(part)]


def _sort_key(scope: Scope, key: Expression) -> Term:
    of_a_variable = key.kind == "property" and key.parts[0].kind == "variable"
    owner = scope.variables.get(key.parts[0].value) if of_a_variable else None
    if owner and isinstance(owner.type, dict) and key.value not in owner.type:
        raise StormChainError(f"ORDER BY finds no {key.value} in the map that is returned. Name the map with AS.")
    term = scope.value(key)
    if term.type == "string" or (isinstance(term.type, list) and term.type[0] in _ORDERED):
        return apply(scope.runtime, "_sort_key", term)
    if term.type not in (*_ORDERED, "any"):
        raise unsupported(
            f"ordering by {describe(term.type)}", "Order by text, a number or a time, such as a node's key"
        )
    return term


def _count(number: Expression | None, default: int) -> int:
    if number is None:
        return default
    if number.kind != "constant" or type(number.value) is not int or number.value < 0:
        raise unsupported("this SKIP or LIMIT", "Give a whole number, or a parameter that is one")
    return min(number.value, _NO_LIMIT)
