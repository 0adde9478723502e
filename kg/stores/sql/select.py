"""One SELECT, as clauses add to it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from kg.stores.sql.runtime import Runtime
from kg.stores.sql.terms import Term

# With an OFFSET, SQLite keeps a table's order and works out each column once, rather than merge it into its reader.
UNPAGED = "LIMIT -1 OFFSET 0"


class Select(NamedTuple):
    """SQLite keeps the order of a CROSS JOIN, and tests each condition as soon as it can."""

    joins: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()

    def joining(self, table: str, *conditions: str) -> "Select":
        joined = f"CROSS JOIN {table}" if self.joins else table
        return Select((*self.joins, joined), (*self.conditions, *conditions))

    def joining_if_any(self, table: str) -> "Select":
        return self._replace(joins=(*(self.joins or ["(SELECT 1)"]), f"LEFT JOIN {table}"))

    def where(self, *conditions: str) -> "Select":
        return self._replace(conditions=(*self.conditions, *conditions))

    def of(self, columns: Iterable[str]) -> str:
        tables = f" FROM {' '.join(self.joins)}" if self.joins else ""
        return f"SELECT {', '.join(columns) or 1}{tables} WHERE {' AND '.join(self.conditions) or 1}"

    def close(
        self, runtime: Runtime, terms: Mapping[str, Term], ending: str = UNPAGED, *, distinct: bool = False
    ) -> tuple["Select", dict[str, Term]]:
        """Makes a table of these terms, and starts the next SELECT from it."""
        select = self.of(f"{term.text} AS c{index}" for index, term in enumerate(terms.values()))
        table = runtime.define(f"{select.replace('SELECT', 'SELECT DISTINCT', 1) if distinct else select} {ending}")
        columns = {key: Term(f"{table}.c{index}", term.type) for index, (key, term) in enumerate(terms.items())}
        return Select((table,)), columns
