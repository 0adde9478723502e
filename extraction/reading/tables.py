"""Find the header of a table, and name the cells under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest

from extraction.reading.cells import as_text, is_blank
from extraction.reading.columns import Columns, no_text_column, plain_name
from extraction.reading.limits import BadRowError
from ontology.errors import StormChainError

NumberedRows = Iterable[tuple[int, object]]
Line = tuple[int, Sequence[object] | BadRowError]
Header = tuple[int, tuple[str, ...]]
_HEADER_WITHIN = 30  # rows that are not blank
_OF_A_POST = ("text", "title", "comment", "time", "day", "parent_text", "parent_id", "pictures")
_ID = re.compile(r"(?=.*\d)[!-~]+")
_TOTAL = re.compile(r"\s*(?:(?:grand |sub)?totals?|sum|[合总總小共][计計]|汇总|总和)\s*[:：]?\s*", re.IGNORECASE)
_SUM = re.compile(r"\s*-?\d[\d,. ]*+(?:[eE]\+?\d+)?%?\s*")


def find_header(lines: Iterable[Line], columns: Columns) -> Header:
    """The early row that looks most like a header. What stands above it is a title."""
    filled = (
        (number, tuple(map(str, cells)))
        for number, cells in lines
        if not isinstance(cells, BadRowError) and not all(map(is_blank, cells))
    )
    early = list(islice(filled, _HEADER_WITHIN))
    best = max(early, key=lambda header: merit(header, columns), default=(0, ()))
    return next((header for header in early if _is_header(header[1], best[1], columns)), best)


def merit(header: Header, columns: Columns) -> tuple[int, bool, bool]:
    _, names = header
    fields = columns.find(names)
    return len({found[0] for found in fields.values()}), "text" in fields, sum(map(bool, names)) > 1


class Table:
    def __init__(self, header: Header, columns: Columns, source: str) -> None:
        (self._start, self._names), self._columns, self._source = header, columns, source
        _check(header, columns, source)

    def rows(self, lines: Iterable[Line]) -> Iterator[tuple[int, object]]:
        """Those of the lines that are under the header, by its names."""
        for number, cells in lines:
            names = self._names
            if number <= self._start:
                continue
            if isinstance(cells, BadRowError):
                yield number, cells
            elif _is_header(cells, names, self._columns):
                self._names = tuple(map(str, cells))
                _check((number, self._names), self._columns, self._source)
            elif _is_total(cells):
                continue
            elif all(map(is_blank, cells[len(names) :])):
                row = dict(zip_longest(names, cells[: len(names)]))
                is_note = _is_note(row, self._columns.find(names))
                yield number, BadRowError("no text, time or post's id. If it is a note, delete it.") if is_note else row
            else:
                cure = "Put quotes round a text that holds the delimiter, or name the extra columns."
                yield number, BadRowError(f"{len(cells)} cells under a header of {len(names)}. {cure}")


def _check(header: Header, columns: Columns, source: str) -> None:
    number, names = header
    found = columns.find(names)
    if names and "text" not in found:
        raise StormChainError(f"{source}, row {number}: {no_text_column(names)}")
    for name, *_ in (found[field] for field in ("text", "time", "id") if field in found):
        if names.count(name) > 1:
            raise StormChainError(f"{source}, row {number}: two columns are named {name!r}. Rename one of them.")


def _is_note(row: dict[str, object], found: dict[str, list[str]]) -> bool:
    """A footer, say, or a row of units. A post's text may be empty too, but something else then shows what it is."""
    if not all(is_blank(row[name]) for field in _OF_A_POST for name in found.get(field, ())):
        return False
    is_numbered = any(_ID.fullmatch(as_text(row[name]).strip()) for name in found.get("id", ()))
    return not is_numbered and not all(map(is_blank, row.values()))


def _is_total(cells: Sequence[object]) -> bool:
    """A row of sums that someone has put under a table, or under a part of it."""
    filled = filter(None, map(as_text, cells))
    if not _TOTAL.fullmatch(next(filled, "")):
        return False
    return len(cells) > 1 and all(map(_SUM.fullmatch, filled))


def _is_header(cells: Sequence[object], names: tuple[str, ...], columns: Columns) -> bool:
    """Collectors write the header again on every run, and a later version may have other columns."""
    if not cells or not names:
        return False
    # A quick look spares most rows. The first cell may carry a byte-order mark.
    if names[-1] not in cells[1:] and plain_name(str(cells[0])) != plain_name(names[0]):
        return False
    again, known = tuple(map(str, cells)), {*map(plain_name, names)}
    return 2 * len(known.intersection(map(plain_name, again))) > len(known) and "text" in columns.find(again)
