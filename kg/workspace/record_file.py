"""The workspace's records: every document with the model's raw output, in one SQLite file."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import apsw
import msgspec

from extraction.records import Document, Reading, Tagging
from kg.keys import content_id
from kg.sources import Record
from kg.workspace.format import FORMAT, stored_format
from ontology.errors import StormChainError

_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
-- What the user gave or a service answered, beside the texts: an ontology, places, corrections.
CREATE TABLE attachments (kind TEXT, key TEXT, content BLOB NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE documents (
    key TEXT NOT NULL UNIQUE,
    document BLOB NOT NULL,
    origin TEXT NOT NULL,  -- orders the files and rows that hold one document, so that the same one is always kept
    filed_under TEXT,
    model TEXT,            -- with the next two, null until the document is tagged
    relevant INTEGER,
    tagging BLOB,
    grounder TEXT,         -- with the next, a cache
    reading BLOB
);
"""
_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.decode


def document_key(document: Document) -> str:
    """An id alone never proves a duplicate: spreadsheets round ids, and files number their rows alike."""
    return content_id(document.id, document.time, document.text)


class RecordFile:
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is done inside stands or falls together. A reader sees one state throughout."""
        with self._db:
            yield

    def flush(self) -> None:
        """Write out an open transaction's pages, so that a full disk shows before it is too late to turn back."""
        self._db.cache_flush()

    def setting(self, name: str) -> object:
        return self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).get

    def set(self, name: str, value: str | int | bytes) -> None:
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def attached(self, kind: str) -> dict[str, bytes]:
        return dict(self._db.execute("SELECT key, content FROM attachments WHERE kind = ? ORDER BY key", (kind,)))

    def attach(self, kind: str, contents: Mapping[str, bytes]) -> None:
        with self._db:
            self._db.executemany("REPLACE INTO attachments VALUES (?, ?, ?)", ((kind, *c) for c in contents.items()))

    def detach(self, kind: str, keys: Iterable[str]) -> None:
        with self._db:
            self._db.executemany("DELETE FROM attachments WHERE kind = ? AND key = ?", ((kind, key) for key in keys))

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM documents").get)

    def add(self, documents: Iterable[Document], *, filed_under: str | None, model: str | None) -> None:
        """Store documents. With `model`, those that another model tagged become untagged."""
        rows = (
            (document_key(d), _encode(d), f"{d.file}\t{d.row or 0:012}\t{d.author}\t{d.url}", filed_under, model)
            for d in documents
        )
        with self._db:
            self._db.executemany(
                """INSERT INTO documents (key, document, origin, filed_under) VALUES (?1, ?2, ?3, ?4)
                ON CONFLICT (key) DO UPDATE SET
                    document = iif(?3 < origin, ?2, document),
                    origin = min(?3, origin),
                    filed_under = coalesce(?4, filed_under),
                    model = iif(?5 <> model, NULL, model)""",
                rows,
            )

    def untagged(self) -> dict[str, Document]:
        rows = self._db.execute("SELECT key, document FROM documents WHERE model IS NULL")
        return {key: _decode(document, type=Document) for key, document in rows}

    def save_tags(self, records: Iterable[Record], *, model: str, grounder: str) -> None:
        rows = ((model, r.tagging.relevant, _encode(r.tagging), grounder, _encode(r.reading), r.key) for r in records)
        with self._db:
            self._db.executemany(
                "UPDATE documents SET model = ?, relevant = ?, tagging = ?, grounder = ?, reading = ? WHERE key = ?",
                rows,
            )

    def fresh(self, grounder: str) -> list[Record]:
        """The relevant documents whose cached reading was made by this grounder."""
        return self._records("reading", "grounder = ?", grounder)

    def stale(self, grounder: str) -> list[Record]:
        """The other relevant documents, with empty readings."""
        return self._records("NULL", "grounder IS NOT ?", grounder)

    def save_readings(self, records: Iterable[Record], *, grounder: str) -> None:
        rows = ((grounder, _encode(record.reading), record.key) for record in records)
        with self._db:
            self._db.executemany("UPDATE documents SET grounder = ?, reading = ? WHERE key = ?", rows)

    def _records(self, column: str, condition: str, grounder: str) -> list[Record]:
        query = f"SELECT key, document, tagging, {column}, filed_under FROM documents WHERE relevant AND {condition}"
        return [
            Record(
                key,
                _decode(document, type=Document),
                _decode(tagging, type=Tagging),
                _decode(reading, type=Reading) if reading else Reading(True),
                filed,
            )
            for key, document, tagging, reading, filed in self._db.execute(query, (grounder,))
        ]

    def files(self) -> frozenset[str | None]:
        return frozenset(
            _decode(document, type=Document).file for (document,) in self._db.execute("SELECT document FROM documents")
        )


@contextmanager
def open_records(path: Path) -> Iterator[RecordFile]:
    """Open the records, making them if there are none."""
    version = stored_format(path)
    try:
        with closing(apsw.Connection(str(path))) as db:
            db.set_busy_timeout(30_000)
            if not version:
                db.pragma("journal_mode", "wal")  # so that reading goes on beside a long change
                with db:
                    db.execute(f"{_TABLES} PRAGMA user_version = {FORMAT}")
                    RecordFile(db).set("id", uuid4().hex)
            yield RecordFile(db)
    except apsw.Error as error:
        raise StormChainError(f"Cannot use the records in {path}: {error}") from error
