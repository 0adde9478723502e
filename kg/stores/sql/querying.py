"""Answers a query: its clauses become a chain of SELECTs, each reading the one before."""

from collections.abc import Mapping

import apsw
import msgspec

from kg.stores.cypher.cursor import Cursor
from kg.stores.cypher.parameters import used_parameters
from kg.stores.cypher.parsing import parse
from kg.stores.cypher.safety import read_only_tokens
from kg.stores.cypher.tree import Clause, Match, Projection, Unwind, unsupported
from kg.stores.rows import Rows
from kg.stores.sql.expressions import Scope, gathered
from kg.stores.sql.projecting import project
from kg.stores.sql.runtime import Runtime
from kg.stores.sql.select import Select
from kg.stores.sql.terms import Term, item_of, item_type, listing
from kg.stores.tables.reading import Snapshot
from ontology.errors import StormChainError

_LONGEST_VALUE = 200_000_000  # bytes, since a list is held in memory


def answer(snapshot: Snapshot, cypher: str, parameters: Mapping[str, object] | None, timeout: float) -> Rows:
    tokens = read_only_tokens(cypher)
    runtime = Runtime(snapshot, timeout)
    snapshot.db.limit(apsw.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    try:
        parts, distinct = parse(Cursor(cypher, tokens, used_parameters(tokens, parameters)))
        queries = [_translate(runtime, clauses) for clauses in parts]
        columns = list(queries[0][1])
        if any(set(terms) != set(columns) for _, terms in queries):
            raise StormChainError("The parts of a UNION must return the same columns. Name them with AS.")
        if not columns:
            raise StormChainError("The query has no variable for * to return. Name one.")
        rows = [
            dict(zip(columns, row, strict=True))
            for select, terms in queries
            for row in runtime.run(select.of(terms[c].text for c in columns), [terms[c].type for c in columns])
        ]
    except RecursionError:
        raise unsupported("so deeply nested a query", "Split it with WITH") from None
    except apsw.TooBigError:
        raise StormChainError(
            "A list or a pattern's matches grew too large. Give its relationships types and an upper length."
        ) from None
    except (apsw.SQLError, OverflowError, msgspec.DecodeError) as error:
        raise unsupported(f"this query ({' '.join(str(error).split())})", "Split it into simpler clauses") from None
    return Rows(columns, list({repr(row): row for row in rows}.values()) if distinct else rows)


def _translate(runtime: Runtime, clauses: list[Clause]) -> tuple[Select, Mapping[str, Term]]:
    select, scope = Select(), Scope(runtime, {}, {})
    for clause in clauses:
        match clause:
            case Match():
                select, found = _optional(select, scope, clause) if clause.optional else scope.matching(select, clause)
                scope = scope.adding(found)
            case Unwind():
                items, row = scope.value(clause.items), runtime.new_name()
                select = select.joining(f"json_each({items.text}) AS {row}")
                scope = scope.adding({clause.variable: Term(f"{row}.value", item_type(items))})
            case Projection():
                select, scope = project(select, scope, clause)
    return select, scope.variables


def _optional(select: Select, scope: Scope, match: Match) -> tuple[Select, dict[str, Term]]:
    """Lists the matches of each row, and joins the row to them if it has any."""
    matches, found = scope.matching(Select(), match)
    row = scope.runtime.new_name()
    rows = gathered(matches, listing(found.values(), {name: term.type for name, term in found.items()}))
    variables = {name: item_of(f"{row}.value", index, term.type) for index, (name, term) in enumerate(found.items())}
    return select.joining_if_any(f"json_each({rows.text}) AS {row}"), variables
