"""Translates a query's clauses into a chain of plain steps, each of a form that graphqlite gets right."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from kg.stores.cypher.tree import UNNAMED, Clause, Element, Expression, Match, Projection, Unwind, unsupported
from kg.stores.graphqlite.expressions import (
    AGGREGATES,
    SAFE_NAME,
    Scope,
    conditions,
    elements,
    item_type,
    variable_types,
    walked,
    with_paths,
)
from kg.stores.graphqlite.runtime import Runtime
from kg.stores.graphqlite.terms import Term, apply, as_test
from kg.stores.graphqlite.values import Type, describe
from kg.stores.graphqlite.walking import Step, plan
from ontology.errors import StormChainError

_NO_LIMIT = 2**31 - 1
_ORDERED = ("string", "number", "time", "date", "boolean", "null")


def translate_clauses(runtime: Runtime, clauses: list[Clause]) -> tuple[str, Mapping[str, Term]]:
    """graphqlite's Cypher up to the RETURN, and the columns for it to return."""
    lines: list[str] = []
    scope = Scope(runtime, {}, {})
    for clause in clauses:
        match clause:
            case Match() if clause.optional:
                scope = _optional_match(lines, scope, clause)
            case Match():
                scope = _match(lines, scope, clause)
            case Unwind():
                items, name = scope.value(clause.items), runtime.new_name()
                scope = _unwind(lines, scope, items.text, name).adding({clause.variable: Term(name, item_type(items))})
            case Projection():
                scope = _project(lines, scope, clause)
    return "\n".join(lines), scope.variables


def _with(lines: list[str], runtime: Runtime, terms: Mapping[str, Term], head: str = "WITH") -> dict[str, Term]:
    """Gives each term a new variable. graphqlite's matched nodes and relationships stay such."""
    names = {key: runtime.new_name() for key in terms}
    items = [f"{term.variable or term.text} AS {names[key]}" for key, term in terms.items()]
    lines.append(f"{head} {', '.join(items) or f'1 AS {runtime.new_name()}'}")
    return {key: _matched(names[key], t.type) if t.variable else Term(names[key], t.type) for key, t in terms.items()}


def _as_variables(lines: list[str], runtime: Runtime, terms: Mapping[str, Term]) -> dict[str, Term]:
    """Ends on a WITH of bare variables. graphqlite crashes if a WITH's WHERE or ORDER BY comes to over 4 kB of SQL."""
    return _with(lines, runtime, _with(lines, runtime, terms))


def _matched(variable: str, kind: Type) -> Term:
    return Term(f"id({variable})", kind, variable)


def _unwind(lines: list[str], scope: Scope, items: str, name: str) -> Scope:
    carried = _with(lines, scope.runtime, {**scope.variables, UNNAMED: Term(items, "list")})
    lines.append(f"UNWIND {carried.pop(UNNAMED).text} AS {name}")
    return scope._replace(variables=carried)


def _filter(lines: list[str], scope: Scope, tests: list[Expression]) -> Scope:
    """Keeps the rows that pass, and the variables that the user has named."""
    terms = {name: term for name, term in scope.variables.items() if not name.startswith(UNNAMED)}
    if not tests:
        return scope._replace(variables=_with(lines, scope.runtime, terms))
    terms[UNNAMED] = Term(f"CASE WHEN {scope.test(*tests)} THEN 1 ELSE 0 END", "number")
    terms = _as_variables(lines, scope.runtime, terms)
    lines.append(f"WHERE {terms.pop(UNNAMED).text} = 1")
    return scope._replace(variables=terms)


def _match(lines: list[str], scope: Scope, match: Match) -> Scope:
    """graphqlite joins in the order written, so it is given one hop at a time, outwards from what is known."""
    steps = plan(match, scope.variables)
    tests = [*(test for element in elements(match) for test in conditions(element)), *match.conditions]
    names = (name for element in elements(match) for name in element.names)
    if any(element.hops for element in elements(match)) or not all(map(SAFE_NAME.fullmatch, names)):
        if all(map(SAFE_NAME.fullmatch, steps[0].node.names)):
            scope = _hop(lines, scope, steps[0])
        row = scope.runtime.new_name()
        scope = _unwind(lines, scope, walked(scope, match, steps, row)[0], row)
        return _filter(lines, walked(scope, match, steps, row)[1], tests)
    for step in steps:
        scope = _hop(lines, scope, step)
    relationships = [step.relationship for step in steps if step.relationship]
    for a, b in combinations(relationships, 2):
        if not a.names or not b.names or set(a.names) & set(b.names):
            tests.append(Expression("operator", "<>", (_variable(a), _variable(b))))
    scope = with_paths(scope, match)
    lines[-1] += f" AND {scope.test(*tests)}"  # here, graphqlite can use the indexes on properties
    return _filter(lines, scope, [])


