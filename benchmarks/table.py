"""The speed benchmark's one table: a row for each measure, a column for each input, and the targets."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple


class Target(NamedTuple):
    words: str
    least: float = 0
    under: float = float("inf")


class Table:
    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._cells: dict[str, dict[str, str]] = defaultdict(dict)
        self.faults: list[str] = []

    def put(self, row: str, column: str, cell: str) -> None:
        """Each cell also goes to standard error at once, since the whole run is long."""
        self._cells[row][column] = cell
        print(f"{column:>16}  {row:64}  {cell}", file=sys.stderr, flush=True)

    def judge(self, row: str, column: str, cell: str, value: float, target: Target | None) -> None:
        if target:
            self._cells[row]["Must reach"] = target.words
            if not target.least <= value < target.under:
                self.faults.append(f"{row}, {column}: {cell} misses {target.words}")
                cell += " (missed)"
        self.put(row, column, cell)

    def fail(self, row: str, column: str, reason: object) -> None:
        self.faults.append(f"{row}, {column}: {reason}")
        self.put(row, column, "failed")

    def __str__(self) -> str:
        columns = [*self._columns, "Must reach"]
        rows = [[row, *(cells.get(column, "") for column in columns)] for row, cells in self._cells.items()]
        lines = [f"| {' | '.join(row)} |" for row in (["", *columns], *rows)]
        return "\n".join([lines[0], "|---|" + "--:|" * len(columns), *lines[1:]])
