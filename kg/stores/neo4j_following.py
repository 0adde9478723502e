"""Keeps Neo4j in step with the embedded store, by sending only what its journal names since the last load.

That is sound only if nobody has written to the database since. Neo4j's bookmark, which names the database and its last
transaction, tells. In any doubt the whole graph is compared.
"""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from neo4j import Session

from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j_loading import Changes, load


class _Receipt(NamedTuple):
    bookmarks: list[str]
    version: str  # of the graph that was loaded


class _State(NamedTuple):
    bookmarks: list[str]
    nodes: int
    edges: int


def follow(session: Session, uri: str, store: EmbeddedStore, workspace_id: str, *, replace: bool) -> Changes:
    file = store.path.with_name("neo4j.loads")
    receipts, before = _receipts(file), _state(session)
    last = receipts.get(uri)
    with store.reading() as snapshot:
        only = snapshot.changed_since(last.version) if last and last.bookmarks == before.bookmarks else None
        if only and not any(only):
            return Changes()
        part = only and snapshot.elements(only)
        nodes, edges = (part.nodes, part.edges) if part else (snapshot.nodes(), snapshot.edges())
        changes = load(session, nodes, edges, workspace_id, replace=replace, only=only)
    after = _state(session)
    grown = changes.nodes_added - changes.nodes_removed, changes.edges_added - changes.edges_removed
    if (after.nodes - before.nodes, after.edges - before.edges) == grown:  # or somebody wrote meanwhile
        with suppress(OSError):  # a receipt only saves time
            file.write_bytes(msgspec.json.encode(receipts | {uri: _Receipt(after.bookmarks, snapshot.version)}))
    return changes


def _receipts(file: Path) -> dict[str, _Receipt]:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(file.read_bytes(), type=dict[str, _Receipt])
    return {}


def _state(session: Session) -> _State:
    nodes, edges = session.run("RETURN COUNT { () }, COUNT { ()-[]->() }").single(strict=True)
    return _State(sorted(session.last_bookmarks().raw_values), nodes, edges)
