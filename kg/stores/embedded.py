"""The graph in one SQLite file, queried in Cypher through graphqlite."""

import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import apsw
import graphqlite
import msgspec

from kg.graph import Graph
from kg.stores import tables
from kg.stores.rows import Rows, node_json, path_json, relationship_json
from ontology.errors import StormChainError

_WAIT_FOR_WRITER_MS = 30_000


class EmbeddedStore:
    """Holds no connection between calls, so threads and processes can share it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, graph: Graph) -> None:
        """Brings the file into step with the graph. Until that is done, readers see the last whole graph."""
        with self._connect(apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE) as db:
            db.execute("PRAGMA journal_mode = WAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -131072").fetchall()
            graphqlite.load(db)
            db.execute("PRAGMA foreign_keys = ON; BEGIN IMMEDIATE; PRAGMA defer_foreign_keys = ON")
            tables.write_graph(db, graph)
            db.execute("PRAGMA analysis_limit = 1000; ANALYZE; COMMIT").fetchall()

    def read(self) -> Graph:
        """The whole graph, with nodes in order of key, and edges of source, type and target."""
        with self._snapshot() as db:
            return tables.read_graph(db)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None, *, timeout: float = 30) -> Rows:
        with self._snapshot() as db:
            graphqlite.load(db)
            deadline = time.monotonic() + timeout
            db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            try:
                answer = db.execute("SELECT cypher(?, ?)", (cypher, msgspec.json.encode(parameters or {}).decode())).get
            except apsw.Error as error:
                if time.monotonic() > deadline:
                    raise StormChainError(f"The query was stopped after {timeout:g} s. Narrow it.") from None
                raise StormChainError(f"The query failed: {error}") from None
            rows = [_plain(db, row) for row in msgspec.json.decode(answer)]
            return Rows(list(rows[0]) if rows else [], rows)

    @contextmanager
    def _connect(self, flags: int) -> Iterator[apsw.Connection]:
        try:
            with closing(apsw.Connection(str(self.path), flags)) as db:
                db.set_busy_timeout(_WAIT_FOR_WRITER_MS)
                yield db
        except apsw.Error as error:
            raise StormChainError(f"Cannot use the graph in {self.path} ({error}). Build it again.") from error

    @contextmanager
    def _snapshot(self) -> Iterator[apsw.Connection]:
        with self._connect(apsw.SQLITE_OPEN_READONLY) as db:
            db.execute("BEGIN")
            yield db


def _plain(db: apsw.Connection, value: Any) -> Any:
    match value:
        case {"id": int(id_), "labels": _, "properties": _}:
            record = tables.read_record(db, "node", id_)
            return node_json(record.names[1:], {**record.properties, "key": record.names[0]})
        case {"id": int(id_), "type": _, "properties": _}:
            record = tables.read_record(db, "edge", id_)
            return relationship_json(record.names[0], record.names[1], record.names[2], record.properties)
        case {"nodes": list(nodes), "rels": list(relationships)}:
            return path_json(_plain(db, nodes), _plain(db, relationships))
        case dict():
            return {name: _plain(db, item) for name, item in value.items()}
        case list():
            return [_plain(db, item) for item in value]
    return value
