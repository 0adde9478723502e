"""Read the rows of a text file from its blocks as they come, so that it need be neither held whole nor finished."""

import re
from collections.abc import Iterator
from typing import Protocol

from extraction.reading import limits
from extraction.reading.articles import text_article
from extraction.reading.columns import Columns
from extraction.reading.decoding import Decoder
from extraction.reading.delimited import DelimitedRows, is_table
from extraction.reading.json_records import JsonRows, is_json
from extraction.reading.tables import NumberedRows
from ontology.errors import StormChainError

JSON = (".jsonl", ".ndjson", ".json")
DELIMITERS = {".csv": ",", ".tsv": "\t"}
OPENING = 50_000  # the characters from which a file's format and header are told
_LIST_OPENS = re.compile(rb"[\s\x00\x80-\xff]{0,100}\[")  # after any byte-order mark


class _Format(Protocol):
    def take(self, text: str, *, last: bool) -> tuple[NumberedRows, str]:
        """The rows that are sure to be whole, and the rest of the text. The `last` text leaves no rest."""

    def is_whole(self, rest: str) -> bool:
        """Whether a rest shows by itself that it ends where a row does."""


class _Article:
    def __init__(self, name: str) -> None:
        self._name = name

    def take(self, text: str, *, last: bool) -> tuple[NumberedRows, str]:
        return ([(1, text_article(text, self._name))], "") if last else ([], text)

    def is_whole(self, rest: str) -> bool:
        return False


class TextFile:
    """`source` names it in messages. Each call's rows must be used up before the next call."""

    def __init__(self, name: str, suffix: str, source: str, columns: Columns) -> None:
        self._name, self._suffix, self._source, self._columns = name, suffix, source, columns
        self._decoder = Decoder(source)
        self._format: _Format | None = None
        self._held: list[str] = []
        self._wanted = OPENING
        self._in_lines: bool | None = None
        self._line_bytes = 0
        self.unfinished = False

    def feed(self, block: bytes) -> NumberedRows:
        self._held.append(text := self._decoder.decode(block))
        self._check_line(block)
        self._wanted -= len(text)
        if self._wanted > 0:
            return ()
        text = "".join(self._held)
        self._format = self._format or self._format_of(text[:OPENING])
        rows, rest = self._format.take(text, last=False)
        self._held, self._wanted = [rest], len(rest)  # a long rest is tried again once it has doubled
        return rows

    def finish(self, *, cut: bool = False) -> Iterator[tuple[int, object]]:
        """The remaining rows. If the file is `cut` here, a row that may go on is left out, and it is `unfinished`."""
        text, self._held = "".join([*self._held, self._decoder.decode(b"", last=True, cut=cut)]), []
        form = self._format or self._format_of(text[:OPENING])
        if cut:
            rows, text = form.take(text, last=False)
            yield from rows
            self.unfinished = self._decoder.is_inside_a_character or not form.is_whole(text)
        if not self.unfinished:
            rows, text = form.take(text, last=True)
            yield from rows

    def _format_of(self, opening: str) -> _Format:
        # Standard input has no suffix, and Excel saves its "Unicode text" tables as .txt.
        if self._suffix in JSON or (self._suffix not in DELIMITERS and is_json(opening)):
            return JsonRows(self._columns, self._source)
        if self._suffix in DELIMITERS or is_table(opening, self._columns):
            return DelimitedRows(opening, self._columns, self._source, usual=DELIMITERS.get(self._suffix, "\t"))
        return _Article(self._name)

    def _check_line(self, block: bytes) -> None:
        """A file holds a row a line, unless it is a JSON list."""
        if self._in_lines is None:
            self._in_lines = self._suffix != ".json" and not _LIST_OPENS.match(block)
        line_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
        self._line_bytes = len(block) - line_end if line_end >= 0 else self._line_bytes + len(block)
        if self._in_lines and self._line_bytes > limits.LINE_BYTES:
            too_long = limits.over("the line", limits.LINE_BYTES, "bytes")
            raise StormChainError(f"{self._source}, row {self._decoder.row}: {too_long} Split it up, or delete it.")
