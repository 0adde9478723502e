"""Reads the graph, or a part of it, back as it was written."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cached_property

import apsw
import msgspec

from kg.graph import Edge, Graph, Node, Value
from kg.stores.tables import journal
from kg.stores.tables.layout import Catalogue, edge_parts, listed

_decode = msgspec.json.Decoder(dict[str, str | int | float | bool]).decode

_NODES = "SELECT nodes.id, nodes.key, shape, json(properties) FROM"
_EDGES = "SELECT source, edges.type, target, edges.shape, json(edges.properties) FROM"
_KEYED = "json_each(:keys) AS wanted CROSS JOIN nodes ON nodes.key = wanted.value"
_ALONG = "edges.type IN (SELECT value FROM json_each(:along))"
_REACHED = f"""WITH RECURSIVE reached(id) AS (
    SELECT nodes.id FROM {_KEYED}
    UNION SELECT target FROM reached CROSS JOIN edges ON source = reached.id AND +{_ALONG}
    UNION SELECT source FROM reached CROSS JOIN edges ON target = reached.id AND edges.type = :against
) {_NODES} reached CROSS JOIN nodes ON nodes.id = reached.id"""
_LEAVING = f"""SELECT source, edges.type, target FROM json_each(:ids) AS wanted
CROSS JOIN edges ON source = wanted.value AND +{_ALONG}"""
_BY_ENDS = """SELECT shape, json(properties) FROM edges WHERE source = (SELECT id FROM nodes WHERE key = ?)
AND type = (SELECT id FROM edge_types WHERE name = ?) AND target = (SELECT id FROM nodes WHERE key = ?)"""


class Snapshot:
    """The graph as it stood when the connection's transaction began. Nodes come by key, and edges by their ends."""

    def __init__(self, db: apsw.Connection) -> None:
        self.db = db
        self.version = journal.version(db)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.db)

    def graph(self) -> Graph:
        nodes, types = self._nodes(f"{_NODES} nodes", {}), self.catalogue.edge_types
        edges = [
            Edge(nodes[source].key, types[kind], nodes[target].key, self._properties(shape, properties))
            for source, kind, target, shape, properties in self.db.execute(f"{_EDGES} edges")
        ]
        return _in_order(nodes.values(), edges)

    def part(self, keys: Sequence[str], along: Sequence[str], against: str) -> Graph:
        types = self.catalogue.edge_types
        given = {"keys": listed(keys), "along": listed(self.catalogue.typed(along))}
        nodes = self._nodes(_REACHED, given | {"against": next(iter(self.catalogue.typed([against])), None)})
        ends = self.db.execute(_LEAVING, given | {"ids": listed(list(nodes))})
        return _in_order(nodes.values(), [Edge(nodes[a].key, types[kind], nodes[b].key, {}) for a, kind, b in ends])

    def changed_since(self, version: str) -> journal.Changed | None:
        return journal.changed_since(self.db, version)

    def elements(self, wanted: journal.Changed) -> Graph:
        """Those of them that the graph holds."""
        nodes = self._nodes(f"{_NODES} {_KEYED}", {"keys": listed(wanted.nodes)})
        found = ((ends, self.db.execute(_BY_ENDS, ends).get) for ends in wanted.edges)
        return _in_order(nodes.values(), [Edge(*ends, self._properties(*row)) for ends, row in found if row])

    def node(self, id_: int) -> Node:
        return self._nodes(f"{_NODES} nodes WHERE id = :id", {"id": id_})[id_]

    def edge(self, id_: int) -> Edge:
        found = self.db.execute(f"{_EDGES} edges WHERE (target, type, source) = (?, ?, ?)", edge_parts(id_))
        source, kind, target, shape, properties = found.get
        keys = [self.db.execute("SELECT key FROM nodes WHERE id = ?", (end,)).get for end in (source, target)]
        return Edge(keys[0], self.catalogue.edge_types[kind], keys[1], self._properties(shape, properties))

    @cached_property
    def _times(self) -> dict[int, list[str]]:
        shapes = self.catalogue.shapes.items()
        return {id_: [name for name, kind in shape.types.items() if kind == "time"] for id_, shape in shapes}

    def _nodes(self, select: str, given: Mapping[str, str | int | None]) -> dict[int, Node]:
        shapes = self.catalogue.shapes
        return {
            id_: Node(key, shapes[shape].labels, self._properties(shape, properties))
            for id_, key, shape, properties in self.db.execute(select, given)
        }

    def _properties(self, shape: int, text: str | None) -> dict[str, Value]:
        properties: dict[str, Value] = _decode(text) if text else {}
        for name in self._times[shape]:
            properties[name] = datetime.fromisoformat(str(properties[name]))
        return properties


def _in_order(nodes: Iterable[Node], edges: list[Edge]) -> Graph:
    edges.sort(key=lambda edge: (edge.source, edge.type, edge.target))
    return Graph(sorted(nodes, key=lambda node: node.key), edges)
