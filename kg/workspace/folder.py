"""A workspace's folder: its records, its graph, and the lock that lets one writer in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kg.stores.embedded import EmbeddedStore
from kg.workspace.format import UNPUBLISHED, connect, stored_format
from kg.workspace.record_file import RecordFile
from ontology.errors import StormChainError

# Seconds. A watching build holds the lock in bursts, and a correction must get its turn between them.
LOCK_WAIT = 10.0


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.records_file = path / "records.sqlite"
        self.graph_file = path / "graph.sqlite"
        self.ledger_file = path / "exported.sha256"

    def has_records(self) -> bool:
        return bool(stored_format(self.records_file))

    def has_graph(self) -> bool:
        """False too where the first build was stopped while it wrote the graph."""
        if not self.has_records():
            return self.graph_file.exists()
        with self.reading() as records:
            return self.graph_file.exists() and not records.setting(UNPUBLISHED)

    def store(self) -> EmbeddedStore:
        """The graph, for reading."""
        if not self.has_graph():
            raise self._empty()
        return EmbeddedStore(self.graph_file)

    @contextmanager
    def reading(self) -> Iterator[RecordFile]:
        if not self.has_records():
            raise self._empty()
        with connect(self.records_file) as db:
            yield RecordFile(db)

    @contextmanager
    def writing(self, *, create: bool = True) -> Iterator[RecordFile]:
        """The records, under the lock. The first writer makes the folder."""
        from filelock import FileLock, Timeout

        if not (self.has_records() or create):
            raise self._empty()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / "writer.lock").acquire(timeout=LOCK_WAIT)
        except Timeout:
            raise StormChainError(
                f"Another build, correction or load is using {self.path}. Run this again when it ends."
            ) from None
        except OSError as error:
            raise StormChainError(f"Cannot keep a workspace in {self.path}: {error.strerror}.") from error
        with lock, connect(self.records_file, writing=True) as db:
            yield RecordFile(db)

    def _empty(self) -> StormChainError:
        return StormChainError(f"There is no graph in {self.path}. Run `stormchain build FILE`, or give --workspace.")