def _hop(lines: list[str], scope: Scope, step: Step) -> Scope:
    """Matches one step. An element that is already known is matched anew, and tied to the known one by its id."""
    found = {step.node.variable: _matched(scope.runtime.new_name(), "node")}
    pattern = f"({found[step.node.variable].variable}{''.join(f':`{label}`' for label in step.node.names)})"
    if step.relationship and step.origin:
        edge = found[step.relationship.variable] = _matched(scope.runtime.new_name(), "relationship")
        types = ":" * bool(step.relationship.names) + "|".join(f"`{name}`" for name in step.relationship.names)
        left, right = "<" * (step.direction == "<"), ">" * (step.direction == ">")
        pattern = f"({scope.variables[step.origin].variable}){left}-[{edge.variable}{types}]-{right}{pattern}"
    ties = [
        apply(scope.runtime, "=", term, scope.variables[key]) for key, term in found.items() if key in scope.variables
    ]
    lines.append(f"MATCH {pattern} WHERE {' AND '.join(map(as_test, ties)) or 'true'}")
    return scope.adding(found)


def _optional_match(lines: list[str], scope: Scope, match: Match) -> Scope:
    """Lists the matches of each row, or one null if it has none, and unwinds the list."""
    new = tuple(name for name in variable_types(match) if name not in scope.variables)
    found = Expression("matches", match, (Expression("map", new, tuple(Expression("variable", v) for v in new)),))
    rows, row = apply(scope.runtime, "_or_null", scope.value(found)), scope.runtime.new_name()
    scope = _unwind(lines, scope, rows.text, row)
    inner = scope.adding({UNNAMED: Term(row, item_type(rows))})
    parts = {name: inner.value(Expression("property", name, (Expression("variable", UNNAMED),))) for name in new}
    return _filter(lines, with_paths(scope.adding(parts), match), [])


def _project(lines: list[str], scope: Scope, projection: Projection) -> Scope:
    everything = [(name, Expression("variable", name)) for name in sorted(scope.variables) if projection.everything]
    items = dict([*everything, *projection.items])
    if len(dict(projection.items)) < len(projection.items):
        raise StormChainError("Two columns have the same name. Rename one with AS.")
    if any(_aggregates(item) for item in items.values()):
        scope = _aggregate(lines, scope, [*items.values(), *(key for key, _ in projection.order)], len(items))
    columns = {name: scope.value(item) for name, item in items.items()}
    if projection.distinct:
        columns = _with(lines, scope.runtime, columns, "WITH DISTINCT")
        scope = Scope(scope.runtime, {}, {repr(items[name]): term for name, term in columns.items()})
    # An alias hides whatever had its name before.
    hidden = [
        repr(Expression("variable", name)) for name, item in items.items() if item != Expression("variable", name)
    ]
    computed = {text: term for text, term in scope.computed.items() if text not in hidden}
    scope = scope.adding(columns)._replace(computed=computed)

    keys = {f"{UNNAMED}{index}": _sort_key(scope, key) for index, (key, _) in enumerate(projection.order)}
    tests = {UNNAMED: scope.value(test) for test in projection.conditions}
    terms = _as_variables(lines, scope.runtime, columns | keys | tests)
    order = [terms[key].text + " DESC" * down for key, (_, down) in zip(keys, projection.order, strict=True)]
    if order or projection.skip or projection.limit:
        # Without a LIMIT, SQLite feels free to drop the order before a collect().
        paging = f"SKIP {_count(projection.skip, 0)} LIMIT {_count(projection.limit, _NO_LIMIT)}"
        lines.append(f"ORDER BY {', '.join(order)} {paging}" if order else paging)
    scope = Scope(scope.runtime, {name: terms[name] for name in columns | tests}, {})
    return _filter(lines, scope, [Expression("variable", UNNAMED)]) if tests else scope


def _aggregate(lines: list[str], scope: Scope, expressions: list[Expression], items: int) -> Scope:
    """Groups the rows in a WITH of its own. Of the expressions, the first `items` are the projection's items."""
    keys = [item for item in expressions[:items] if not _aggregates(item)]
    calls = {repr(call): call for expression in expressions for call in _aggregates(expression)}
    terms = {repr(key): scope.value(key) for key in keys} | {text: _aggregated(scope, c) for text, c in calls.items()}
    computed = _with(lines, scope.runtime, terms)
    variables = {key.value: computed[repr(key)] for key in keys if key.kind == "variable"}
    scope = Scope(scope.runtime, variables, computed)
    finished = {text: _finished(scope, call, computed[text]) for text, call in calls.items()}
    return scope._replace(computed=computed | finished)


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


def _variable(element: Element) -> Expression:
    return Expression("variable", element.variable)
