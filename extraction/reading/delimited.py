"""Read the rows of text between commas, tabs or semicolons."""

import csv
import io
from collections.abc import Iterator
from itertools import accumulate

from extraction.reading import limits
from extraction.reading.columns import Columns
from extraction.reading.limits import BadRowError
from extraction.reading.tables import Header, Line, NumberedRows, Table, find_header, merit
from ontology.errors import StormChainError

_DELIMITERS = ",\t;|"
_MOST_PASSES = 10
_BROKEN_QUOTE = (
    "a cell opens with a quote that does not close at its end. "
    'Put quotes round the whole cell, and write "" for each quote inside it.'
)


class DelimitedRows:
    """Rows by the line they start on. The `usual` delimiter is taken unless another gives a better header."""

    def __init__(self, opening: str, columns: Columns, source: str, *, usual: str) -> None:
        self._delimiter, header = _best_header(opening, columns, usual)
        _, names = header
        # Under a header typed as "id, time, text", the spaces belong to the delimiter and not to the texts.
        self._spaced = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
        self._table, self._source = Table(header, columns, source), source
        self._lines_taken, self._allowance = 0, _MOST_PASSES * len(opening)
        csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS + 1))

    def take(self, text: str, *, last: bool) -> tuple[NumberedRows, str]:
        lines = io.StringIO(text, newline="").readlines()
        unended = lines.pop() if lines and not last and not lines[-1].endswith("\n") else ""
        found, taken = [], 0
        self._allowance += _MOST_PASSES * len(text)
        for size, cells in self._rows(lines, last=last):
            found.append((self._lines_taken + taken + 1, cells))
            taken += size
            if self._allowance < 0:
                raise StormChainError(f"{self._source}, row {found[-1][0]} and many more: {_BROKEN_QUOTE}")
        self._lines_taken += taken
        return self._table.rows(found), "".join([*lines[taken:], unended])

    def is_whole(self, rest: str) -> bool:
        return not rest

    def _rows(self, lines: list[str], *, last: bool) -> Iterator[tuple[int, list[str] | BadRowError]]:
        """Each row after its count of lines. A broken one costs one line: its quote may have swallowed others."""
        start, offsets = 0, [0, *accumulate(map(len, lines))]
        while (first := start) < len(lines):
            rest = map(lines.__getitem__, range(first, len(lines)))
            reader = csv.reader(rest, delimiter=self._delimiter, strict=True, skipinitialspace=self._spaced)
            is_open = False
            try:
                for cells in reader:
                    if offsets[end := first + reader.line_num] - offsets[start] > limits.ROW_CHARACTERS:
                        break
                    yield end - start, cells
                    start = end
                else:
                    return
            except csv.Error as error:
                is_open = "end of data" in str(error)
            length = offsets[first + reader.line_num] - offsets[start]
            if is_open and not last and length <= limits.ROW_CHARACTERS:
                return
            self._allowance -= length
            yield 1, limits.row_too_long() if len(lines[start]) > limits.ROW_CHARACTERS else BadRowError(_BROKEN_QUOTE)
            start += 1


def is_table(opening: str, columns: Columns) -> bool:
    """An article can have a line that reads 正文 or 时间, but not as its first, nor beside another column's name."""
    _, (number, names) = _best_header(opening, columns, "\t")
    found = columns.find(names)
    return len({known[0] for known in found.values()}) > 1 or (number == 1 and bool(found))


def _best_header(opening: str, columns: Columns, usual: str) -> tuple[str, Header]:
    # It is probed leniently: a wrong delimiter makes sound quotes look broken.
    headers = {mark: find_header(_lenient_lines(opening, mark), columns) for mark in usual + _DELIMITERS}
    return max(headers.items(), key=lambda choice: merit(choice[1], columns))


def _lenient_lines(text: str, delimiter: str) -> Iterator[Line]:
    # Each line by itself, so that a stray quote in a title cannot hide the header.
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        yield number, next(csv.reader([line], delimiter=delimiter), [])
