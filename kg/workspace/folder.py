"""A workspace's folder: its records, its graph, and the lock that lets one writer in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from kg.stores.embedded import EmbeddedStore
from kg.workspace.format import stored_format
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from kg.workspace.record_file import RecordFile


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.records_file = path / "records.sqlite"
        self.graph_file = path / "graph.sqlite"
        self.ledger_file = path / "exported.sha256"

    def store(self) -> EmbeddedStore:
        """The graph, for reading."""
        if not self.graph_file.exists():
            raise self._empty()
        stored_format(self.records_file)
        return EmbeddedStore(self.graph_file)

    @contextmanager
    def reading(self) -> Iterator["RecordFile"]:
        from kg.workspace.record_file import open_records

        if not self.records_file.exists():
            raise self._empty()
        with open_records(self.records_file) as records:
            yield records

    @contextmanager
    def writing(self, *, create: bool = True) -> Iterator["RecordFile"]:
        """The records, under the lock. The first writer makes the folder."""
        from filelock import FileLock, Timeout

        from kg.workspace.record_file import open_records

        if not (create or self.records_file.exists()):
            raise self._empty()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / "writer.lock").acquire(blocking=False)
        except Timeout:
            raise StormChainError(f"Another build or load is using {self.path}. Run this again when it ends.") from None
        except OSError as error:
            raise StormChainError(f"Cannot keep a workspace in {self.path}: {error.strerror}.") from error
        with lock, open_records(self.records_file) as records:
            yield records

    def _empty(self) -> StormChainError:
        return StormChainError(f"There is no graph in {self.path}. Run `stormchain build FILE`, or give --workspace.")
