"""Reads the graph, or a part of it, back as it was written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property

import apsw
import msgspec

from kg.graph import Edge, Graph, Node, Value
from kg.stores.tables import journal
from kg.stores.tables.layout import Catalogue, edge_parts, listed

_NODES = "SELECT nodes.id, nodes.key, shape, json(properties) FROM"
_EDGES = "SELECT source, type, target, shape, json(properties) FROM edges"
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

_EDGE = """SELECT (SELECT key FROM nodes WHERE id = source), type, (SELECT key FROM nodes WHERE id = target),
json(properties) FROM edges WHERE (target, type, source) = (?, ?, ?)"""

# That of the graph last read, by its version: a page asks many small queries.
_last_catalogue: dict[str, Catalogue] = {}


class Snapshot:
    """The graph as it stood when the connection's transaction began."""

    def __init__(self, db: apsw.Connection) -> None:
        self.db = db
        self.version = journal.version(db)

    @cached_property
    def catalogue(self) -> Catalogue:
        catalogue = _last_catalogue.get(self.version) or Catalogue(self.db)
        _last_catalogue.clear()
        _last_catalogue[self.version] = catalogue
        return catalogue

    def graph(self) -> Graph:
        return _in_order(self.nodes(), list(self.edges()))

    def nodes(self) -> Iterator[Node]:
        return (node for _, node in self._nodes(f"{_NODES} nodes", {}))

    def edges(self) -> Iterator[Edge]:
        keys: dict[int, str] = dict(self.db.execute("SELECT id, key FROM nodes"))
        types = self.catalogue.edge_types
        for source, kind, target, shape, properties in self.db.execute(_EDGES):
            yield Edge(keys[source], types[kind], keys[target], self._properties(shape, properties))

    def part(self, keys: Sequence[str], along: Sequence[str], against: str) -> Graph:
        types = self.catalogue.edge_types
        given = {"keys": listed(keys), "along": listed(self.catalogue.typed(along))}
        nodes = dict(self._nodes(_REACHED, given | {"against": next(iter(self.catalogue.typed([against])), None)}))
        ends = self.db.execute(_LEAVING, given | {"ids": listed(list(nodes))})
        return _in_order(nodes.values(), [Edge(nodes[a].key, types[kind], nodes[b].key, {}) for a, kind, b in ends])

    def changed_since(self, version: str) -> journal.Changed | None:
        return journal.changed_since(self.db, version)

    def elements(self, wanted: journal.Changed) -> Graph:
        """Those of them that the graph holds."""
        nodes = (node for _, node in self._nodes(f"{_NODES} {_KEYED}", {"keys": listed(wanted.nodes)}))
        found = ((ends, self.db.execute(_BY_ENDS, ends).get) for ends in wanted.edges)
        return _in_order(nodes, [Edge(*ends, self._properties(*row)) for ends, row in found if row])

    def shown_node(self, id_: int) -> Node:
        """Its times stay text."""
        key, shape, text = self.db.execute("SELECT key, shape, json(properties) FROM nodes WHERE id = ?", (id_,)).get
        return Node(key, self.catalogue.shapes[shape].labels, _decoded(text))

    def shown_edge(self, id_: int) -> Edge:
        """Its times stay text."""
        source, kind, target, text = self.db.execute(_EDGE, edge_parts(id_)).get
        return Edge(source, self.catalogue.edge_types[kind], target, _decoded(text))

    @cached_property
    def _times(self) -> dict[int, list[str]]:
        shapes = self.catalogue.shapes.items()
        return {id_: [name for name, kind in shape.types.items() if kind == "time"] for id_, shape in shapes}

    def _nodes(self, select: str, given: Mapping[str, str | int | None]) -> Iterator[tuple[int, Node]]:
        shapes = self.catalogue.shapes
        for id_, key, shape, properties in self.db.execute(select, given):
            yield id_, Node(key, shapes[shape].labels, self._properties(shape, properties))

    def _properties(self, shape: int, text: str | None) -> dict[str, Value]:
        properties = _decoded(text)
        for name in self._times[shape]:
            properties[name] = datetime.fromisoformat(str(properties[name]))
        return properties


def _decoded(text: str | None) -> dict[str, Value]:
    return msgspec.json.decode(text) if text else {}


def _in_order(nodes: Iterable[Node], edges: list[Edge]) -> Graph:
    edges.sort(key=lambda edge: (edge.source, edge.type, edge.target))
    return Graph(sorted(nodes, key=lambda node: node.key), edges)
