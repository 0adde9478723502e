"""The workspace's relevant records by key, as the sources ask for them."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import force_setattr

from extraction.records import Document, Reading
from kg.sources import Record
from kg.workspace.holding import completed
from kg.workspace.record_file import RecordFile
from kg.workspace.unpacking import as_document, as_reading, as_tagging


class RecordShelf:
    """The stored readings must be up to date, or else be given as `renewed`, and then nothing is written."""

    def __init__(self, records: RecordFile, renewed: Mapping[str, Reading] | None = None) -> None:
        self._db, self._renewed, self._writes = records.db, renewed or {}, renewed is None
        self._values: dict[Hashable, Any] = {}

    def keys(self) -> Collection[str]:
        stored = self._db.execute("SELECT key FROM documents WHERE relevant = 1 ORDER BY +rowid")
        keys = [key for (key,) in stored if key not in self._renewed]
        return keys + [key for key, reading in self._renewed.items() if reading.relevant]

    def take_changes(self) -> Collection[str]:
        return [key for (key,) in self._db.execute("DELETE FROM changed RETURNING key")] if self._writes else ()

    def records(self, keys: Iterable[str]) -> Iterator[Record]:
        query = """SELECT key, document, EXISTS (SELECT 1 FROM repeats WHERE key = ?1), tagging, reading, filed_under
            FROM documents WHERE key = ?1 AND coalesce(?2, relevant)"""
        wanted = [(key, self._renewed[key].relevant if key in self._renewed else None) for key in keys]
        for key, document, repeated, tagging, stored, filed_under in self._db.executemany(query, wanted):
            reading = self._renewed.get(key) or as_reading(stored)
            record = Record(key, self._whole(key, document, repeated), as_tagging(tagging), reading, filed_under)
            self._share(record)
            yield record

    def document(self, key: str) -> Document:
        return self._whole(key, self._db.execute("SELECT document FROM documents WHERE key = ?", (key,)).get, True)

    def _whole(self, key: str, stored: bytes, repeated: bool) -> Document:
        repeats = self._db.execute("SELECT document FROM repeats WHERE key = ?", (key,)) if repeated else ()
        return completed(as_document(stored), [as_document(repeat) for (repeat,) in repeats])

    def _share(self, record: Record) -> None:
        """Equal values become one object, which halves the memory that the records take."""
        shared, tagging, reading = self._values.setdefault, record.tagging, record.reading
        spans = dict(zip(reading.spans, reading.spans, strict=True))
        force_setattr(tagging, "spans", tuple(map(spans.get, tagging.spans, tagging.spans)))
        force_setattr(record.document, "file", shared(record.document.file, record.document.file))
        for span in reading.spans:
            if span.kind:
                force_setattr(span, "kind", shared(span.kind, span.kind))
        force_setattr(reading, "places", tuple(map(shared, reading.places, reading.places)))
        force_setattr(reading, "home", shared(reading.home, reading.home))
        for state in reading.states:
            force_setattr(state, "place", shared(state.place, state.place))
        for mention in reading.mentions:
            force_setattr(mention, "place", shared(mention.place, mention.place))
            force_setattr(mention, "time", shared(mention.time, mention.time))
            force_setattr(mention, "kind", shared(mention.kind, mention.kind))
            force_setattr(mention, "storm", shared(mention.storm, mention.storm))
