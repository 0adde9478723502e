"""The graph in one SQLite file, queried in Cypher through graphqlite."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import apsw
import graphqlite

from kg.graph import Graph
from kg.stores.graphqlite import tables
from kg.stores.graphqlite.querying import answer
from kg.stores.opening import WAIT_MS, open_to_read
from kg.stores.rows import Rows
from ontology.errors import StormChainError

_MOST_DRIFT = 0.1


class EmbeddedStore:
    """Holds no connection between calls, so threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, graph: Graph) -> None:
        """Brings the file into step with the graph. Until that is done, readers see the last whole graph."""
        with self._connect(apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE) as db:
            db.execute("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -131072").fetchall()
            graphqlite.load(db)
            db.execute("PRAGMA foreign_keys = ON; BEGIN IMMEDIATE")
            tables.write_graph(db, graph)
            _keep_statistics(db, len(graph.nodes))
            db.execute("COMMIT")

    def read(self) -> Graph:
        """The whole graph, with nodes in order of key, and edges of source, type and target."""
        with self._snapshot() as db:
            return tables.read_graph(db)

    def read_part(self, keys: Sequence[str], *, along: Sequence[str], against: str) -> Graph:
        """Some nodes and all that they reach, along some types of edge or against one. Its edges have no properties."""
        with self._snapshot() as db:
            return tables.read_part(db, keys, along, against)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None, *, timeout: float = 30) -> Rows:
        """Runs read-only Cypher, for at most `timeout` seconds."""
        with self._snapshot() as db:
            return answer(db, cypher, parameters, timeout)

    @contextmanager
    def _connect(self, flags: int) -> Iterator[apsw.Connection]:
        try:
            reading = flags == apsw.SQLITE_OPEN_READONLY
            with closing(open_to_read(self.path, flags) if reading else apsw.Connection(str(self.path), flags)) as db:
                db.set_busy_timeout(WAIT_MS)
                yield db
        except apsw.BusyError as error:
            raise StormChainError(f"Another build is writing {self.path}. Try again when it has finished.") from error
        except (apsw.CorruptError, apsw.NotADBError, apsw.SQLError) as error:
            raise StormChainError(f"{self.path} holds no whole graph ({error}). Delete it and build again.") from error
        except apsw.Error as error:
            raise StormChainError(f"Cannot use {self.path} ({error}). Check the folder and its free space.") from error

    @contextmanager
    def _snapshot(self) -> Iterator[apsw.Connection]:
        with self._connect(apsw.SQLITE_OPEN_READONLY) as db:
            db.execute("BEGIN")
            yield db


def _keep_statistics(db: apsw.Connection, nodes: int) -> None:
    """SQLite plans queries from them. They serve until the graph has grown or shrunk by a tenth."""
    known = "SELECT CAST(stat AS INTEGER) FROM sqlite_stat1 WHERE tbl = 'nodes'"
    counted = db.table_exists("main", "sqlite_stat1") and db.execute(known).get
    if not counted or abs(nodes - counted) > _MOST_DRIFT * counted:
        # The limit also keeps ANALYZE from storing samples of text, which would outlive their documents.
        db.execute("PRAGMA analysis_limit = 1000; ANALYZE").fetchall()
        # Joins are planned from these two tables, whose first rows, a few busy nodes, are nothing like the rest.
        db.execute("PRAGMA analysis_limit = 0; ANALYZE edges; ANALYZE node_labels").fetchall()
