"""Keeps graphqlite's tables in step with a graph. Its own MERGE is thousands of times slower than these inserts."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

import apsw
import msgspec

from kg.graph import Edge, Graph, Node, Value
from kg.stores.graphqlite.values import SCALAR_TYPES, Type, stored

Element = Literal["node", "edge"]

# Beside graphqlite's tables, each element is kept whole: to compare with the next graph, and to read back exactly.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS node_records (id INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE, record BLOB);
CREATE TABLE IF NOT EXISTS edge_records (id INTEGER PRIMARY KEY REFERENCES edges ON DELETE CASCADE, record BLOB);
CREATE TABLE IF NOT EXISTS property_types (name TEXT, type TEXT, PRIMARY KEY (name, type));
"""
_TABLE_BY_TYPE = {str: "text", datetime: "text", bool: "int", int: "int", float: "real"}


class Record(msgspec.Struct, array_like=True, gc=False):
    """A node (its key, then its labels) or an edge (source, type, target). Times are text, and named in `times`."""

    names: tuple[str, ...]
    properties: dict[str, str | int | float | bool]
    times: list[str]

    def node_properties(self) -> dict[str, str | int | float | bool]:
        return {**self.properties, "key": self.names[0]}


_encode = msgspec.msgpack.Encoder(order="deterministic").encode
_decode = msgspec.msgpack.Decoder(Record).decode


def write_graph(db: apsw.Connection, graph: Graph) -> None:
    """An element that has changed is deleted and inserted again, and so are the edges of a node that has changed."""
    db.execute(_SCHEMA)
    ids, new_nodes = _drop_stale(db, "node", [_pack((n.key, *n.labels), n.properties) for n in graph.nodes])
    nodes = {ids[index]: graph.nodes[index] for index in new_nodes}
    db.executemany("INSERT INTO nodes VALUES (?)", ((id_,) for id_ in nodes))
    db.executemany("INSERT INTO node_labels VALUES (?, ?)", ((i, x) for i, n in nodes.items() for x in n.labels))
    _insert_properties(db, "node", {id_: {**n.properties, "key": n.key} for id_, n in nodes.items()})
    node_ids = {node.key: id_ for node, id_ in zip(graph.nodes, ids, strict=True)}

    ids, new_edges = _drop_stale(db, "edge", [_pack((e.source, e.type, e.target), e.properties) for e in graph.edges])
    edges = {ids[index]: graph.edges[index] for index in new_edges}
    ends = ((id_, node_ids[e.source], node_ids[e.target], e.type) for id_, e in edges.items())
    db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?)", ends)
    _insert_properties(db, "edge", {id_: edge.properties for id_, edge in edges.items()})

    elements: list[Node | Edge] = [*graph.nodes, *graph.edges]
    types = {("key", str), *((name, type(value)) for e in elements for name, value in e.properties.items())}
    db.execute("DELETE FROM property_types")
    db.executemany("INSERT OR IGNORE INTO property_types VALUES (?, ?)", ((n, SCALAR_TYPES[t]) for n, t in types))


def read_graph(db: apsw.Connection) -> Graph:
    nodes = [Node(r.names[0], r.names[1:], _with_times(r)) for r in _records(db, "node")]
    edges = [Edge(r.names[0], r.names[1], r.names[2], _with_times(r)) for r in _records(db, "edge")]
    return Graph(nodes, edges)


def read_record(db: apsw.Connection, element: Element, id_: int) -> Record:
    return _decode(db.execute(f"SELECT record FROM {element}_records WHERE id = ?", (id_,)).get)


def read_property_types(db: apsw.Connection) -> dict[str, Type]:
    return dict(db.execute("SELECT name, iif(count(*) = 1, type, 'any') FROM property_types GROUP BY name"))


def _pack(names: tuple[str, ...], properties: dict[str, Value]) -> bytes:
    return _encode((names, properties, sorted(name for name, v in properties.items() if isinstance(v, datetime))))


def _records(db: apsw.Connection, element: Element) -> list[Record]:
    records = [_decode(record) for (record,) in db.execute(f"SELECT record FROM {element}_records")]
    return sorted(records, key=lambda record: record.names)


def _with_times(record: Record) -> dict[str, Value]:
    return {**record.properties, **{n: datetime.fromisoformat(str(record.properties[n])) for n in record.times}}


def _drop_stale(db: apsw.Connection, element: Element, records: list[bytes]) -> tuple[list[int], list[int]]:
    """Leaves just these records in the file. Returns the id of each, and the indexes of those that were not there."""
    kept: dict[bytes, int] = dict(db.execute(f"SELECT record, id FROM {element}_records"))
    first_free = max(kept.values(), default=0) + 1
    ids = [kept.pop(record, first_free + index) for index, record in enumerate(records)]
    new = [index for index, id_ in enumerate(ids) if id_ >= first_free]
    db.executemany(f"DELETE FROM {element}s WHERE id = ?", ((id_,) for id_ in kept.values()))
    db.executemany(f"INSERT INTO {element}_records VALUES (?, ?)", ((ids[index], records[index]) for index in new))
    return ids, new


def _insert_properties(db: apsw.Connection, element: Element, properties: Mapping[int, Mapping[str, Value]]) -> None:
    names = sorted({name for values in properties.values() for name in values})
    db.executemany("INSERT OR IGNORE INTO property_keys (key) VALUES (?)", ((name,) for name in names))
    key_ids: dict[str, int] = dict(db.execute("SELECT key, id FROM property_keys"))
    tables: defaultdict[str, list[tuple[int, int, str | float]]] = defaultdict(list)
    for id_, values in properties.items():
        for name, value in values.items():
            tables[_TABLE_BY_TYPE[type(value)]].append((id_, key_ids[name], stored(value)))
    for table, rows in tables.items():
        db.executemany(f"INSERT INTO {element}_props_{table} VALUES (?, ?, ?)", rows)
