"""Open an SQLite file to read it, even where nothing can be written beside it."""

from pathlib import Path

import apsw

WAIT_MS = 30_000


def open_to_read(path: Path, flags: int) -> apsw.Connection:
    """Readers share an index of the log in a file. A full or read-only disk forbids that, and any writing too."""
    db = apsw.Connection(str(path), flags)
    db.set_busy_timeout(WAIT_MS)
    try:
        db.pragma("schema_version")
    except (apsw.IOError, apsw.FullError, apsw.CantOpenError, apsw.ReadOnlyError):
        db.close()
        log = Path(f"{path}-wal")
        access = f"vfs={apsw.vfs_names()[0]}-none" if log.exists() and log.stat().st_size else "immutable=1"
        db = apsw.Connection(f"{path.absolute().as_uri()}?{access}", apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        db.pragma("locking_mode", "exclusive")  # which keeps the index in memory
    return db
