"""Changes the stored graph piece by piece, at a cost that follows the pieces that are put, not the graph."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import NamedTuple, TypeVar

import apsw
import msgspec

from kg.graph import Edge, Graph, Node
from kg.stores.tables.layout import INDEXES, listed
from kg.stores.tables.writing import Row, Writer

E = TypeVar("E", Node, Edge)
_Held = dict[bytes, Row]  # a piece's nodes or its edges, by the digest of each

_BATCH = 50_000  # elements
_NOTHING = Graph([], [])
_pack = msgspec.msgpack.Encoder(order="deterministic").encode
_unpack = msgspec.msgpack.Decoder(tuple[_Held, _Held]).decode

_STORED = "SELECT name, shared, held FROM json_each(?) CROSS JOIN pieces ON name = value"
_UNREACHED = """SELECT name FROM (
    SELECT nodes.key FROM edges INDEXED BY unheld_edges CROSS JOIN nodes ON id = target WHERE edges.holders = 0
    UNION SELECT value FROM json_each(?)
) AS doubtful CROSS JOIN pieces ON shared = doubtful.key CROSS JOIN nodes ON nodes.key = shared
WHERE NOT EXISTS (SELECT 1 FROM edges WHERE target = nodes.id AND holders > 0)"""


class _Piece(NamedTuple):
    graph: Graph
    shared: str | None  # the key of the node that a shared piece stands or falls with


class StoredPatch:
    """A `kg.graph.Patch` on an open transaction. Only the elements that differ from a piece's last are written."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        self._writer = Writer(db)
        self._waiting: dict[str, _Piece] = {}
        self._size = 0
        self._newly_shared: list[str] = []
        self._put: set[str] = set()
        # The writer's own token, to tell whether what it keeps elsewhere belongs to this graph.
        self.stamp: str | None = db.execute("SELECT value FROM stamp").get

    def put(self, name: str, piece: Graph, *, shared: bool = False) -> None:
        self._put.add(name)
        self._waiting[name] = _Piece(piece, piece.nodes[0].key if shared else None)
        self._size += 1 + len(piece.nodes) + len(piece.edges)
        if self._size >= _BATCH:
            self._flush()

    def drop(self, name: str) -> None:
        self.put(name, _NOTHING)

    def drop_others(self) -> None:
        """Drops every piece that this patch has not put."""
        for name in [name for (name,) in self._db.execute("SELECT name FROM pieces") if name not in self._put]:
            self.drop(name)

    def finish(self) -> None:
        self._flush()
        self._db.execute(INDEXES)
        while unreached := list(self._db.execute(_UNREACHED, (listed(self._newly_shared),))):
            for (name,) in unreached:
                self.drop(name)
            self._flush()
        self._writer.sweep()
        self._db.execute("UPDATE stamp SET value = ?", (self.stamp,))

    def _flush(self) -> None:
        pieces, self._waiting, self._size = self._waiting, {}, 0
        stored = {name: (shared, held) for name, shared, held in self._db.execute(_STORED, (listed(list(pieces)),))}
        held = {name: _unpack(stored[name][1]) if name in stored else ({}, {}) for name in pieces}
        nodes = [(held[name][0], piece.graph.nodes) for name, piece in pieces.items()]
        edges = [(held[name][1], piece.graph.edges) for name, piece in pieces.items()]
        _update(nodes, self._writer.release_nodes, self._writer.hold_nodes)
        _update(edges, self._writer.release_edges, self._writer.hold_edges)
        rows = ((name, piece.shared, msgspec.msgpack.encode(held[name])) for name, piece in pieces.items())
        changed = [row for row in rows if row[1:] != stored.get(row[0]) and any(held[row[0]])]
        self._db.executemany("REPLACE INTO pieces VALUES (?, ?, ?)", changed)
        self._db.executemany("DELETE FROM pieces WHERE name = ?", ((name,) for name in stored if not any(held[name])))
        self._newly_shared += [shared for _, shared, _ in changed if shared]


def _update(
    pieces: Sequence[tuple[_Held, list[E]]],
    release: Callable[[list[Row]], None],
    hold: Callable[[list[E]], list[Row]],
) -> None:
    """Brings what each piece holds, and the table, into step with the piece's elements."""
    gone: list[Row] = []
    new: list[tuple[_Held, bytes, E]] = []
    for held, elements in pieces:
        given = {blake2b(_pack(element), digest_size=8).digest(): element for element in elements}
        if held:
            gone += [held.pop(digest) for digest in held.keys() - given.keys()]
        new += [(held, digest, element) for digest, element in given.items() if digest not in held]
    release(gone)
    for (held, digest, _), row in zip(new, hold([element for _, _, element in new]), strict=True):
        held[digest] = row
