"""The workspace's records: every row with the model's raw output, and what is attached, in one SQLite file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import apsw
import msgspec

from extraction.records import Document, Reading, Tagging, Unreadable
from extraction.reposts import parent_texts
from kg.keys import content_id
from kg.workspace.holding import completed, document_key, hold

_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.decode
_document = msgspec.msgpack.Decoder(Document).decode
_tagging = msgspec.msgpack.Decoder(Tagging).decode
_reading = msgspec.msgpack.Decoder(Reading).decode


class Tagged(NamedTuple):
    """A document with the model's output. `reading` is what the grounder of that fingerprint made of it."""

    key: str
    document: Document
    tagging: Tagging
    grounder: str | None
    reading: Reading | None
    filed_under: str | None = None


class RecordFile:
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        self.path = Path(db.filename)

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """All that is done inside stands or falls together, and a reader sees one state throughout."""
        if self._db.in_transaction:
            yield
            return
        self._db.execute("BEGIN")
        try:
            yield
            self._db.execute("COMMIT" if keep else "ROLLBACK")
        except BaseException:
            with suppress(apsw.SQLError):  # on a full disk, SQLite has rolled back already
                self._db.execute("ROLLBACK")
            raise

    def flush(self) -> None:
        """Write out an open transaction's pages, so that a full disk shows before it is too late to turn back."""
        self._db.cache_flush()

    def changes(self) -> int:
        """A count that grows with each change."""
        return self._db.total_changes()

    def setting(self, name: str) -> object:
        return self._db.execute("SELECT value FROM settings WHERE name = ?", (name,)).get

    def set(self, name: str, value: str | int) -> None:
        self._db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def attached(self, kind: str) -> dict[str, bytes]:
        return dict(self._db.execute("SELECT key, content FROM attachments WHERE kind = ? ORDER BY key", (kind,)))

    def attach(self, kind: str, contents: Mapping[str, bytes]) -> None:
        self._write("REPLACE INTO attachments VALUES (?, ?, ?)", ((kind, *item) for item in contents.items()))

    def detach(self, kind: str, keys: Iterable[str]) -> None:
        self._write("DELETE FROM attachments WHERE kind = ? AND key = ?", ((kind, key) for key in keys))

    def documents(self) -> dict[str, Document]:
        """Every document by its key, with those known only from a quotation."""
        return {key: _document(document) for key, document in self._db.execute("SELECT key, document FROM documents")}

    def repeats(self) -> list[Document]:
        return [_document(document) for (document,) in self._db.execute("SELECT document FROM repeats")]

    def rows(self) -> list[Document]:
        return [*(document for document in self.documents().values() if not document.quoted), *self.repeats()]

    def files(self) -> frozenset[str | None]:
        return frozenset(row.file for row in self.rows())

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM documents WHERE NOT quoted").get)

    def set_rows(self, rows: Iterable[Document]) -> None:
        """Hold just these rows. A document keeps its tags unless what the model reads of it has changed."""
        documents, repeats = hold(rows)
        hashes = (text and content_id(text) for text in parent_texts(list(documents.values())))
        stored = {row[0]: row for row in self._db.execute("SELECT key, document, parent FROM documents")}
        wanted = [
            (key, _encode(d), parent, d.quoted) for (key, d), parent in zip(documents.items(), hashes, strict=True)
        ]
        gone = stored.keys() - documents.keys()
        attached = self._db.execute("SELECT kind, key FROM attachments").fetchall() if gone else []
        with self.transaction():
            self._write("DELETE FROM documents WHERE key = ?", ((key,) for key in gone))
            self._write(
                "DELETE FROM attachments WHERE kind = ? AND key = ?",
                (row for row in attached if str(row[1]).partition("/")[0] in gone),
            )
            self._write(
                """INSERT INTO documents (key, document, parent, quoted) VALUES (?1, ?2, ?3, ?4) ON CONFLICT (key) DO
                UPDATE SET document = ?2, parent = ?3, quoted = ?4, model = iif(parent IS ?3, model, NULL),
                    grounder = NULL, reading = NULL""",
                (row for row in wanted if row[:3] != stored.get(row[0])),
            )
            self._db.execute("DELETE FROM repeats")
            self._write("INSERT INTO repeats VALUES (?)", ((_encode(repeat),) for repeat in repeats))

    def file_under(self, disasters: Mapping[str, str]) -> None:
        self._write("UPDATE documents SET filed_under = ?2 WHERE key = ?1", disasters.items())

    def filed_under(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, filed_under FROM documents WHERE filed_under <> ''"))

    def unreadable(self) -> list[Unreadable]:
        return [_decode(row, type=Unreadable) for (row,) in self._db.execute("SELECT row FROM unreadable")]

    def set_unreadable(self, rows: Sequence[Unreadable], *, beside: Sequence[Document]) -> None:
        """These replace the unreadable rows of their files, and of those that the documents `beside` them came from."""
        first = {document.file: document for document in reversed(beside)}
        if self.unreadable():
            witnesses = [(document.file, document_key(document)) for document in beside]
            alone = [(file, None) for file in {*first, *(row.file for row in rows)}]
            self._write("DELETE FROM unreadable WHERE file = ? AND witness IS ?", [*witnesses, *alone])
        self._write(
            "INSERT INTO unreadable VALUES (?, ?, ?)",
            ((row.file, document_key(first[row.file]) if row.file in first else None, _encode(row)) for row in rows),
        )

    def forget_unreadable(self, files: Iterable[str]) -> None:
        self._write("DELETE FROM unreadable WHERE file = ?", ((file,) for file in files))

    def untagged(self) -> frozenset[str]:
        return frozenset(key for (key,) in self._db.execute("SELECT key FROM documents WHERE model IS NULL"))

    def irrelevant(self) -> frozenset[str]:
        return frozenset(
            key for (key,) in self._db.execute("SELECT key FROM documents WHERE NOT relevant AND NOT quoted")
        )

    def models(self) -> int:
        return int(self._db.execute("SELECT count(DISTINCT model) FROM documents").get)

    def retag(self, model: str, keys: Iterable[str]) -> None:
        """Those that another model tagged wait to be tagged again, and keep their old tags until then."""
        self._write("UPDATE documents SET model = NULL WHERE key = ? AND model <> ?", ((key, model) for key in keys))

    def save_tags(self, tagged: Iterable[Tagged], *, model: str) -> None:
        self._write(
            "UPDATE documents SET model = ?, relevant = ?, tagging = ?, grounder = ?, reading = ? WHERE key = ?",
            (
                (model, (t.reading or t.tagging).relevant, _encode(t.tagging), t.grounder, _encode(t.reading), t.key)
                for t in tagged
            ),
        )

    def relevant(self, *grounders: str, or_not: bool = False) -> list[Tagged]:
        """The relevant documents. Only the readings of these grounders are given: another's may have another shape."""
        query = "SELECT key, document, tagging, grounder, reading, filed_under FROM documents WHERE relevant"
        query += " IS NOT NULL" if or_not else ""
        repeats: dict[str, list[Document]] = {}
        for repeat in self.repeats():
            repeats.setdefault(document_key(repeat), []).append(repeat)
        return [
            Tagged(
                key,
                completed(_document(document), repeats[key]) if key in repeats else _document(document),
                _tagging(tagging),
                by,
                _reading(reading) if by in grounders else None,
                filed,
            )
            for key, document, tagging, by, reading, filed in self._db.execute(query)
        ]

    def save_readings(self, readings: Mapping[str, Reading], *, grounder: str) -> None:
        """All the other cached readings are vouched for as this grounder's too."""
        self._write(
            "UPDATE documents SET reading = ?, relevant = ?, grounder = ? WHERE key = ?",
            ((_encode(reading), reading.relevant, grounder, key) for key, reading in readings.items()),
        )
        self._db.execute("UPDATE documents SET grounder = ?1 WHERE relevant AND grounder IS NOT ?1", (grounder,))

    def _write(self, statement: str, rows: "Iterable[apsw.Bindings]") -> None:
        with self.transaction():
            self._db.executemany(statement, rows)
