"""A workspace's records on disk: their tables, the version of that layout, and how SQLite's faults are told."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import apsw

from kg.stores.opening import WAIT_MS, open_to_read
from ontology.errors import StormChainError

FORMAT = 1
# A setting that stands until the first graph is whole.
UNPUBLISHED = "unpublished"
_CACHE_KB = 48_000  # the indexes of some 200,000 texts, which are written in no order

_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
-- What the user gave or a service answered, beside the texts. A key DOCUMENT or DOCUMENT/… goes with that document.
CREATE TABLE attachments (kind TEXT, key TEXT, content BLOB NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE documents (
    key TEXT NOT NULL UNIQUE,
    quoted INTEGER NOT NULL,
    identity NOT NULL,     -- its id, in the form in which a comment names it
    answers,               -- the identity of its parent, where its row does not hold the parent's text
    parent TEXT,           -- the key of the document that this names
    post TEXT NOT NULL,    -- the hash of what the model reads: its text and its parent's
    filed_under TEXT,
    model TEXT,            -- null while it waits to be tagged
    relevant INTEGER,
    grounder TEXT,         -- with `reading`, a cache
    document BLOB NOT NULL,
    tagging BLOB,
    reading BLOB
);
CREATE INDEX identities ON documents (identity);
CREATE INDEX comments ON documents (answers) WHERE answers IS NOT NULL;
CREATE INDEX models ON documents (model);
CREATE INDEX grounders ON documents (relevant, grounder, quoted);
CREATE TABLE repeats (key TEXT, document BLOB, PRIMARY KEY (key, document)) WITHOUT ROWID;
CREATE TABLE quotations (key TEXT, quoter TEXT, PRIMARY KEY (key, quoter)) WITHOUT ROWID;
-- The documents that the graph has yet to follow.
CREATE TABLE changed (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER document_changed AFTER UPDATE OF document, filed_under, tagging, reading ON documents
    WHEN (old.relevant OR new.relevant) AND (old.document, old.filed_under, old.tagging, old.reading)
        IS NOT (new.document, new.filed_under, new.tagging, new.reading)
    BEGIN INSERT INTO changed VALUES (new.key) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER document_gone AFTER DELETE ON documents
    BEGIN INSERT INTO changed VALUES (old.key) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER repeat_come AFTER INSERT ON repeats
    BEGIN INSERT INTO changed VALUES (new.key) ON CONFLICT DO NOTHING; END;
CREATE TRIGGER repeat_gone AFTER DELETE ON repeats
    BEGIN INSERT INTO changed VALUES (old.key) ON CONFLICT DO NOTHING; END;
-- `witness` is the key of a text of the same file, if it gave any, since two files can share a name.
CREATE TABLE unreadable (file TEXT NOT NULL, witness TEXT, row BLOB NOT NULL);
CREATE INDEX unreadable_files ON unreadable (file, witness);
"""


def stored_format(records: Path) -> int:
    """0 for a workspace not yet made. A newer format is refused, with nothing touched."""
    if not records.exists():
        return 0
    with connect(records) as db:
        return int(db.pragma("user_version"))


@contextmanager
def connect(records: Path, *, writing: bool = False) -> Iterator[apsw.Connection]:
    """The first writer makes the tables."""
    try:
        opened = apsw.Connection(str(records)) if writing else open_to_read(records, apsw.SQLITE_OPEN_READWRITE)
        with closing(opened) as db:
            db.set_busy_timeout(WAIT_MS)
            if (version := db.pragma("user_version")) > FORMAT:
                raise StormChainError(
                    f"{records.parent} was made by a newer StormChain (format {version}). Upgrade to open it."
                )
            db.pragma("secure_delete", True)
            db.pragma("cache_size", -_CACHE_KB)
            db.pragma("temp_store", "memory")  # no text is written outside the folder
            if writing and not version:
                create_tables(db)
            yield db
    except (apsw.CorruptError, apsw.NotADBError) as error:
        raise StormChainError(f"{records} is damaged ({error}). Restore it, or build in a new folder.") from error
    except apsw.Error as error:
        raise StormChainError(
            f"Cannot use {records} ({error}). Check the folder and its free space, and run the same command again."
        ) from error


def create_tables(db: apsw.Connection) -> None:
    db.pragma("journal_mode", "wal")  # so that reading goes on beside a long change
    with db:
        db.execute(f"{_TABLES} PRAGMA user_version = {FORMAT}")
        db.executemany("INSERT INTO settings VALUES (?, ?)", [("id", uuid4().hex), (UNPUBLISHED, True)])
