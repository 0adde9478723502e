"""Read the rows of text between commas, tabs or semicolons."""

import csv
import io
import re
from collections.abc import Iterator

from extraction.reading import limits
from extraction.reading.columns import Columns
from extraction.reading.limits import BadRowError
from extraction.reading.tables import Header, Line, NumberedRows, find_header, merit, rows_under
from ontology.errors import StormChainError

_DELIMITERS = ",\t;|"
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)?")
_OPENING = 50_000
_MOST_PASSES = 10
_BROKEN_QUOTE = (
    "a cell opens with a quote that does not close at its end. "
    'Put quotes round the whole cell, and write "" for each quote inside it.'
)


def delimited_rows(text: str, columns: Columns, source: str, *, usual: str) -> NumberedRows:
    """Rows by the line they start on. The `usual` delimiter is taken unless another gives a better header."""
    delimiter, header = _best_header(text, columns, usual)
    _, names = header
    # Under a header typed as "id, time, text", the spaces belong to the delimiter and not to the texts.
    spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    return rows_under(header, _lines(text, source, delimiter, spaced=spaced), columns, source)


def is_table(text: str, columns: Columns) -> bool:
    """An article can have a line that reads 正文 or 时间, but not as its first, nor beside another column's name."""
    _, (number, names) = _best_header(text, columns, "\t")
    found = columns.find(names)
    return len({known[0] for known in found.values()}) > 1 or (number == 1 and bool(found))


def _best_header(text: str, columns: Columns, usual: str) -> tuple[str, Header]:
    # Only an opening is probed, and leniently: a wrong delimiter makes sound quotes look broken.
    headers = {mark: find_header(_lenient_lines(text[:_OPENING], mark), columns) for mark in usual + _DELIMITERS}
    return max(headers.items(), key=lambda choice: merit(choice[1], columns))


def _lenient_lines(text: str, delimiter: str) -> Iterator[Line]:
    # Each line by itself, so that a stray quote in a title cannot hide the header.
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        yield number, next(csv.reader([line], delimiter=delimiter), [])


def _lines(text: str, source: str, delimiter: str, *, spaced: bool) -> Iterator[Line]:
    """A broken row costs one line: reading starts again at the next, which its open quote may have swallowed."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS + 1))
    lines = _Lines(text)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=spaced)
    while lines.start_row():
        try:
            yield lines.first, next(reader)
        except (csv.Error, BadRowError) as error:
            yield lines.first, error if isinstance(error, BadRowError) else BadRowError(_BROKEN_QUOTE)
            if lines.characters_read > _MOST_PASSES * (len(text) + _OPENING):
                raise StormChainError(f"{source}, row {lines.first} and many more: {_BROKEN_QUOTE}") from error
            lines.back_to_second_line()


class _Lines:
    """The lines of a text, which can go back inside the row being read."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = self._row_start = self._number = 0
        self.first = self.characters_read = 0

    def start_row(self) -> bool:
        self._row_start, self.first = self._at, self._number + 1
        return self._at < len(self._text)

    def back_to_second_line(self) -> None:
        self._at, self._number = self._end_of_line(self._row_start), self.first

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self._at == len(self._text):
            raise StopIteration
        start, self._at = self._at, self._end_of_line(self._at)
        self._number += 1
        self.characters_read += self._at - start
        if self._at - self._row_start > limits.ROW_CHARACTERS:
            raise limits.row_too_long() if start == self._row_start else BadRowError(_BROKEN_QUOTE)
        return self._text[start : self._at]

    def _end_of_line(self, start: int) -> int:
        return next(_LINE.finditer(self._text, start)).end()
