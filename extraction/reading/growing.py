"""Read a file again and again while a collector writes it, and never give half a row."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from datetime import date
from itertools import chain
from typing import NamedTuple
from zlib import crc32

from extraction.reading import limits
from extraction.reading.columns import Columns
from extraction.reading.files import File, blocks, is_in_lines, sheets_of, text_file
from extraction.reading.intake import opening_files
from extraction.reading.outcomes import Outcomes, Placed
from extraction.reading.posting_times import collection_time
from extraction.records import Document, Unreadable
from ontology.errors import StormChainError


class Part(NamedTuple):
    """`rows` are the new ones. With them come all the file's unreadable rows, and its first document to know it by."""

    rows: list[Document | Unreadable]
    withdrawn: list[Document]  # given before, but the file has grown and they now read otherwise
    anew: bool  # it was read from its start, since it is new or was written again
    unfinished: bool  # its end waits for more, or for `ended`


class GrowingFile:
    def __init__(
        self, file: File, *, columns: Mapping[str, str] | None = None, collected: str | date | None = None
    ) -> None:
        self._file, self._columns = file, Columns(columns or {})
        self._collected = collection_time(collected) if collected else None
        self._start()

    def read(self, *, ended: bool = False) -> Part:
        """All the parts together, less what they withdraw, are one reading of the file once it has `ended`.

        A file that is wrong as a whole raises StormChainError, and is then read anew.
        """
        try:
            with opening_files():
                return self._read(ended)
        except BaseException:
            self._start()
            raise

    def _start(self) -> None:
        self._text = text_file(self._file, self._columns)
        self._outcomes = Outcomes(self._file, self._columns, self._collected)
        self._size = self._checksum = 0
        self._ended = False
        self._first: list[Document] = []
        self._unreadable: list[Unreadable] = []
        self._end: list[Document | Unreadable] = []  # what was given of the text that may yet read otherwise

    def _read(self, ended: bool) -> Part:
        in_lines, unread = is_in_lines(self._file.path), self._unread()
        if anew := not self._size:
            self._start()
        sure: list[Document | Unreadable] = []
        for block in unread:
            self._size, self._checksum, self._ended = self._size + len(block), crc32(block, self._checksum), False
            sure += _unplaced(self._outcomes.of(self._text.feed(block) if in_lines else ()))
        ended = self._ended = ended or self._ended
        try:
            end, unfinished = self._end_rows(ended) if in_lines else self._whole_rows(ended)
        except StormChainError:
            if ended:
                raise
            end, unfinished = self._end, True  # a title with no header yet, say
        now, given = [*sure, *end], set(self._end)
        documents = [row for row in now if isinstance(row, Document)]
        withdrawn = [row for row in given.difference(now) if isinstance(row, Document)]
        self._first = [row for row in self._first if row not in withdrawn] or documents[:1]
        self._unreadable += [row for row in sure if isinstance(row, Unreadable)]
        self._end = end
        if given == set(now):
            return Part([], [], anew, unfinished)
        new = dict.fromkeys([*self._first, *(row for row in documents if row not in given)])
        unreadable = [*self._unreadable, *(row for row in end if isinstance(row, Unreadable))]
        return Part([*new, *unreadable], withdrawn, anew, unfinished)

    def _unread(self) -> Iterator[bytes]:
        """The bytes after those that were read. If those have changed, all of them, and nothing counts as read."""
        rest, left, checksum = blocks(self._file, limits.FILE_BYTES), self._size, 0
        block = b""
        while left and (block := next(rest, b"")):
            checksum = crc32(block[:left], checksum)
            block, left = block[left:], max(left - len(block), 0)
        if not left and checksum == self._checksum:
            return filter(None, chain([block], rest))
        self._size = 0
        return blocks(self._file, limits.FILE_BYTES)

    def _end_rows(self, ended: bool) -> tuple[list[Document | Unreadable], bool]:
        """A copy of the reader is taken to the end, so that the reader itself can carry on."""
        text, outcomes = deepcopy((self._text, self._outcomes), {id(self._columns): self._columns})
        return _unplaced(chain(outcomes.of(text.finish(cut=not ended)), outcomes.finish())), text.unfinished

    def _whole_rows(self, ended: bool) -> tuple[list[Document | Unreadable], bool]:
        if not ended:
            return self._end, True
        outcomes, sheets = Outcomes(self._file, self._columns, self._collected), sheets_of(self._file, self._columns)
        return _unplaced(chain(*map(outcomes.of, sheets.values(), sheets), outcomes.finish())), False


def _unplaced(rows: Iterable[Placed]) -> list[Document | Unreadable]:
    return [row for _, row in rows]
