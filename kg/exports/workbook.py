"""The tables as the sheets of one Excel workbook."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from kg.exports.tables import Row, Table
from kg.graph import Value

_MOST_ROWS = 1_048_575  # under the header
_MOST_UNITS = 32_767  # of UTF-16, in a cell
_FIRST_YEAR = 1900
_WIDEST, _ROWS_MEASURED = 70, 500


def write_workbook(tables: Mapping[str, Table], path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "tmpdir": path.parent, "default_date_format": "yyyy-mm-dd hh:mm"}
    try:
        with Workbook(path, options | {"use_zip64": True}) as book:
            bold = book.add_format({"bold": True})
            for name, (columns, rows) in tables.items():
                for part, start in enumerate(range(0, len(rows) or 1, _MOST_ROWS), 1):
                    sheet = book.add_worksheet(name if part == 1 else f"{name} {part}")
                    sheet.write_row(0, 0, columns, bold)
                    _fill(sheet, columns, rows[start : start + _MOST_ROWS])
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError behind it


def _fill(sheet: Any, columns: Sequence[str], rows: Sequence[Row]) -> None:
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # ids, which Excel would round to 15 digits
    measured = rows[:: len(rows) // _ROWS_MEASURED + 1]
    for x, column in enumerate(columns):
        widths = (cell_len(str(row.get(column) or "")) for row in measured)
        least = 17 if any(isinstance(row.get(column), datetime) for row in rows) else 0  # or Excel shows ####
        sheet.set_column(x, x, min(max(len(column) + 3, least, *widths) + 1, _WIDEST))
    for y, row in enumerate(rows, 1):
        for x, column in enumerate(columns):
            if (value := row.get(column)) is not None:
                _write(sheet, y, x, value)


def _write(sheet: Any, y: int, x: int, value: Value) -> None:
    if isinstance(value, datetime) and value.year < _FIRST_YEAR:
        value = str(value)
    if not isinstance(value, str):
        sheet.write(y, x, value)
    elif value.startswith("<r>") and value.endswith("</r>"):  # which xlsxwriter would copy in as markup
        sheet.write_string(y, x, _fitted(value + " "))
    else:
        sheet.write_string(y, x, _fitted(value))


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    return text if len(units) <= 2 * _MOST_UNITS else units[: 2 * _MOST_UNITS - 2].decode("utf-16-le", "ignore") + "…"
