"""Writes nodes and edges in bulk, counting the pieces that hold each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache

import apsw
import msgspec

from kg.graph import Edge, Node, Value
from kg.stores.tables.layout import SCALAR_TYPES, Shape, edge_id, edge_parts, listed

Row = tuple[int, int]  # an element's id and its shape

_json = msgspec.json.Encoder(order="deterministic").encode

_HOLD = """?, 1, jsonb(CAST(? AS TEXT))) ON CONFLICT DO UPDATE
SET shape = excluded.shape, holders = holders + 1, properties = excluded.properties"""
_IDS = "SELECT value, (SELECT id FROM nodes WHERE nodes.key = value) FROM json_each(?)"
_DANGLING = """SELECT key FROM nodes WHERE holders = 0
AND (EXISTS (SELECT 1 FROM edges WHERE target = nodes.id) OR EXISTS (SELECT 1 FROM edges WHERE source = nodes.id))"""


class Writer:
    """An element that nothing holds stays until the sweep, since another piece may yet take it over."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        self._uses: Counter[int] = Counter()
        self._shape = cache(self._add_shape)
        self._type = cache(lambda name: self._id("edge_types", "name", name))

    def hold_nodes(self, nodes: list[Node]) -> list[Row]:
        shapes = [self._shape(node.labels, *node.properties, *map(type, node.properties.values())) for node in nodes]
        self._uses.update(shapes)
        rows = ((node.key, shape, _stored(node.properties)) for node, shape in zip(nodes, shapes, strict=True))
        self._db.executemany(f"INSERT INTO nodes (key, shape, holders, properties) VALUES (?, {_HOLD}", rows)
        ids = self._node_ids({node.key for node in nodes})
        return [(ids[node.key], shape) for node, shape in zip(nodes, shapes, strict=True)]

    def hold_edges(self, edges: list[Edge]) -> list[Row]:
        shapes = [self._shape((), *edge.properties, *map(type, edge.properties.values())) for edge in edges]
        self._uses.update(shapes)
        nodes = self._node_ids({edge.source for edge in edges}.union(edge.target for edge in edges))
        ends = [(nodes[edge.target], self._type(edge.type), nodes[edge.source]) for edge in edges]
        ids = [edge_id(*three) for three in ends]
        in_order = sorted(range(len(ids)), key=ids.__getitem__)  # that of the table, to visit each page once
        rows = ((*ends[at], shapes[at], _stored(edges[at].properties)) for at in in_order)
        self._db.executemany(f"INSERT INTO edges VALUES (?, ?, ?, {_HOLD}", rows)
        return list(zip(ids, shapes, strict=True))

    def release_nodes(self, rows: list[Row]) -> None:
        self._uses.subtract(shape for _, shape in rows)
        self._db.executemany("UPDATE nodes SET holders = holders - 1 WHERE id = ?", sorted(row[:1] for row in rows))

    def release_edges(self, rows: list[Row]) -> None:
        self._uses.subtract(shape for _, shape in rows)
        ends = sorted(edge_parts(id_) for id_, _ in rows)
        self._db.executemany("UPDATE edges SET holders = holders - 1 WHERE (target, type, source) = (?, ?, ?)", ends)

    def sweep(self) -> None:
        self._db.execute("DELETE FROM edges WHERE holders = 0")
        if dangling := self._db.execute(_DANGLING).fetchone():
            raise ValueError(f"An edge joins the node {dangling[0]}, which no piece holds.")
        self._db.execute("DELETE FROM nodes WHERE holders = 0")
        self._db.executemany("UPDATE shapes SET uses = uses + ?2 WHERE id = ?1", self._uses.items())

    def _node_ids(self, keys: Iterable[str]) -> dict[str, int]:
        """A node that is yet to be put gets its row now."""
        ids: dict[str, int] = dict(self._db.execute(_IDS, (listed(sorted(keys)),)))
        if awaited := [key for key, id_ in ids.items() if id_ is None]:
            self._db.executemany("INSERT INTO nodes (key, holders) VALUES (?, 0)", zip(awaited))
            ids.update(self._node_ids(awaited))
        return ids

    def _add_shape(self, labels: tuple[str, ...], *names_then_types: str | type) -> int:
        names = (item for item in names_then_types if isinstance(item, str))
        types = (SCALAR_TYPES[item] for item in names_then_types if isinstance(item, type))
        return self._id("shapes", "shape", _json(Shape(labels, dict(zip(names, types, strict=True)))))

    def _id(self, table: str, column: str, value: str | bytes) -> int:
        self._db.execute(f"INSERT OR IGNORE INTO {table} ({column}) VALUES (?)", (value,))
        return int(self._db.execute(f"SELECT id FROM {table} WHERE {column} = ?", (value,)).get)


def _stored(properties: Mapping[str, Value]) -> bytes | None:
    return _json(properties) if properties else None
