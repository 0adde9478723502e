"""Read the rows of Excel and OpenDocument workbooks."""

import io
import re
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from extraction.reading import limits
from extraction.reading.columns import Columns, no_text_column
from extraction.reading.tables import Line, NumberedRows, Table, find_header
from ontology.errors import StormChainError

_LAST_CELL = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


def workbook_sheets(data: bytes, columns: Columns, source: str) -> dict[str | None, NumberedRows]:
    """The rows of each sheet that has a text column. The only such sheet needs no name."""
    try:
        limits.check_unpacked_size(data, source, limits.FILE_BYTES)
        _check_extent(data, source)
        sheets = _sheets(CalamineWorkbook.from_filelike(io.BytesIO(data)))
    except (CalamineError, *limits.ARCHIVE_ERRORS) as error:
        raise StormChainError(
            f"{source}: not a readable workbook. Open it in Excel and save it again as .xlsx, with no password."
        ) from error
    headers = {name: find_header(lines, columns) for name, lines in sheets.items()}
    with_text = [name for name, (_, names) in headers.items() if "text" in columns.find(names)]
    if not with_text:
        raise StormChainError(f"{source}: {no_text_column(name for _, names in headers.values() for name in names)}")
    tables = {name: Table(headers[name], columns, f"{source}, sheet {name!r}") for name in with_text}
    return {name if len(tables) > 1 else None: table.rows(sheets[name]) for name, table in tables.items()}


def _sheets(workbook: CalamineWorkbook) -> dict[str, list[Line]]:
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    return {sheet.name: list(enumerate(sheet.to_python(skip_empty_area=False), 1)) for sheet in sheets}


def _check_extent(data: bytes, source: str) -> None:
    """A sheet is read as one rectangle, so a stray cell in its far corner would take all the memory."""
    if not is_zipfile(io.BytesIO(data)):
        return
    with ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                last = _LAST_CELL.search(part.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > limits.SHEET_CELLS:
                raise StormChainError(
                    f"{source}: {limits.over('a sheet', limits.SHEET_CELLS, 'cells')} "
                    f"It runs to {last[1].decode()}{last[2].decode()}: delete the rows and columns beyond the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))
