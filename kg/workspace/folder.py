"""A workspace's folder: its records, its graph, and the lock that lets one writer in."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
        self._lock_file = path / "writer.lock"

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
        """The records, under the lock. The first writer makes them, and leaves none if it fails with no row stored."""
        from filelock import FileLock, Timeout

        if not (self.has_records() or create):
            raise self._empty()
        try:
            had_folder = self.path.exists()
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._lock_file).acquire(timeout=LOCK_WAIT)
        except Timeout:
            raise StormChainError(
                f"Another build, correction or load is using {self.path}. Run this again when it ends."
            ) from None
        except OSError as error:
            raise StormChainError(f"Cannot keep a workspace in {self.path}: {error.strerror}.") from error
        with lock:
            is_first = not self.records_file.exists()
            try:
                with connect(self.records_file, writing=True) as db:
                    yield RecordFile(db)
            except BaseException:
                if is_first:
                    self._discard_if_unused(keep_folder=had_folder)
                raise

    def _discard_if_unused(self, *, keep_folder: bool) -> None:
        with suppress(OSError, StormChainError):  # the fault that led here is the one to tell
            with connect(self.records_file) as db:
                if self.graph_file.exists() or RecordFile(db).count():
                    return
            self.records_file.unlink()
            self._lock_file.unlink()
            if not keep_folder:
                self.path.rmdir()

    def _empty(self) -> StormChainError:
        return StormChainError(f"There is no graph in {self.path}. Run `stormchain build FILE`, or give --workspace.")
