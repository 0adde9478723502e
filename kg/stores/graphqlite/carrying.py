"""Carries variables from one of graphqlite's clauses to the next. Each function adds its clauses to `lines`."""

from collections.abc import Mapping

from kg.stores.cypher.tree import UNNAMED, Expression
from kg.stores.graphqlite.expressions import (
    Scope,
)
from kg.stores.graphqlite.runtime import Runtime
from kg.stores.graphqlite.terms import Term
from kg.stores.graphqlite.values import Type


def carry(lines: list[str], runtime: Runtime, terms: Mapping[str, Term], head: str = "WITH") -> dict[str, Term]:
    """Gives each term a new variable. graphqlite's matched nodes and relationships stay such."""
    names = {key: runtime.new_name() for key in terms}
    items = [f"{term.variable or term.text} AS {names[key]}" for key, term in terms.items()]
    lines.append(f"{head} {', '.join(items) or f'1 AS {runtime.new_name()}'}")
    return {key: matched(names[key], t.type) if t.variable else Term(names[key], t.type) for key, t in terms.items()}


def carry_as_variables(lines: list[str], runtime: Runtime, terms: Mapping[str, Term]) -> dict[str, Term]:
    """Ends on a WITH of bare variables. graphqlite crashes if a WITH's WHERE or ORDER BY comes to over 4 kB of SQL."""
    return carry(lines, runtime, carry(lines, runtime, terms))


def matched(variable: str, kind: Type) -> Term:
    return Term(f"id({variable})", kind, variable)


def unwind(lines: list[str], scope: Scope, items: str, name: str) -> Scope:
    carried = carry(lines, scope.runtime, {**scope.variables, UNNAMED: Term(items, "list")})
    lines.append(f"UNWIND {carried.pop(UNNAMED).text} AS {name}")
    return scope._replace(variables=carried)


def keep_passing(lines: list[str], scope: Scope, tests: list[Expression]) -> Scope:
    """Keeps the rows that pass, and the variables that the user has named."""
    terms = {name: term for name, term in scope.variables.items() if not name.startswith(UNNAMED)}
    if not tests:
        return scope._replace(variables=carry(lines, scope.runtime, terms))
    terms[UNNAMED] = Term(f"CASE WHEN {scope.test(*tests)} THEN 1 ELSE 0 END", "number")
    terms = carry_as_variables(lines, scope.runtime, terms)
    lines.append(f"WHERE {terms.pop(UNNAMED).text} = 1")
    return scope._replace(variables=terms)
