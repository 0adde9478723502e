"""Brings a Neo4j database into step with a graph, changing only what differs.

Each element is compared by its stamp, which is written in the same transaction. So a load that was cut off is simply
run again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from hashlib import blake2b

import msgspec
from neo4j import Session
from neo4j.spatial import WGS84Point

from kg.graph import Edge, Node, Value
from kg.stores.cypher.tokens import quote_name
from kg.stores.neo4j_stamps import Loaded, Stamp, loaded_edges, loaded_nodes
from kg.stores.rows import POINT, STAMP
from kg.stores.tables.journal import Changed
from ontology.errors import StormChainError

_BATCH = 5000
_INDEXED = {"key", "id", "name", "type", "time", "start_time", POINT}
_INDEXES = """SHOW INDEXES YIELD entityType, type, labelsOrTypes, properties
WHERE entityType = 'NODE' AND type IN ['RANGE', 'POINT'] AND size(properties) = 1 RETURN labelsOrTypes, properties"""


class Changes(msgspec.Struct, frozen=True):
    nodes_added: int = 0
    nodes_updated: int = 0
    nodes_removed: int = 0
    edges_added: int = 0
    edges_updated: int = 0
    edges_removed: int = 0


class _Batches:
    """Runs statements about a `row` in batches, each a transaction, so that no memory limits the graph's size."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._waiting: defaultdict[str, list[object]] = defaultdict(list)
        self.counts: Counter[str] = Counter()  # by the fields of Changes
        self.ids: dict[str, str] = {}  # by key, of the nodes that statements have returned

    def add(self, change: str, statement: str, row: object) -> None:
        self.counts[change] += 1
        self._waiting[statement].append(row)
        if len(self._waiting[statement]) == _BATCH:
            self._run(statement)

    def flush(self) -> None:
        for statement in list(self._waiting):
            self._run(statement)

    def _run(self, statement: str) -> None:
        found = self._session.run(f"UNWIND $rows AS row {statement}", rows=self._waiting.pop(statement))
        self.ids.update((key, id_) for key, id_ in found)


def load(
    session: Session,
    nodes: Iterable[Node],
    edges: Iterable[Edge],
    workspace_id: str,
    *,
    replace: bool,
    only: Changed | None = None,
) -> Changes:
    """With `only`, the graph is what is left of those elements, and the rest of the database is taken to be right."""
    workspace = _digest(workspace_id)
    old_nodes = loaded_nodes(session, only)
    if not replace and any(node.stamp.workspace != workspace for node in old_nodes.values()):
        raise StormChainError("That Neo4j database holds another workspace. Give --replace to load this one instead.")
    old_edges, spare_edges = loaded_edges(session, old_nodes, only)
    batches = _Batches(session)
    batches.ids.update((key, node.id) for key, node in old_nodes.items())

    for node in _indexing(session, nodes):
        _put_node(batches, node, old_nodes.pop(node.key, None), workspace)
    batches.flush()
    for edge in edges:
        _put_edge(batches, edge, old_edges.pop((edge.source, edge.type, edge.target), None), workspace)
    for id_ in (*spare_edges, *(edge.id for edge in old_edges.values())):
        batches.add("edges_removed", "MATCH ()-[r]->() WHERE elementId(r) = row DELETE r", id_)
    batches.flush()
    for key in old_nodes.keys() & only.nodes if only else old_nodes:
        batches.add("nodes_removed", "MATCH (n) WHERE elementId(n) = row DETACH DELETE n", old_nodes[key].id)
    batches.flush()
    return Changes(**batches.counts)


def _indexing(session: Session, nodes: Iterable[Node]) -> Iterator[Node]:
    """Passes the nodes on, each once its broadest label has the indexes for it."""
    made = {(labels[0], names[0]) for labels, names in session.run(_INDEXES)}
    for node in nodes:
        for name in (STAMP, *_INDEXED.intersection(_properties(node))):
            if (node.labels[0], name) not in made:
                made.add((node.labels[0], name))
                session.run(_index(quote_name(node.labels[0]), name)).consume()
        yield node


def _index(label: str, name: str) -> str:
    if name == STAMP:  # which covers the key, so that the constraint puts no rule on the user's own nodes
        return f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{STAMP} IS UNIQUE"
    return f"CREATE {'POINT ' * (name == POINT)}INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{name})"


def _put_node(batches: _Batches, node: Node, before: Loaded | None, workspace: str) -> None:
    properties = _properties(node)
    stamp = Stamp(workspace, _digest(node), node.labels, tuple(sorted(properties))).text()
    if before is None:
        statement = f"CREATE (n{_labels(node.labels)}) SET n = row RETURN n.key, elementId(n)"
        batches.add("nodes_added", statement, _stamped(properties, stamp))
    elif before.text != stamp:
        statement = "MATCH (n) WHERE elementId(n) = row[0] SET n += row[1]"
        if before.stamp.labels != node.labels:  # each set of labels makes another statement for Neo4j to compile
            statement += f" REMOVE n{_labels(before.stamp.labels)} SET n{_labels(node.labels)}"
        batches.add("nodes_updated", statement, (before.id, _stamped(properties, stamp, before.stamp.properties)))


def _put_edge(batches: _Batches, edge: Edge, before: Loaded | None, workspace: str) -> None:
    stamp = Stamp(workspace, _digest(edge), (edge.type,), tuple(sorted(edge.properties))).text()
    if before is None:
        statement = (
            "MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1] "
            f"CREATE (a)-[r{_labels((edge.type,))}]->(b) SET r = row[2]"
        )
        row = batches.ids[edge.source], batches.ids[edge.target], _stamped(edge.properties, stamp)
        batches.add("edges_added", statement, row)
    elif before.text != stamp:
        statement = "MATCH ()-[r]->() WHERE elementId(r) = row[0] SET r += row[1]"
        batches.add("edges_updated", statement, (before.id, _stamped(edge.properties, stamp, before.stamp.properties)))


def _properties(node: Node) -> dict[str, Value | WGS84Point]:
    match node.properties:
        case {"lon": int(lon) | float(lon), "lat": int(lat) | float(lat)}:
            return {POINT: WGS84Point((lon, lat)), **node.properties, "key": node.key}
    return {**node.properties, "key": node.key}


def _stamped(properties: Mapping[str, object], stamp: str, earlier: Iterable[str] = ()) -> dict[str, object]:
    """Setting a property to null removes it."""
    return {**dict.fromkeys(earlier), **properties, STAMP: stamp}


def _digest(value: object) -> str:
    return blake2b(msgspec.msgpack.encode(value, order="deterministic"), digest_size=8).hexdigest()


@cache
def _labels(labels: tuple[str, ...]) -> str:
    return "".join(f":{quote_name(label)}" for label in labels)
