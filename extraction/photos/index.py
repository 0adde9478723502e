"""What has been worked out about each reference photo, kept until its file changes."""

from collections.abc import Callable
from os import fsencode
from pathlib import Path

import apsw

from ontology.errors import StormChainError

_TABLE = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS facts (kind TEXT, file BLOB, stamp TEXT, content BLOB, PRIMARY KEY (kind, file));
"""


def stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


class Index:
    """Each fact is saved as it is made, so interrupted indexing carries on where it stopped."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._db = apsw.Connection(str(path))
            self._db.set_busy_timeout(30_000)
            self._db.execute(_TABLE)
        except apsw.Error as error:
            raise StormChainError(f"Cannot use the index {path} ({error}). Delete it, and it is made again.") from error

    def fact(self, kind: str, file: Path, make: Callable[[Path], bytes]) -> bytes:
        key = (kind, fsencode(file.resolve()), stamp(file))
        content: bytes | None = self._db.execute(
            "SELECT content FROM facts WHERE kind = ? AND file = ? AND stamp = ?", key
        ).get
        if content is None:
            content = make(file)
            self._db.execute("REPLACE INTO facts VALUES (?, ?, ?, ?)", (*key, content))
        return content
