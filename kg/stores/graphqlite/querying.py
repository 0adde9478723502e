"""Answers a query from an open file."""

from collections.abc import Mapping
from typing import Any

import apsw
import graphqlite
import msgspec

from kg.stores.cypher.cursor import Cursor
from kg.stores.cypher.parameters import used_parameters
from kg.stores.cypher.parsing import parse
from kg.stores.cypher.safety import read_only_tokens
from kg.stores.cypher.tree import unsupported
from kg.stores.graphqlite.clauses import translate_clauses
from kg.stores.graphqlite.runtime import Runtime
from kg.stores.graphqlite.terms import Term
from kg.stores.rows import Rows
from ontology.errors import StormChainError


def answer(db: apsw.Connection, cypher: str, parameters: Mapping[str, object] | None, timeout: float) -> Rows:
    tokens = read_only_tokens(cypher)
    graphqlite.load(db)
    runtime = Runtime(db, timeout)
    try:
        parts, distinct = parse(Cursor(cypher, tokens, used_parameters(tokens, parameters)))
        queries = [translate_clauses(runtime, clauses) for clauses in parts]
    except RecursionError:
        raise unsupported("so deeply nested a query", "Split it with WITH") from None
    columns = list(queries[0][1])
    if any(set(types) != set(columns) for _, types in queries):
        raise StormChainError("The parts of a UNION must return the same columns. Name them with AS.")
    rows = [{name: row[name] for name in columns} for query in queries for row in _rows(db, runtime, *query)]
    return Rows(columns, list({repr(row): row for row in rows}.values()) if distinct else rows)


def _rows(db: apsw.Connection, runtime: Runtime, clauses: str, columns: Mapping[str, Term]) -> list[dict[str, Any]]:
    """graphqlite's own output would turn the text "12" into a number, so it only returns each row's place."""
    rows: list[tuple[Any, ...]] = []

    def keep(*values: Any) -> int:
        rows.append(values)
        return len(rows) - 1

    cypher = f"{clauses}\nRETURN {runtime.call(keep, *(term.text for term in columns.values()))} AS place"
    try:
        places = msgspec.json.decode(db.execute("SELECT cypher(?)", (cypher,)).get)
    except (apsw.SQLError, OverflowError) as error:
        raise unsupported(f"this query ({' '.join(str(error).split())})", "Split it into simpler clauses") from None
    return [
        {
            name: runtime.to_json(value, columns[name].type)
            for name, value in zip(columns, rows[at["place"]], strict=True)
        }
        for at in places
    ]
