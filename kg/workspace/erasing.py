"""After a removal, leave no trace in the files: SQLite keeps deleted bytes in its log, and in the gaps of its pages."""

from contextlib import closing
from pathlib import Path

import apsw

from kg.stores.embedded import EmbeddedStore
from kg.stores.opening import WAIT_MS
from kg.workspace.record_file import RecordFile
from ontology.errors import StormChainError

# A setting that stands from a removal until its remains are erased, so that the next writer finishes the work.
REMAINS = "remains"


def erase_remains(records: RecordFile, store: EmbeddedStore) -> None:
    if not records.setting(REMAINS):
        return
    store.forget_changes()
    for path in (store.path, records.path):
        _rewrite(path)
    records.set(REMAINS, False)


def _rewrite(path: Path) -> None:
    try:
        with closing(apsw.Connection(str(path))) as db:
            db.set_busy_timeout(WAIT_MS)
            db.execute("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; VACUUM").fetchall()
            db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
    except apsw.Error as error:
        raise StormChainError(
            f"Removed text may still lie in {path} ({error}). Free some space, close what reads it, and run this again."
        ) from error
