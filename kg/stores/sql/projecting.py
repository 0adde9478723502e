"""Translates WITH and RETURN: grouping, DISTINCT, order and paging."""

from kg.stores.cypher.tree import AGGREGATES, UNNAMED, Expression, Projection, aggregates, unsupported
from kg.stores.sql.expressions import Scope
from kg.stores.sql.select import UNPAGED, Select
from kg.stores.sql.terms import Term, apply, as_item, as_test
from kg.stores.sql.values import describe
from ontology.errors import StormChainError

_ORDERED = ("string", "number", "time", "date", "boolean", "null")
_LONGEST = 2**63 - 1


def project(select: Select, scope: Scope, projection: Projection) -> tuple[Select, Scope]:
    runtime = scope.runtime
    named = sorted(name for name in scope.variables if projection.everything and not name.startswith(UNNAMED))
    items = dict([*((name, Expression("variable", name)) for name in named), *projection.items])
    if len(dict(projection.items)) < len(projection.items):
        raise StormChainError("Two columns have the same name. Rename one with AS.")
    if any(aggregates(item) for item in items.values()):
        select, scope = _group(select, scope, list(items.values()), [key for key, _ in projection.order])
    columns = {name: scope.value(item) for name, item in items.items()}
    if projection.distinct:
        select, columns = select.close(runtime, columns, distinct=True)
        scope = Scope(runtime, {}, {repr(items[name]): term for name, term in columns.items()})
    # An alias hides whatever had its name before.
    hidden = [
        repr(Expression("variable", name)) for name, item in items.items() if item != Expression("variable", name)
    ]
    computed = {text: term for text, term in scope.computed.items() if text not in hidden}
    scope = scope.adding(columns)._replace(computed=computed)

    order = ", ".join(
        f"{_sort_key(scope, key).text} {'DESC NULLS FIRST' if down else 'NULLS LAST'}" for key, down in projection.order
    )
    paging = f"LIMIT {_count(projection.limit, -1)} OFFSET {_count(projection.skip, 0)}"
    tests = {UNNAMED: Term(scope.test(*projection.conditions), "boolean")} if projection.conditions else {}
    select, terms = select.close(runtime, columns | tests, f"ORDER BY {order} {paging}" if order else paging)
    return select.where(as_test(terms.pop(UNNAMED))) if tests else select, Scope(runtime, terms, {})


def _group(select: Select, scope: Scope, items: list[Expression], order: list[Expression]) -> tuple[Select, Scope]:
    """The keys and the aggregates' arguments are worked out first, so that SQLite sorts nothing else."""
    runtime = scope.runtime
    keys = {repr(item): item for item in items if not aggregates(item)}
    calls = {repr(call): call for expression in (*items, *order) for call in aggregates(expression)}
    arguments = {text: _argument(call) for text, call in calls.items()}
    select, given = select.close(runtime, {text: scope.value(part) for text, part in (keys | arguments).items()})
    grouping = f"GROUP BY {', '.join(given[text].text for text in keys)} " if keys else ""
    aggregated = {text: _aggregated(call, given[text]) for text, call in calls.items()}
    select, computed = select.close(runtime, given | aggregated, grouping + UNPAGED)
    variables = {key.value: computed[text] for text, key in keys.items() if key.kind == "variable"}
    scope = Scope(runtime, variables, computed)
    finished = {
        text: apply(runtime, f"_{call.value}", computed[text], *map(scope.value, call.parts[1:]))
        for text, call in calls.items()
        if isinstance(computed[text].type, list) and call.value != "collect"
    }
    return select, scope._replace(computed=computed | finished)


def _argument(call: Expression) -> Expression:
    if len(call.parts) != (wanted := AGGREGATES[call.value]):
        raise StormChainError(f"{call.value}() takes {wanted} argument{'s' * (wanted > 1)}, not {len(call.parts)}.")
    return call.parts[0].parts[0] if call.parts[0].kind == "distinct" else call.parts[0]


def _aggregated(call: Expression, term: Term) -> Term:
    """One that SQLite lacks is left as the list of its values."""
    name, distinct = call.value, "DISTINCT " * any(part.kind == "distinct" for part in call.parts)
    if name == "count":
        return Term(f"count({distinct}{term.text})", "number")
    if name != "collect" and term.type not in (_ORDERED if name in ("min", "max") else ("number", "null")):
        raise unsupported(f"{name}() of {describe(term.type)}", "Aggregate a number, such as a duration's .seconds")
    if name == "sum":
        return Term(f"coalesce(sum({distinct}{term.text}), 0)", "number")
    if name in ("min", "max", "avg"):
        return Term(f"{name}({distinct}{term.text})", term.type)
    values = f"json_group_array({distinct}{as_item(term)}) FILTER (WHERE {term.text} IS NOT NULL)"
    return Term(values, [term.type if name == "collect" else "number"])


def _sort_key(scope: Scope, key: Expression) -> Term:
    of_a_variable = key.kind == "property" and key.parts[0].kind == "variable"
    owner = scope.variables.get(key.parts[0].value) if of_a_variable else None
    if owner and isinstance(owner.type, dict) and key.value not in owner.type:
        raise StormChainError(f"ORDER BY finds no {key.value} in the map that is returned. Name the map with AS.")
    term = scope.value(key)
    if term.type == "any" or (isinstance(term.type, list) and term.type[0] in _ORDERED):
        return apply(scope.runtime, "_sort_key", term)
    if term.type not in _ORDERED:
        raise unsupported(
            f"ordering by {describe(term.type)}", "Order by text, a number or a time, such as a node's key"
        )
    return term


def _count(number: Expression | None, default: int) -> int:
    if number is None:
        return default
    if number.kind != "constant" or type(number.value) is not int or number.value < 0:
        raise unsupported("this SKIP or LIMIT", "Give a whole number, or a parameter that is one")
    return min(number.value, _LONGEST)
