"""A table as CSV that Excel opens."""

import csv
from pathlib import Path

from kg.exports.tables import Table
from kg.graph import Value

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(table: Table, path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel assumes a local code page
        writer = csv.writer(file)
        writer.writerow(table.columns)
        writer.writerows([_cell(row.get(column)) for column in table.columns] for row in table.rows)


def _cell(value: Value | None) -> Value | None:
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return int(value) if isinstance(value, float) and value.is_integer() else value
