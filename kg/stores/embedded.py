"""The graph in one SQLite file, queried in Cypher."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import apsw

from kg.graph import Graph
from kg.stores.opening import WAIT_MS, open_to_read
from kg.stores.rows import Rows
from kg.stores.sql.querying import answer
from kg.stores.tables import journal, layout
from kg.stores.tables.patching import StoredPatch
from kg.stores.tables.reading import Snapshot
from ontology.errors import StormChainError

_CACHE = "PRAGMA cache_size = -65536"


class EmbeddedStore:
    """Holds no connection between calls, so threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def patching(self) -> Iterator[StoredPatch]:
        """One transaction. Until it ends, readers see the last whole graph."""
        with self._transaction() as db:
            if layout.is_current(db):
                journal.start_noting(db)
            else:
                layout.create(db)
            yield (patch := StoredPatch(db))
            patch.finish()
            journal.close_version(db)

    def write(self, graph: Graph) -> None:
        """Brings the file into step with a whole graph."""
        with self.patching() as patch:
            patch.put("", graph)
            patch.drop_others()
            patch.stamp = None

    def forget_changes(self) -> None:
        """The journal holds the keys of what was removed, and a place's key can hold words of a text."""
        with self._transaction() as db:
            journal.forget(db)

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        with self._plain_errors(), closing(open_to_read(self.path, apsw.SQLITE_OPEN_READONLY)) as db:
            db.execute(f"{_CACHE}; BEGIN")
            if not layout.is_current(db):
                raise StormChainError(f"{self.path} holds no graph that this StormChain reads. Run `stormchain build`.")
            yield Snapshot(db)

    @contextmanager
    def steady(self) -> Iterator["EmbeddedStore"]:
        """A store whose answers all come from the graph as it is now, whatever is built meanwhile. For one thread."""
        with self.reading() as snapshot:
            yield _SteadyStore(self.path, snapshot)

    def version(self) -> str:
        """It is quick to read, and changes whenever the graph does."""
        with self.reading() as snapshot:
            return snapshot.version

    def read(self) -> Graph:
        """The whole graph, with nodes in order of key, and edges of source, type and target."""
        with self.reading() as snapshot:
            return snapshot.graph()

    def read_part(self, keys: Sequence[str], *, along: Sequence[str], against: str) -> Graph:
        """Some nodes and all that they reach, along some types of edge or against one. Its edges have no properties."""
        with self.reading() as snapshot:
            return snapshot.part(keys, along, against)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None, *, timeout: float = 30) -> Rows:
        """Runs read-only Cypher, for at most `timeout` seconds."""
        with self.reading() as snapshot:
            return answer(snapshot, cypher, parameters, timeout)

    @contextmanager
    def _transaction(self) -> Iterator[apsw.Connection]:
        with self._plain_errors(), closing(apsw.Connection(str(self.path))) as db:
            db.set_busy_timeout(WAIT_MS)
            db.execute("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL").fetchall()
            db.execute(f"PRAGMA secure_delete = ON; {_CACHE}; BEGIN IMMEDIATE").fetchall()
            yield db
            db.execute("COMMIT")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except apsw.BusyError as error:
            raise StormChainError(f"Another build is writing {self.path}. Try again when it has finished.") from error
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError) as error:
            raise StormChainError(f"{self.path} holds no whole graph ({error}). Delete it and build again.") from error
        except apsw.Error as error:
            raise StormChainError(f"Cannot use {self.path} ({error}). Check the folder and its free space.") from error


class _SteadyStore(EmbeddedStore):
    def __init__(self, path: Path, snapshot: Snapshot) -> None:
        super().__init__(path)
        self._snapshot = snapshot

    @contextmanager
    def reading(self) -> Iterator[Snapshot]:
        yield self._snapshot
