"""Where the records of the relevant texts are fetched from."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, Protocol

from extraction.records import Document, Reading, Tagging


class Record(NamedTuple):
    """A relevant document as the workspace keeps it. `reading` is of its own words, and not of what it quotes."""

    key: str
    document: Document
    tagging: Tagging
    reading: Reading
    filed_under: str | None = None
    parent: str | None = None  # the key of what it reposts or comments on, known once it is in a source


class Shelf(Protocol):
    def keys(self) -> Collection[str]: ...

    def take_changes(self) -> Collection[str]:
        """The keys of the records that have come, changed or gone since the last call."""

    def records(self, keys: Iterable[str]) -> Iterator[Record]:
        """Keys that have no record are passed over."""

    def document(self, key: str) -> Document: ...
