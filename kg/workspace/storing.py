"""Put rows into the records and take rows out, at a cost that follows their number and not the workspace's size."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import apsw
import msgspec

from extraction.records import Document, Unreadable
from extraction.reposts import identity, parents_by_id, quoted_posts
from kg.keys import content_id
from kg.workspace.holding import document_key, hold
from kg.workspace.unpacking import as_document

_encode = msgspec.msgpack.encode
_BATCH = 2000


class Added(NamedTuple):
    """Of the rows that were `read`, how many gave a `new` document, how many have no time, and which gave none."""

    read: int
    new: int
    without_time: int
    unreadable: list[Unreadable]


def add_rows(
    db: apsw.Connection,
    rows: Iterable[Document | Unreadable],
    withdrawn: Iterable[Document],
    given: Callable[[Collection[str]], object],
) -> Added:
    """`given` is told the keys of each batch. A file's unreadable rows replace those that it had before."""
    change, leaving, rest = _Change(db), set(withdrawn), iter(rows)
    witnesses = set(db.execute("SELECT file, witness FROM unreadable"))

    def forget_unreadable(beside: Iterable[Document]) -> None:
        again = witnesses.intersection((row.file, document_key(row)) for row in (beside if witnesses else ()))
        db.executemany("DELETE FROM unreadable WHERE file = ? AND witness = ?", again)

    first: dict[str | None, Document] = {}
    read, without_time, unreadable = 0, 0, []
    while batch := list(islice(rest, _BATCH)):
        documents = [row for row in batch if isinstance(row, Document)]
        unreadable += [row for row in batch if isinstance(row, Unreadable)]
        read, without_time = read + len(batch), without_time + sum(row.time is None for row in documents)
        first |= {row.file: row for row in reversed(documents) if row.file not in first}
        given(change.add(documents))
        leaving.difference_update(documents if leaving else ())
        forget_unreadable(documents)
    forget_unreadable(leaving)
    change.drop(leaving)
    change.find_parents()
    _each(db, "DELETE FROM unreadable WHERE file = ? AND witness IS NULL", {*first, *(row.file for row in unreadable)})
    db.executemany(
        "INSERT INTO unreadable VALUES (?, ?, ?)",
        ((row.file, document_key(first[row.file]) if row.file in first else None, _encode(row)) for row in unreadable),
    )
    return Added(read, change.new, without_time, unreadable)


def replace_rows(db: apsw.Connection, old: Collection[Document], new: Iterable[Document]) -> None:
    change = _Change(db)
    change.add(new)
    change.drop(old)
    change.find_parents()


def rows_of(db: apsw.Connection, keys: Iterable[str]) -> list[Document]:
    query = """SELECT document FROM documents WHERE key = ?1 AND NOT quoted
        UNION ALL SELECT document FROM repeats WHERE key = ?1"""
    return [as_document(row) for (row,) in _each(db, query, keys)]


