"""Translates a query into a chain of plain clauses, each of a form that graphqlite gets right."""

from collections.abc import Mapping

from kg.stores.cypher.tree import Clause, Match, Projection, Unwind
from kg.stores.graphqlite.carrying import unwind
from kg.stores.graphqlite.expressions import (
    Scope,
    item_type,
)
from kg.stores.graphqlite.matching import add_match, add_optional_match
from kg.stores.graphqlite.projecting import add_projection
from kg.stores.graphqlite.runtime import Runtime
from kg.stores.graphqlite.terms import Term


def translate_clauses(runtime: Runtime, clauses: list[Clause]) -> tuple[str, Mapping[str, Term]]:
    """graphqlite's Cypher up to the RETURN, and the columns for it to return."""
    lines: list[str] = []
    scope = Scope(runtime, {}, {})
    for clause in clauses:
        match clause:
            case Match() if clause.optional:
                scope = add_optional_match(lines, scope, clause)
            case Match():
                scope = add_match(lines, scope, clause)
            case Unwind():
                items, name = scope.value(clause.items), runtime.new_name()
                scope = unwind(lines, scope, items.text, name).adding({clause.variable: Term(name, item_type(items))})
            case Projection():
                scope = add_projection(lines, scope, clause)
    return "\n".join(lines), scope.variables
