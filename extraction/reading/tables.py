"""Find the header and the rows of delimited text and of workbooks."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from extraction.reading.columns import find_columns, no_text_column, plain_name
from extraction.reading.documents import is_blank
from ontology.errors import StormChainError

NumberedRows = Iterator[tuple[int, object]]
_Line = tuple[int, Sequence[object]]
_Header = tuple[int, tuple[str, ...]]
_HEADER_WITHIN = 30  # rows that are not blank


def delimited_rows(text: str, source: str, *, delimiters: str) -> NumberedRows:
    """Rows by the line they start on. The delimiter is the first of those that give the best header."""
    # Only an opening is probed, and leniently: a wrong delimiter makes sound quotes look broken.
    opening = text[:50_000]
    headers = {mark: _header(_lines(opening, source, mark, strict=False)) for mark in delimiters}
    delimiter = max(delimiters, key=lambda mark: _merit(headers[mark]))
    _, names = header = headers[delimiter]
    # Under a header typed as "id, time, text", the spaces belong to the delimiter and not to the texts.
    spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    return _rows_under(header, _lines(text, source, delimiter, strict=True, spaced=spaced), source)


def workbook_sheets(data: bytes, source: str) -> list[tuple[str, NumberedRows]]:
    """Each sheet that has a text column: what an error calls it, and its rows."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            f"{source}, sheet {sheet.name!r}": list(
                enumerate(
                    workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False), 1
                )
            )
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
    except CalamineError as error:
        raise StormChainError(
            f"{source}: not a readable workbook. Open it in Excel and save it again as .xlsx, with no password."
        ) from error
    headers = {name: _header(lines) for name, lines in sheets.items()}
    with_text = [name for name, (_, header) in headers.items() if "text" in find_columns(header)]
    if not with_text:
        raise no_text_column(source, (column for _, header in headers.values() for column in header))
    return [(name, _rows_under(headers[name], sheets[name], name)) for name in with_text]


def _lines(text: str, source: str, delimiter: str, *, strict: bool, spaced: bool = False) -> Iterator[_Line]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict, skipinitialspace=spaced)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise StormChainError(
            f"{source}, row {number}: a cell opens with a quote that does not close at its end. "
            'Put quotes round the whole cell, and write "" for each quote inside it.'
        ) from error


def _header(lines: Iterable[_Line]) -> _Header:
    """The early row that looks most like a header. What stands above it is a title."""
    filled = ((number, tuple(map(str, cells))) for number, cells in lines if not all(map(is_blank, cells)))
    return max(islice(filled, _HEADER_WITHIN), key=_merit, default=(0, ()))


def _merit(line: _Header) -> tuple[int, bool, bool]:
    _, names = line
    fields = find_columns(names)
    return len({columns[0] for columns in fields.values()}), "text" in fields, sum(map(bool, names)) > 1


def _rows_under(header: _Header, lines: Iterable[_Line], source: str) -> NumberedRows:
    start, names = header
    columns = find_columns(names)
    if names and "text" not in columns:
        raise no_text_column(f"{source}, row {start}", names)
    for name, *_ in columns.values():
        if names.count(name) > 1:
            raise StormChainError(f"{source}, row {start}: two columns are named {name!r}. Rename one of them.")
    for number, cells in lines:
        if number <= start or _repeats(names, cells):
            continue
        if not all(map(is_blank, cells[len(names) :])):
            raise StormChainError(
                f"{source}, row {number}: {len(cells)} cells under a header of {len(names)}. "
                "Put quotes round a text that holds the delimiter, or name the extra columns."
            )
        yield number, dict(zip_longest(names, cells[: len(names)]))


def _repeats(header: Sequence[str], cells: Sequence[object]) -> bool:
    """Collectors write the header again on every run."""
    return all(plain_name(name) == plain_name(str(cell)) for name, cell in zip_longest(header, cells, fillvalue=""))
