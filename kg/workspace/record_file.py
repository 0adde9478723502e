"""The workspace's records: every row with the model's raw output, and what is attached, in one SQLite file."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import apsw
import msgspec

from extraction.records import Document, Reading, Tagging, Unreadable
from kg.workspace.holding import document_key
from kg.workspace.storing import Added, add_rows, replace_rows, rows_of
from kg.workspace.unpacking import as_document, as_reading, as_tagging

_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.decode


class Tagged(NamedTuple):
    """A document with the model's output. `reading` is what the grounder of that fingerprint made of it."""

    key: str
    document: Document
    tagging: Tagging
    grounder: str | None
    reading: Reading | None


class Waiting(NamedTuple):
    """A document that has no tags of today's text. `parent` is the text that it answers."""

    key: str
    document: Document
    parent: str | None


class RecordFile:
    def __init__(self, db: apsw.Connection) -> None:
        self.db = db
        self.path = Path(db.filename)

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """All that is done inside stands or falls together, and a reader sees one state throughout."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN")
        try:
            yield
            self.db.execute("COMMIT" if keep else "ROLLBACK")
        except BaseException:
            with suppress(apsw.SQLError):  # on a full disk, SQLite has rolled back already
                self.db.execute("ROLLBACK")
            raise

    def flush(self) -> None:
        """Write out an open transaction's pages, so that a full disk shows before it is too late to turn back."""
        self.db.cache_flush()

    def changes(self) -> int:
        """A count that grows with each change."""
        return self.db.total_changes()

    def setting(self, name: str) -> object:
        return self.db.execute("SELECT value FROM settings WHERE name = ?", (name,)).get

    def set(self, name: str, value: str | int) -> None:
        self.db.execute("REPLACE INTO settings VALUES (?, ?)", (name, value))

    def attached(self, kind: str) -> dict[str, bytes]:
        return dict(self.db.execute("SELECT key, content FROM attachments WHERE kind = ? ORDER BY key", (kind,)))

    def attach(self, kind: str, contents: Mapping[str, bytes]) -> None:
        self._write("REPLACE INTO attachments VALUES (?, ?, ?)", ((kind, *item) for item in contents.items()))

    def detach(self, kind: str, keys: Iterable[str]) -> None:
        self._write("DELETE FROM attachments WHERE kind = ? AND key = ?", ((kind, key) for key in keys))

    def documents(self) -> dict[str, Document]:
        """Every document by its key, with those known only from a quotation."""
        return {key: as_document(document) for key, document in self.db.execute("SELECT key, document FROM documents")}

    def repeats(self) -> list[Document]:
        return [as_document(document) for (document,) in self.db.execute("SELECT document FROM repeats")]

    def rows(self) -> list[Document]:
        return [*(document for document in self.documents().values() if not document.quoted), *self.repeats()]

    def rows_of(self, keys: Iterable[str]) -> list[Document]:
        return rows_of(self.db, keys)

    def __contains__(self, key: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM documents WHERE key = ?", (key,)).get)

    def files(self) -> frozenset[str | None]:
        rows = self.db.execute("SELECT document FROM documents WHERE NOT quoted UNION ALL SELECT document FROM repeats")
        return frozenset(as_document(row).file for (row,) in rows)

    def count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM documents WHERE NOT quoted").get)

    def add(
        self,
        rows: Iterable[Document | Unreadable],
        *,
        withdrawn: Iterable[Document] = (),
        disaster: str | None = None,
        model: str | None = None,
    ) -> Added:
        """Hold these rows too, and no longer the `withdrawn` ones that are not among them.

        The rows' documents are filed under `disaster`, and wait for `model` if another tagged them.
        """

        def given(keys: Collection[str]) -> None:
            if disaster is not None:
                self.file_under(dict.fromkeys(keys, disaster))
            if model:
                self._write(
                    "UPDATE documents SET model = NULL WHERE key = ? AND model <> ?", ((k, model) for k in keys)
                )

        with self.transaction():
            return add_rows(self.db, rows, withdrawn, given)

    def replace(self, old: Collection[Document], new: Iterable[Document]) -> None:
        with self.transaction():
            replace_rows(self.db, old, new)

    def file_under(self, disasters: Mapping[str, str]) -> None:
        self._write("UPDATE documents SET filed_under = ?2 WHERE key = ?1", disasters.items())

    def filed_under(self) -> dict[str, str]:
        return dict(self.db.execute("SELECT key, filed_under FROM documents WHERE filed_under <> ''"))

    def unreadable(self) -> list[Unreadable]:
        return [_decode(row, type=Unreadable) for (row,) in self.db.execute("SELECT row FROM unreadable")]

    def forget_unreadable(self, file: str, *, beside: Iterable[Document] | None = None) -> None:
        """Of every file so called, or just of the one that the rows `beside` them came from."""
        if beside is None:
            self.db.execute("DELETE FROM unreadable WHERE file = ?", (file,))
        else:
            witnesses = (None, *map(document_key, beside))
            self._write("DELETE FROM unreadable WHERE file = ? AND witness IS ?", ((file, key) for key in witnesses))

    def count_waiting(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM documents WHERE model IS NULL").get)

    def waiting(self) -> Iterator[Waiting]:
        """Equal texts with equal parents come together. Tags may be saved meanwhile."""
        order = "SELECT rowid FROM documents WHERE model IS NULL ORDER BY min(rowid) OVER (PARTITION BY post), rowid"
        query = """SELECT own.key, own.document, parent.document
            FROM documents AS own LEFT JOIN documents AS parent ON parent.key = own.parent WHERE own.rowid = ?"""
        for rowid in array("q", (rowid for (rowid,) in self.db.execute(order))):
            key, stored, parent = self.db.execute(query, (rowid,)).get
            document = as_document(stored)
            yield Waiting(key, document, as_document(parent).text if parent else document.parent_text)

    def irrelevant(self) -> frozenset[str]:
        return frozenset(
            key for (key,) in self.db.execute("SELECT key FROM documents WHERE NOT relevant AND NOT quoted")
        )

    def count_irrelevant(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM documents WHERE relevant = 0 AND NOT quoted").get)

    def models(self) -> int:
        return int(self.db.execute("SELECT count(DISTINCT model) FROM documents").get)

    def retag(self, model: str) -> None:
        """Those that another model tagged wait to be tagged again, and keep their old tags until then."""
        self.db.execute("UPDATE documents SET model = NULL WHERE model <> ?", (model,))

    def save_tags(self, tagged: Iterable[Tagged], *, model: str) -> None:
        self._write(
            "UPDATE documents SET model = ?, relevant = ?, tagging = ?, grounder = ?, reading = ? WHERE key = ?",
            (
                (model, (t.reading or t.tagging).relevant, _encode(t.tagging), t.grounder, _encode(t.reading), t.key)
                for t in tagged
            ),
        )

    def stale(self, grounder: str, former: str, *, or_not: bool = False) -> Iterator[Tagged]:
        """The relevant documents that this grounder has not read. Readings may be saved meanwhile.

        Only the `former` grounder's readings are given: another's may have another shape.
        """
        stale = "SELECT rowid FROM documents WHERE relevant IN (1, ?) AND grounder IS NOT ? ORDER BY +rowid"
        query = (
            "SELECT key, document, tagging, grounder, iif(grounder = ?, reading, NULL) FROM documents WHERE rowid = ?"
        )
        for rowid in array("q", (rowid for (rowid,) in self.db.execute(stale, (not or_not, grounder)))):
            key, document, tagging, by, reading = self.db.execute(query, (former, rowid)).get
            yield Tagged(key, as_document(document), as_tagging(tagging), by, reading and as_reading(reading))

    def save_readings(self, readings: Iterable[tuple[str, Reading]], *, grounder: str) -> None:
        """All the other cached readings are vouched for as this grounder's too."""
        self._write(
            "UPDATE documents SET reading = ?, relevant = ?, grounder = ? WHERE key = ?",
            ((_encode(reading), reading.relevant, grounder, key) for key, reading in readings),
        )
        self.db.execute("UPDATE documents SET grounder = ?1 WHERE relevant = 1 AND grounder IS NOT ?1", (grounder,))

    def _write(self, statement: str, rows: "Iterable[apsw.Bindings]") -> None:
        with self.transaction():
            self.db.executemany(statement, rows)
