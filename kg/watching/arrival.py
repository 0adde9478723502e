"""The rows that one look at a collector's files found, and what they change in the records."""

from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from extraction.records import Document, Unreadable
from kg.workspace.holding import document_key
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Summary

# A kind of attachment. It gives the file of each document that was taken as whole only because the file lay still.
_ENDS = "file-ends"


@dataclass
class Arrival:
    """`documents` and `unreadable` are new. A file's unreadable rows are stored as a whole, beside its first document.

    So those of them that were given before come again, as `reminders`.
    """

    documents: list[Document] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    reminders: list[Document | Unreadable] = field(default_factory=list)
    withdrawn: list[Document] = field(default_factory=list)
    ends: list[Document] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.documents or self.unreadable or self.withdrawn)

    def rows(self, records: RecordFile) -> list[Document | Unreadable]:
        """A reminder must not bring back a post that the user has removed."""
        kept = (r for r in self.reminders if isinstance(r, Unreadable) or r in records.rows_of([document_key(r)]))
        return [*kept, *self.documents, *self.unreadable]

    def superseded(self, records: RecordFile, is_outdated: Callable[[Document], bool]) -> list[Document]:
        """The stored rows that give way: a post's row before its file was renamed or written again, and half rows."""
        files = {document.file for document in self.documents}
        marked = (key for key, file in records.attached(_ENDS).items() if file.decode() in files)
        ends = {_position(row): row for row in records.rows_of(marked)}
        grown = [end for row in self.documents if (end := ends.get(_position(row))) and row.text.startswith(end.text)]
        earlier = records.rows_of(map(document_key, self.documents))
        return [*self.withdrawn, *filter(is_outdated, (*earlier, *grown))]

    def mark_ends(self, records: RecordFile) -> None:
        """A file may grow while nothing watches it."""
        records.attach(_ENDS, {document_key(end): str(end.file).encode() for end in self.ends})

    def without_reminders(self, summary: Summary) -> Summary:
        return replace(
            summary,
            read=len(self.documents) + len(self.unreadable),
            repeated=len(self.documents) - summary.new,
            unreadable=len(self.unreadable),
            unreadable_rows=self.unreadable,
            without_time=sum(document.time is None for document in self.documents),
        )


def _position(row: Document) -> tuple[object, ...]:
    return row.file, row.sheet, row.row
