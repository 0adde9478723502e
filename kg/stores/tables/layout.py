"""The tables that hold the graph, and what a reader must know of them."""

from collections.abc import Collection
from datetime import date, datetime
from functools import cached_property

import apsw
import msgspec

_FORMAT = 1

# `holders` counts the pieces that hold an element. `properties` is JSONB, in which a time is ISO text.
# `key` has no declared type, since SQLite would turn a number into text to compare the two.
_TABLES = f"""
CREATE TABLE nodes (id INTEGER PRIMARY KEY, key NOT NULL UNIQUE, shape INTEGER, holders INTEGER, properties BLOB);
CREATE TABLE edges (
    target INTEGER, type INTEGER, source INTEGER, shape INTEGER, holders INTEGER, properties BLOB,
    PRIMARY KEY (target, type, source)
) WITHOUT ROWID;
CREATE INDEX unheld_nodes ON nodes (holders) WHERE holders = 0;
CREATE INDEX unheld_edges ON edges (holders) WHERE holders = 0;
CREATE TABLE edge_types (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE shapes (id INTEGER PRIMARY KEY, shape BLOB NOT NULL UNIQUE, uses INTEGER NOT NULL DEFAULT 0);
CREATE TABLE pieces (name TEXT NOT NULL UNIQUE, shared, held BLOB NOT NULL);
CREATE INDEX shared_pieces ON pieces (shared) WHERE shared IS NOT NULL;
CREATE TABLE stamp (value);
INSERT INTO stamp VALUES (NULL);
-- The key of each node, or the source, type and target of each edge, that has changed, and where each write ended.
CREATE TABLE journal (position INTEGER PRIMARY KEY, key TEXT NOT NULL, type TEXT, target TEXT);
CREATE TABLE versions (name TEXT NOT NULL, position INTEGER NOT NULL);
PRAGMA user_version = {_FORMAT};
"""
# It is quicker to make these once the first graph is in.
INDEXES = """
CREATE INDEX IF NOT EXISTS leaving ON edges (source, type);
CREATE INDEX IF NOT EXISTS shaped ON nodes (shape);
CREATE INDEX IF NOT EXISTS identified ON nodes (properties ->> '$."id"') WHERE properties ->> '$."id"' IS NOT NULL;
"""
INDEXED = ("key", "id")

SCALAR_TYPES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    datetime: "time",
    date: "date",
}

# An edge's id is its target, type and source in one integer.
_NODE_BITS, _TYPE_BITS = 27, 9


def create(db: apsw.Connection) -> None:
    """The graph is derived, so one in another format is simply dropped."""
    for (table,) in db.execute(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite*'"
    ).fetchall():
        db.execute(f'DROP TABLE "{table}"')
    db.execute(_TABLES)


def is_current(db: apsw.Connection) -> bool:
    return bool(db.pragma("user_version") == _FORMAT)


def edge_id(target: int, kind: int, source: int) -> int:
    return (target << _TYPE_BITS | kind) << _NODE_BITS | source


def edge_parts(id_: int) -> tuple[int, int, int]:
    rest, source = divmod(id_, 2**_NODE_BITS)
    return *divmod(rest, 2**_TYPE_BITS), source


def edge_id_sql(row: str) -> str:
    return f"(((({row}.target << {_TYPE_BITS}) | {row}.type) << {_NODE_BITS}) | {row}.source)"


def edge_parts_sql(id_: str) -> tuple[str, str, str]:
    kind = f"(({id_} >> {_NODE_BITS}) & {2**_TYPE_BITS - 1})"
    return f"({id_} >> {_NODE_BITS + _TYPE_BITS})", kind, f"({id_} & {2**_NODE_BITS - 1})"


def listed(values: object) -> str:
    """For json_each()."""
    return msgspec.json.encode(values).decode()


class Shape(msgspec.Struct, array_like=True, gc=False):
    """What many elements share: a node's labels, and the type of each property."""

    labels: tuple[str, ...]
    types: dict[str, str]


_decode_shape = msgspec.json.Decoder(Shape).decode


class Catalogue:
    """The shapes and the types of edge that a graph uses."""

    def __init__(self, db: apsw.Connection) -> None:
        rows = list(db.execute("SELECT id, shape, uses FROM shapes WHERE uses > 0"))
        self.shapes: dict[int, Shape] = {id_: _decode_shape(shape) for id_, shape, _ in rows}
        self.uses: dict[int, int] = {id_: uses for id_, _, uses in rows}
        self.edge_types: dict[int, str] = dict(db.execute("SELECT id, name FROM edge_types"))

    @cached_property
    def property_types(self) -> dict[str, str]:
        types = {"key": "string"}
        for name, kind in {pair for shape in self.shapes.values() for pair in shape.types.items()}:
            types[name] = kind if types.get(name, kind) == kind else "any"
        return types

    def labelled(self, labels: Collection[str]) -> list[int]:
        """The shapes of the nodes that have all these labels."""
        return sorted(self._by_label[None].intersection(*(self._by_label.get(label, ()) for label in labels)))

    @cached_property
    def _by_label(self) -> dict[str | None, set[int]]:
        """Under None are those of all nodes."""
        found: dict[str | None, set[int]] = {None: set()}
        for id_, shape in self.shapes.items():
            for label in (None, *shape.labels) if shape.labels else ():
                found.setdefault(label, set()).add(id_)
        return found

    def typed(self, names: Collection[str]) -> list[int]:
        return [id_ for id_, name in self.edge_types.items() if name in names]
