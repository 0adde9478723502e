"""Keeps graphqlite's tables in step with a graph. Its own MERGE is thousands of times slower than these inserts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain, count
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
_REACHED = """
WITH RECURSIVE reached(id) AS (
  SELECT node_id FROM json_each(:keys) AS k CROSS JOIN node_props_text AS p
    WHERE p.key_id = (SELECT id FROM property_keys WHERE key = 'key') AND p.value = k.value
  UNION SELECT target_id FROM reached CROSS JOIN edges
    WHERE source_id = reached.id AND +type IN (SELECT value FROM json_each(:along))
  UNION SELECT source_id FROM reached CROSS JOIN edges WHERE target_id = reached.id AND type = :against
) SELECT id, record FROM reached CROSS JOIN node_records USING (id)
"""
_LEAVING = """SELECT source_id, edges.type, target_id FROM json_each(:ids) AS n CROSS JOIN edges
WHERE source_id = n.value AND +edges.type IN (SELECT value FROM json_each(:along))"""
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
    """Only the elements that have changed are written."""
    db.execute(_SCHEMA)
    _write_edges(db, graph.edges, _write_nodes(db, graph.nodes))
    elements: list[Node | Edge] = [*graph.nodes, *graph.edges]
    held = [element.properties for element in elements if element.properties]
    names, values = chain.from_iterable(held), chain.from_iterable(map(dict.values, held))
    types = {("key", str), *zip(names, map(type, values), strict=True)}
    db.execute("DELETE FROM property_types")
    db.executemany("INSERT OR IGNORE INTO property_types VALUES (?, ?)", ((n, SCALAR_TYPES[t]) for n, t in types))


def read_graph(db: apsw.Connection) -> Graph:
    nodes = [Node(r.names[0], r.names[1:], _with_times(r)) for r in _records(db, "node")]
    edges = [Edge(r.names[0], r.names[1], r.names[2], _with_times(r)) for r in _records(db, "edge")]
    return Graph(nodes, edges)


def read_part(db: apsw.Connection, keys: Sequence[str], along: Sequence[str], against: str) -> Graph:
    def listed(values: object) -> str:
        return msgspec.json.encode(values).decode()

    given = {"keys": listed(keys), "along": listed(along), "against": against}
    records = {id_: _decode(record) for id_, record in db.execute(_REACHED, given)}
    nodes = {id_: Node(r.names[0], r.names[1:], _with_times(r)) for id_, r in records.items()}
    ends = db.execute(_LEAVING, given | {"ids": listed(list(nodes))})
    edges = sorted((nodes[source].key, kind, nodes[target].key) for source, kind, target in ends)
    return Graph(sorted(nodes.values(), key=lambda node: node.key), [Edge(*names, {}) for names in edges])


def read_record(db: apsw.Connection, element: Element, id_: int) -> Record:
    return _decode(db.execute(f"SELECT record FROM {element}_records WHERE id = ?", (id_,)).get)


def read_property_types(db: apsw.Connection) -> dict[str, Type]:
    return dict(db.execute("SELECT name, iif(count(*) = 1, type, 'any') FROM property_types GROUP BY name"))


def _pack(names: tuple[str, ...], properties: dict[str, Value]) -> bytes:
    times = sorted([name for name, value in properties.items() if type(value) is datetime]) if properties else []
    return _encode((names, properties, times))


def _records(db: apsw.Connection, element: Element) -> list[Record]:
    records = [_decode(record) for (record,) in db.execute(f"SELECT record FROM {element}_records")]
    return sorted(records, key=lambda record: record.names)


def _with_times(record: Record) -> dict[str, Value]:
    return {**record.properties, **{n: datetime.fromisoformat(str(record.properties[n])) for n in record.times}}


def _write_nodes(db: apsw.Connection, nodes: list[Node]) -> dict[str, int]:
    """Returns the id of each key. A node that has changed keeps its id, and so its edges, which may be thousands."""
    stale, unused = _held(db, "node")
    records = [_pack((node.key, *node.labels), node.properties) for node in nodes]
    ids = {node.key: stale.pop(record) for node, record in zip(nodes, records, strict=True) if record in stale}
    former = {_decode(record).names[0]: id_ for record, id_ in stale.items()}
    new = {}
    for node, record in zip(nodes, records, strict=True):
        if node.key not in ids:
            ids[node.key] = former.pop(node.key) if node.key in former else next(unused)
            new[ids[node.key]] = node, record
    db.executemany("DELETE FROM nodes WHERE id = ?", zip(former.values()))
    changed = [(id_,) for id_ in stale.values() if id_ in new]
    for table in ("labels", *(f"props_{name}" for name in set(_TABLE_BY_TYPE.values()))):
        db.executemany(f"DELETE FROM node_{table} WHERE node_id = ?", changed)
    db.executemany("INSERT OR IGNORE INTO nodes VALUES (?)", zip(new))
    db.executemany("REPLACE INTO node_records VALUES (?, ?)", ((id_, record) for id_, (_, record) in new.items()))
    db.executemany("INSERT INTO node_labels VALUES (?, ?)", ((i, x) for i, (n, _) in new.items() for x in n.labels))
    _insert_properties(db, "node", {id_: {**node.properties, "key": node.key} for id_, (node, _) in new.items()})
    return ids


def _write_edges(db: apsw.Connection, edges: list[Edge], node_ids: Mapping[str, int]) -> None:
    """An edge that has changed is deleted and inserted again."""
    stale, unused = _held(db, "edge")
    records = ((edge, _pack((edge.source, edge.type, edge.target), edge.properties)) for edge in edges)
    new = {next(unused): (edge, record) for edge, record in records if not stale.pop(record, None)}
    db.executemany("DELETE FROM edges WHERE id = ?", zip(stale.values()))
    ends = ((id_, node_ids[edge.source], node_ids[edge.target], edge.type) for id_, (edge, _) in new.items())
    db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?)", ends)
    db.executemany("INSERT INTO edge_records VALUES (?, ?)", ((id_, record) for id_, (_, record) in new.items()))
    _insert_properties(db, "edge", {id_: edge.properties for id_, (edge, _) in new.items()})


def _held(db: apsw.Connection, element: Element) -> tuple[dict[bytes, int], Iterator[int]]:
    """The id of each record in the file, and the ids that are not in use."""
    held: dict[bytes, int] = dict(db.execute(f"SELECT record, id FROM {element}_records"))
    return held, count(max(held.values(), default=0) + 1)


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
