"""Translates MATCH and OPTIONAL MATCH."""

from collections.abc import Collection
from itertools import combinations

from kg.stores.cypher.tree import UNNAMED, Element, Expression, Match
from kg.stores.graphqlite.carrying import keep_passing, matched, unwind
from kg.stores.graphqlite.expressions import (
    SAFE_NAME,
    Scope,
    conditions,
    elements,
    item_type,
    variable_types,
    walked,
    with_paths,
)
from kg.stores.graphqlite.terms import Term, apply, as_test
from kg.stores.graphqlite.walking import Step, conjuncts, plan


def add_match(lines: list[str], scope: Scope, match: Match) -> Scope:
    """graphqlite joins in the order written, so it is given one hop at a time, outwards from what is known."""
    steps = plan(match, scope.variables)
    tests = [*(test for element in elements(match) for test in conditions(element)), *conjuncts(match.conditions)]
    names = (name for element in elements(match) for name in element.names)
    if any(element.hops for element in elements(match)) or not all(map(SAFE_NAME.fullmatch, names)):
        if all(map(SAFE_NAME.fullmatch, steps[0].node.names)):
            scope = _hop(lines, scope, steps[0])
            lines[-1] += f" AND {scope.test(*(test for test in tests if _needs_only(test, scope.variables)))}"
        row = scope.runtime.new_name()
        scope = unwind(lines, scope, walked(scope, match, steps, row)[0], row)
        return keep_passing(lines, walked(scope, match, steps, row)[1], tests)
    for step in steps:
        scope = _hop(lines, scope, step)
    relationships = [step.relationship for step in steps if step.relationship]
    for a, b in combinations(relationships, 2):
        if not a.names or not b.names or set(a.names) & set(b.names):
            tests.append(Expression("operator", "<>", (_variable(a), _variable(b))))
    scope = with_paths(scope, match)
    lines[-1] += f" AND {scope.test(*tests)}"  # here, graphqlite can use the indexes on properties
    return keep_passing(lines, scope, [])


def add_optional_match(lines: list[str], scope: Scope, match: Match) -> Scope:
    """Lists the matches of each row, or one null if it has none, and unwinds the list."""
    new = tuple(name for name in variable_types(match) if name not in scope.variables)
    found = Expression("matches", match, (Expression("map", new, tuple(Expression("variable", v) for v in new)),))
    rows, row = apply(scope.runtime, "_or_null", scope.value(found)), scope.runtime.new_name()
    scope = unwind(lines, scope, rows.text, row)
    inner = scope.adding({UNNAMED: Term(row, item_type(rows))})
    parts = {name: inner.value(Expression("property", name, (Expression("variable", UNNAMED),))) for name in new}
    return keep_passing(lines, with_paths(scope.adding(parts), match), [])


def _hop(lines: list[str], scope: Scope, step: Step) -> Scope:
    """Matches one step. An element that is already known is matched anew, and tied to the known one by its id."""
    found = {step.node.variable: matched(scope.runtime.new_name(), "node")}
    pattern = f"({found[step.node.variable].variable}{''.join(f':`{label}`' for label in step.node.names)})"
    if step.relationship and step.origin:
        edge = found[step.relationship.variable] = matched(scope.runtime.new_name(), "relationship")
        types = ":" * bool(step.relationship.names) + "|".join(f"`{name}`" for name in step.relationship.names)
        left, right = "<" * (step.direction == "<"), ">" * (step.direction == ">")
        pattern = f"({scope.variables[step.origin].variable}){left}-[{edge.variable}{types}]-{right}{pattern}"
    ties = [
        apply(scope.runtime, "=", term, scope.variables[key]) for key, term in found.items() if key in scope.variables
    ]
    lines.append(f"MATCH {pattern} WHERE {' AND '.join(map(as_test, ties)) or 'true'}")
    return scope.adding(found)


def _needs_only(test: Expression, variables: Collection[str]) -> bool:
    if test.kind == "variable":
        return test.value in variables
    return test.kind not in ("exists", "matches") and all(_needs_only(part, variables) for part in test.parts)


def _variable(element: Element) -> Expression:
    return Expression("variable", element.variable)