class _Change:
    """One change of the rows, inside a transaction. It ends with `find_parents`."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        self.new = 0
        self._asking: dict[int | str, set[str]] = defaultdict(set)  # the keys that name each id as their parent
        self._renamed: set[int | str] = set()  # the ids that may now name another text

    def add(self, rows: Iterable[Document]) -> Collection[str]:
        """Returns the keys of the rows, and of the posts that they quote."""
        versions: dict[str, set[Document]] = defaultdict(set)
        quotations = []
        for row in rows:
            versions[key := document_key(row)].add(row)
            for post in quoted_posts(row):
                versions[quoted := document_key(post)].add(post)
                quotations.append((quoted, key))
        stored = self._documents(versions)
        for key, document in stored.items():  # its stored repeats have lost to it already
            versions[key].add(document)
        self._store(versions, stored)
        self._db.executemany("INSERT OR IGNORE INTO quotations VALUES (?, ?)", quotations)
        return versions.keys()

    def drop(self, rows: Collection[Document]) -> None:
        """What remains of their posts is worked out again, from the other rows that hold or quote them."""
        stored = self._documents({document_key(each) for row in rows for each in (row, *quoted_posts(row))})
        quoters = {key for (key,) in _each(self._db, "SELECT quoter FROM quotations WHERE key = ?", stored)}
        versions: dict[str, set[Document]] = defaultdict(set)
        quotations = []
        for row in set(rows_of(self._db, stored.keys() | quoters)).difference(rows):
            for each in (row, *quoted_posts(row)):
                if (key := document_key(each)) in stored:
                    versions[key].add(each)
                    quotations += [(key, document_key(row))] if each.quoted else []
        _each(self._db, "DELETE FROM repeats WHERE key = ?", stored)
        _each(self._db, "DELETE FROM quotations WHERE key = ?", stored)
        self._db.executemany("INSERT OR IGNORE INTO quotations VALUES (?, ?)", quotations)
        self._store(versions, stored)
        self._delete({key: document for key, document in stored.items() if key not in versions})

    def find_parents(self) -> None:
        """A comment waits to be tagged again if the text that it answers has changed, since the model reads both."""
        for named, keys in self._asking.items():
            held = self._db.execute("SELECT key, document FROM documents WHERE identity = ?", (named,))
            asking = self._documents(keys)
            documents = asking | {key: as_document(document) for key, document in held}
            order, parents = list(documents), parents_by_id(list(documents.values()))
            found = []
            for n, (key, document) in enumerate(asking.items()):
                if _answers(document) == named:
                    parent = order[parents[n]] if n in parents else None
                    found.append((key, parent, content_id(document.text, documents[parent].text if parent else None)))
            self._db.executemany(
                """UPDATE documents SET parent = ?2, post = ?3, model = iif(post = ?3, model, NULL)
                WHERE key = ?1 AND (parent, post) IS NOT (?2, ?3)""",
                found,
            )

    def _documents(self, keys: Iterable[str]) -> dict[str, Document]:
        found = _each(self._db, "SELECT key, document FROM documents WHERE key = ?", keys)
        return {key: as_document(document) for key, document in found}

    def _store(self, versions: Mapping[str, set[Document]], stored: Mapping[str, Document]) -> None:
        changed, repeats = [], []
        for key, alike in versions.items():
            document, others = hold(alike)
            repeats += [(key, _encode(other)) for other in others]
            if document != stored.get(key):
                answers, post = _answers(document), content_id(document.text, document.parent_text)
                changed.append((key, _encode(document), document.quoted, identity(document.id), answers, post))
                self.new += not document.quoted and (key not in stored or stored[key].quoted)
                if answers is not None:
                    self._asking[answers].add(key)
        # A document keeps its tags unless what the model reads has changed, which for a comment is not known yet.
        self._db.executemany(
            """INSERT INTO documents (key, document, quoted, identity, answers, post) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
            ON CONFLICT (key) DO UPDATE SET document = ?2, quoted = ?3, answers = ?5, parent = NULL,
                post = iif(?5 IS NULL, ?6, post), model = iif(?5 IS NULL AND post <> ?6, NULL, model),
                grounder = NULL, reading = NULL""",
            changed,
        )
        self._db.executemany("INSERT OR IGNORE INTO repeats VALUES (?, ?)", repeats)
        self._rename({row[3] for row in changed})

    def _delete(self, gone: Mapping[str, Document]) -> None:
        _each(self._db, "DELETE FROM documents WHERE key = ?", gone)
        attached = self._db.execute("SELECT kind, key FROM attachments").fetchall() if gone else []
        self._db.executemany(
            "DELETE FROM attachments WHERE kind = ? AND key = ?",
            (row for row in attached if str(row[1]).partition("/")[0] in gone),
        )
        self._rename({identity(document.id) for document in gone.values()})

    def _rename(self, ids: set[int | str]) -> None:
        for named, key in _each(self._db, "SELECT answers, key FROM documents WHERE answers = ?", ids - self._renamed):
            self._asking[named].add(key)
            self._renamed.add(named)


def _answers(document: Document) -> int | str | None:
    """The id of the parent whose text has to be looked up."""
    return identity(document.parent_id) if document.parent_id and not document.parent_text else None


def _each(db: apsw.Connection, statement: str, values: Iterable[int | str | None]) -> Iterator[Any]:
    return db.executemany(statement, [(value,) for value in values])
