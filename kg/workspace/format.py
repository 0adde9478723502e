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

_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
-- What the user gave or a service answered, beside the texts. A key DOCUMENT or DOCUMENT/… goes with that document.
CREATE TABLE attachments (kind TEXT, key TEXT, content BLOB NOT NULL, PRIMARY KEY (kind, key));
CREATE TABLE documents (
    key TEXT NOT NULL UNIQUE,
    document BLOB NOT NULL,
    quoted INTEGER NOT NULL,
    parent TEXT,           -- the hash of the text that it answers, which the model reads too
    filed_under TEXT,
    model TEXT,            -- null while it waits to be tagged
    relevant INTEGER,
    tagging BLOB,
    grounder TEXT,         -- with the next, a cache
    reading BLOB
);
CREATE TABLE repeats (document BLOB NOT NULL);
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
            if writing and not version:
                _create(db)
            yield db
    except (apsw.CorruptError, apsw.NotADBError) as error:
        raise StormChainError(f"{records} is damaged ({error}). Restore it, or build in a new folder.") from error
    except apsw.Error as error:
        raise StormChainError(
            f"Cannot use {records} ({error}). Check the folder and its free space, and run the same command again."
        ) from error


def _create(db: apsw.Connection) -> None:
    db.pragma("journal_mode", "wal")  # so that reading goes on beside a long change
    with db:
        db.execute(f"{_TABLES} PRAGMA user_version = {FORMAT}")
        db.executemany("INSERT INTO settings VALUES (?, ?)", [("id", uuid4().hex), (UNPUBLISHED, True)])
