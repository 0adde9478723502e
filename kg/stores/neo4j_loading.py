"""Brings a Neo4j database into step with a graph, changing only what differs.

Each element is compared by its stamp, which is written in the same transaction. So a load that was cut off is simply
run again.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import Any

import msgspec
from neo4j import Session
from neo4j.spatial import WGS84Point

from kg.graph import Edge, Graph, Node, Value
from kg.stores.cypher.tokens import quote_name
from kg.stores.neo4j_stamps import Loaded, Stamp, loaded_edges, loaded_nodes
from kg.stores.rows import POINT, STAMP
from kg.stores.tables.journal import Changed, Ends
from ontology.errors import StormChainError

_BATCH = 5000
_INDEXED = ("key", "id", "name", "type", "time", "start_time")


class Changes(msgspec.Struct, frozen=True):
    nodes_added: int = 0
    nodes_updated: int = 0
    nodes_removed: int = 0
    edges_added: int = 0
    edges_updated: int = 0
    edges_removed: int = 0


_Batches = defaultdict[str, list[object]]  # a statement about `row` -> its rows


def load(session: Session, graph: Graph, workspace_id: str, *, replace: bool, only: Changed | None = None) -> Changes:
    """With `only`, the graph is what is left of those elements, and the rest of the database is taken to be right."""
    workspace = _digest(workspace_id)
    old_nodes = loaded_nodes(session, only)
    if not replace and any(node.stamp.workspace != workspace for node in old_nodes.values()):
        raise StormChainError("That Neo4j database holds another workspace. Give --replace to load this one instead.")
    old_edges, spare_edges = loaded_edges(session, old_nodes, only)
    _create_indexes(session, graph.nodes)

    in_question = old_nodes.keys() & only.nodes if only else old_nodes.keys()
    gone_nodes = [old_nodes[key].id for key in in_question - {node.key for node in graph.nodes}]
    gone_edges = spare_edges + [old_edges[ends].id for ends in old_edges.keys() - map(_ends, graph.edges)]
    _run(session, {"MATCH ()-[r]->() WHERE elementId(r) = row DELETE r": gone_edges})
    _run(session, {"MATCH (n) WHERE elementId(n) = row DETACH DELETE n": gone_nodes})

    new_nodes, changed_nodes = _node_batches(graph.nodes, old_nodes, workspace)
    ids = {key: node.id for key, node in old_nodes.items()} | dict(_run(session, new_nodes))
    _run(session, changed_nodes)
    new_edges, changed_edges = _edge_batches(graph.edges, old_edges, ids, workspace)
    _run(session, new_edges | changed_edges)
    return Changes(
        *(_count(new_nodes), _count(changed_nodes), len(gone_nodes)),
        *(_count(new_edges), _count(changed_edges), len(gone_edges)),
    )


def _create_indexes(session: Session, nodes: Iterable[Node]) -> None:
    """The constraint is on the stamp, which covers the key, so that it puts no rule on the user's own nodes."""
    properties: defaultdict[str, set[str]] = defaultdict(set)
    for node in nodes:
        properties[node.labels[0]].update(_properties(node))
    with session.begin_transaction() as transaction:
        for broadest, names in sorted(properties.items()):
            label = quote_name(broadest)
            transaction.run(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{STAMP} IS UNIQUE")
            for name in sorted(names.intersection(_INDEXED)):
                transaction.run(f"CREATE INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{name})")
            if POINT in names:
                transaction.run(f"CREATE POINT INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{POINT})")


def _node_batches(nodes: Iterable[Node], old: Mapping[str, Loaded], workspace: str) -> tuple[_Batches, _Batches]:
    new: _Batches = defaultdict(list)
    changed: _Batches = defaultdict(list)
    for node in nodes:
        properties = _properties(node)
        stamp = Stamp(workspace, _digest(node), node.labels, tuple(sorted(properties)))
        before = old.get(node.key)
        if before is None:
            statement = f"CREATE (n{_labels(node.labels)}) SET n = row RETURN n.key, elementId(n)"
            new[statement].append(_stamped(properties, stamp))
        elif before.stamp != stamp:
            statement = (
                "MATCH (n) WHERE elementId(n) = row[0] "
                f"REMOVE n{_labels(before.stamp.labels)} SET n{_labels(node.labels)}, n += row[1]"
            )
            changed[statement].append((before.id, _stamped(properties, stamp, before.stamp.properties)))
    return new, changed


def _edge_batches(
    edges: Iterable[Edge], old: Mapping[Ends, Loaded], ids: Mapping[str, str], workspace: str
) -> tuple[_Batches, _Batches]:
    new: _Batches = defaultdict(list)
    changed: _Batches = defaultdict(list)
    for edge in edges:
        stamp = Stamp(workspace, _digest(edge), (edge.type,), tuple(sorted(edge.properties)))
        before = old.get(_ends(edge))
        if before is None:
            statement = (
                "MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1] "
                f"CREATE (a)-[r:{quote_name(edge.type)}]->(b) SET r = row[2]"
            )
            new[statement].append((ids[edge.source], ids[edge.target], _stamped(edge.properties, stamp)))
        elif before.stamp != stamp:
            statement = "MATCH ()-[r]->() WHERE elementId(r) = row[0] SET r += row[1]"
            changed[statement].append((before.id, _stamped(edge.properties, stamp, before.stamp.properties)))
    return new, changed


def _properties(node: Node) -> dict[str, Value | WGS84Point]:
    match node.properties:
        case {"lon": int(lon) | float(lon), "lat": int(lat) | float(lat)}:
            return {POINT: WGS84Point((lon, lat)), **node.properties, "key": node.key}
    return {**node.properties, "key": node.key}


def _stamped(properties: Mapping[str, object], stamp: Stamp, earlier: Iterable[str] = ()) -> dict[str, object]:
    """Setting a property to null removes it."""
    return {**dict.fromkeys(earlier), **properties, STAMP: msgspec.json.encode(stamp).decode()}


def _run(session: Session, batches: Mapping[str, list[Any]]) -> list[Any]:
    """Each batch is a transaction of its own, so that the server's memory does not limit the graph's size."""
    answers: list[Any] = []
    for statement, rows in batches.items():
        for start in range(0, len(rows), _BATCH):
            answers += session.run(f"UNWIND $rows AS row {statement}", rows=rows[start : start + _BATCH])
    return answers


def _count(batches: _Batches) -> int:
    return sum(map(len, batches.values()))


def _digest(value: object) -> str:
    return blake2b(msgspec.msgpack.encode(value, order="deterministic"), digest_size=8).hexdigest()


def _ends(edge: Edge) -> Ends:
    return edge.source, edge.type, edge.target


def _labels(labels: Iterable[str]) -> str:
    return "".join(f":{quote_name(label)}" for label in labels)
