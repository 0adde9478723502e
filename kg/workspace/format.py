"""The version of a workspace's layout, kept in its records file."""

from contextlib import closing
from pathlib import Path

import apsw

from ontology.errors import StormChainError

FORMAT = 1


def stored_format(records: Path) -> int:
    """0 for a workspace not yet made. A newer format is refused, with nothing touched."""
    if not records.exists():
        return 0
    try:
        with closing(apsw.Connection(str(records))) as db:
            db.set_busy_timeout(30_000)
            version = int(db.pragma("user_version"))
    except apsw.Error as error:
        raise StormChainError(f"Cannot read the records in {records}: {error}") from error
    if version > FORMAT:
        raise StormChainError(
            f"{records.parent} was made by a newer StormChain (format {version}). Upgrade to open it."
        )
    return version
