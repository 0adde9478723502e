"""What one file's rows come to: each is a document, the reason why it is none, or blank."""

from collections.abc import Iterator
from datetime import datetime

from msgspec.structs import replace

from extraction.reading.cells import is_blank
from extraction.reading.columns import Columns
from extraction.reading.documents import named_values, to_document
from extraction.reading.files import File
from extraction.reading.limits import BadRowError
from extraction.reading.posting_times import NoCollectionDateError, OrderUnknownError, PostingTimes
from extraction.reading.tables import NumberedRows
from extraction.records import Document, Unreadable
from ontology.errors import StormChainError

Placed = tuple[int, Document | Unreadable]  # after its place among the file's rows


class Outcomes:
    def __init__(self, file: File, columns: Columns, collected: datetime | None) -> None:
        self._file, self._columns, self._times = file, columns, PostingTimes(collected)
        self._doubtful: list[tuple[int, str | None, int, object]] = []
        self._first_bad: Unreadable | None = None
        self._rows = self._bad = self.documents = 0

    def of(self, rows: NumberedRows, sheet: str | None = None) -> Iterator[Placed]:
        """Those with a date that later rows may explain are held back until `finish`."""
        for number, row in rows:
            self._rows += 1
            try:
                if document := self._document(sheet, number, row):
                    yield self._rows, document
            except OrderUnknownError:
                self._doubtful.append((self._rows, sheet, number, row))
            except BadRowError as error:
                yield self._rows, self._unreadable(sheet, number, error)

    def finish(self) -> Iterator[Placed]:
        self._times.settle_order()
        for place, sheet, number, row in self._doubtful:
            try:
                if document := self._document(sheet, number, row):
                    yield place, document
            except BadRowError as error:
                yield place, self._unreadable(sheet, number, error)
        # One bad row may be a whole article, which must not stop a folder of them.
        if self._first_bad and self._bad > 1 and not self.documents:
            raise StormChainError(str(replace(self._first_bad, file=str(self._file))))

    def _document(self, sheet: str | None, number: int, row: object) -> Document | None:
        values = named_values(row)
        if all(map(is_blank, values.values())):
            return None
        try:
            document = to_document(values, self._columns, self._times)
        except NoCollectionDateError as error:
            raise StormChainError(str(Unreadable(str(self._file), number, str(error), sheet))) from error
        self.documents += 1
        return replace(document, file=self._file.name, row=number, sheet=sheet)

    def _unreadable(self, sheet: str | None, number: int, error: BadRowError) -> Unreadable:
        bad = Unreadable(self._file.name, number, str(error), sheet)
        self._first_bad, self._bad = self._first_bad or bad, self._bad + 1
        return bad
