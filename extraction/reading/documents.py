"""Turn a row of named values into a document."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from numbers import Rational, Real

from extraction.reading.columns import find_columns, no_text_column
from extraction.reading.timestamps import read_timestamp
from extraction.records import Document
from ontology.errors import StormChainError

MAX_TEXT_LENGTH = 200_000

# What collectors and spreadsheets write for no value. A text is never taken for one of these.
_PLACEHOLDERS = {"", "无", "未知", "-", "--", "nan", "nat", "na", "n/a", "#n/a", "null", "none", "\\n"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")  # how pandas saves a column of ids that has a gap
_CLOCK_ALONE = re.compile(r"\d\d?:\d\d(:\d\d)?")


def documents_from_rows(rows: Iterable[Mapping[str, object]], source: str) -> Iterator[Document]:
    """A document for each row that is not blank. Rows count from 1, and `source` stands for the file's name."""
    return documents_from_numbered_rows(enumerate(rows, 1), source, file=source)


def documents_from_numbered_rows(rows: Iterable[tuple[int, object]], source: str, *, file: str) -> Iterator[Document]:
    """`source` is what an error calls the rows' origin: a path, perhaps with a sheet."""
    for number, row in rows:
        where = f"{source}, row {number}"
        if not isinstance(row, Mapping):
            raise StormChainError(f'{where}: not a record with named fields. Write it as {{"text": "..."}}.')
        values = dict(_flatten(row))
        if not all(map(is_blank, values.values())):
            yield _document(values, where, file, number)


def is_blank(value: object) -> bool:
    return not _as_text(value).strip()


def _flatten(row: Mapping[object, object]) -> Iterator[tuple[str, object]]:
    for name, value in row.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}.{key}", inner) for key, inner in value.items())
        else:
            yield str(name), value


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Real) and not isinstance(value, Rational) and float(value).is_integer():
        return str(int(float(value)))
    # The missing values of numpy and pandas are known by how they print, which needs neither library.
    return "" if (text := str(value)) in ("None", "nan", "NaT", "<NA>") else text


def _document(values: Mapping[str, object], where: str, file: str, number: int) -> Document:
    columns = find_columns(tuple(values))
    if "text" not in columns:
        raise no_text_column(where, values)
    cells = {field: _join([_cell(values[name], name, where) for name in names]) for field, names in columns.items()}
    text = cells.pop("text")
    if len(text) > MAX_TEXT_LENGTH:
        raise StormChainError(
            f"{where}: the text has {len(text):,} characters, over the limit of {MAX_TEXT_LENGTH:,}. "
            "Split it into several rows."
        )
    given = {field: cell.strip() for field, cell in cells.items() if cell.strip().lower() not in _PLACEHOLDERS}
    time = _posting_time(given.get("time"), given.get("day"), where)
    identifier = (
        _WHOLE_NUMBER.sub(r"\1", given.get("id", "")) or hashlib.sha256(f"{time}\n{text}".encode()).hexdigest()[:16]
    )
    return Document(
        identifier,
        time,
        text,
        given.get("author"),
        given.get("url"),
        file,
        number,
        parent_text=given.get("parent_text"),
    )


def _cell(value: object, name: str, where: str) -> str:
    if isinstance(value, list | tuple | bytes):
        raise StormChainError(f"{where}: {name!r} is of type {type(value).__name__}. Make it one string.")
    text = _as_text(value)
    if half := _SURROGATE.search(text):
        raise StormChainError(
            f"{where}: {name!r} holds half a character (\\u{ord(half[0]):x}), often an emoji cut in two. Delete it."
        )
    return text


def _join(parts: list[str]) -> str:
    """A title and its extract, a line each. An extract often starts with the title, which is then said once."""
    *titles, body = parts
    return "\n".join(filter(None, [*(title for title in titles if not body.startswith(title)), body]))


def _posting_time(cell: str | None, day: str | None, where: str) -> datetime | None:
    if cell is None:
        return None
    try:
        if day and _CLOCK_ALONE.fullmatch(cell):
            cell = f"{read_timestamp(day).date()} {cell}"
        return read_timestamp(cell)
    except ValueError as error:
        raise StormChainError(
            f"{where}: cannot read the time {cell[:40]!r}: {error}. Write it as 2018-09-16 17:00, or leave it empty."
        ) from error
