"""The graph in a Neo4j server, through the official driver."""

import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock
from neo4j import READ_ACCESS, WRITE_ACCESS, GraphDatabase, Session
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from kg.graph import Graph
from kg.stores.cypher.for_neo4j import column_names, rebuild
from kg.stores.cypher.parameters import used_parameters
from kg.stores.cypher.safety import read_only_tokens
from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j_following import follow
from kg.stores.neo4j_loading import Changes, load
from kg.stores.neo4j_uris import UnreachableError, check_uri
from kg.stores.neo4j_values import keys_of_ends, plain
from kg.stores.rows import Rows, out_of_time
from ontology.errors import StormChainError

_CONNECT_SECONDS = 5
_POSITION = re.compile(r" \(line \d+, column \d+ \(offset: \d+\)\).*", re.DOTALL)  # in the rebuilt query, so no help

# Or the driver would print its own account of a broken connection beside our error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Neo4jStore:
    """Use it in a `with` block, which connects at once. Credentials come from NEO4J_USERNAME and NEO4J_PASSWORD."""

    def __init__(self, uri: str) -> None:
        check_uri(uri)
        password = os.environ.get("NEO4J_PASSWORD")
        self._driver = GraphDatabase.driver(
            uri.removesuffix("/"),
            auth=(os.environ.get("NEO4J_USERNAME") or "neo4j", password) if password else None,
            connection_timeout=_CONNECT_SECONDS,
            connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
        self.uri = uri

    def __enter__(self) -> Self:
        try:
            with self._plain_errors():
                self._driver.verify_connectivity()
        except BaseException:
            self._driver.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._driver.close()

    def write(self, graph: Graph, *, workspace_id: str, replace: bool = False) -> Changes:
        """Brings the database into step with the graph. `replace` lets it take the place of another workspace."""
        with self._plain_errors(), self._session(WRITE_ACCESS) as session:
            return load(session, graph.nodes, graph.edges, workspace_id, replace=replace)

    def follow(self, store: EmbeddedStore, *, workspace_id: str, replace: bool = False) -> Changes:
        """As `write`, from a store and at a cost that follows what has changed in it since the last call."""
        with _in_turn(store.path.with_name("neo4j.lock")), self._plain_errors(), self._session(WRITE_ACCESS) as session:
            return follow(session, self.uri, store, workspace_id, replace=replace)

    def query(self, cypher: str, parameters: Mapping[str, object] | None = None, *, timeout: float = 30) -> Rows:
        tokens = read_only_tokens(cypher)
        rebuilt, strings = rebuild(cypher, tokens)
        values = used_parameters(tokens, parameters) | strings
        if timeout <= 0:  # which Neo4j would take for no limit
            raise out_of_time(timeout)
        with self._plain_errors(timeout), self._session(READ_ACCESS) as session:
            transaction = session.begin_transaction(timeout=timeout)  # never committed
            result = transaction.run(rebuilt, values)
            columns = column_names(cypher, tokens, list(result.keys()))
            records = list(result)
            keys = keys_of_ends(transaction, result.graph().relationships)
        return Rows(columns, [dict(zip(columns, plain(list(record), keys), strict=True)) for record in records])

    @contextmanager
    def _session(self, access: str) -> Iterator[Session]:
        with self._driver.session(default_access_mode=access, fetch_size=-1) as session:
            try:
                yield session
            except KeyboardInterrupt:
                # Closing the session would wait for the server. Dropping the connection makes the server stop.
                if connection := session._connection:
                    connection.kill()  # type: ignore[no-untyped-call]
                raise

    @contextmanager
    def _plain_errors(self, timeout: float | None = None) -> Iterator[None]:
        try:
            yield
        except Neo4jError as error:
            code = error.code or ""
            if timeout is not None and "TransactionTimedOut" in code:
                raise out_of_time(timeout) from None
            if isinstance(error, AuthError) or "AuthenticationRateLimit" in code:
                problem = f"Neo4j at {self.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            else:
                problem = "Neo4j refused: " + " ".join(_POSITION.sub("", error.message or code).split())
            raise StormChainError(problem) from None
        except (DriverError, OSError) as error:
            raise UnreachableError(
                f"Cannot reach Neo4j at {self.uri}. Check that it is running and that this is its Bolt port, "
                "then run this again."
            ) from error


@contextmanager
def _in_turn(lock: Path) -> Iterator[None]:
    """Two loads at once would each add what is missing."""
    try:
        held = FileLock(lock).acquire()
    except OSError as error:
        raise StormChainError(f"Cannot write in {lock.parent}: {error.strerror}. Load a copy of it.") from error
    with held:
        yield
