"""What one build keeps for the next: the tables named cached_… beside the records, which hold for one graph."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from uuid import uuid4

from extraction.fingerprints import fingerprint_of, grounding_code
from extraction.word_vectors import SHIPPED
from kg.graph import Patch
from kg.stores.embedded import EmbeddedStore
from kg.workspace.erasing import REMAINS
from kg.workspace.record_file import RecordFile

_STAMP = "stamp"


@contextmanager
def patching(records: RecordFile, store: EmbeddedStore) -> Iterator[Patch]:
    """The graph is committed on leaving, and the records after it. A stamp in both shows if the second did not follow.

    Everything is then derived again, as it is by other code, and after a removal, which no cache may outlive.
    """
    with store.patching() as patch:
        if afresh := records.setting(_STAMP) != f"{patch.stamp} {_code()}" or records.setting(REMAINS):
            for (table,) in records.db.execute(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'cached_*'"
            ).fetchall():
                records.db.execute(f"DROP TABLE {table}")
        yield patch
        if afresh:
            patch.drop_others()
        patch.stamp = uuid4().hex
        records.set(_STAMP, f"{patch.stamp} {_code()}")
        records.flush()


@cache
def _code() -> str:
    """Changes with any code or data that the graph depends on, but for the tagger, whose output is recorded."""
    return grounding_code() + fingerprint_of([*Path(__file__).parents[1].rglob("*.*"), SHIPPED])
