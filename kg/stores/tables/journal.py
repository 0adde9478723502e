"""Notes which elements each write changes, so that a copy of the graph can be brought into step with just those."""

from typing import NamedTuple
from uuid import uuid4

import apsw

_MOST_ENTRIES = 200_000

_NODE = "INSERT INTO journal (key) VALUES ({row}.key)"
_EDGE = """INSERT INTO journal (key, type, target) VALUES (
    (SELECT key FROM nodes WHERE id = {row}.source),
    (SELECT name FROM edge_types WHERE id = {row}.type),
    (SELECT key FROM nodes WHERE id = {row}.target))"""
_EVENTS = {
    "inserted": ("INSERT", "", "new"),
    "deleted": ("DELETE", "", "old"),
    "updated": ("UPDATE OF properties", "WHEN (old.shape, old.properties) IS NOT (new.shape, new.properties)", "new"),
}

Ends = tuple[str, str, str]  # an edge's source, type and target


class Changed(NamedTuple):
    """Elements that may have come, gone or changed."""

    nodes: set[str]
    edges: set[Ends]


def start_noting(db: apsw.Connection) -> None:
    for table, note in (("nodes", _NODE), ("edges", _EDGE)):
        for name, (event, condition, row) in _EVENTS.items():
            trigger = f"{name}_{table} AFTER {event} ON {table} {condition}"
            db.execute(f"CREATE TEMP TRIGGER {trigger} BEGIN {note.format(row=row)}; END")


def close_version(db: apsw.Connection) -> None:
    """Names the graph anew if it has changed. The name is random, since copies of one file go their own ways."""
    end = db.execute("SELECT coalesce(max(position), 0) FROM journal").get
    if end != db.execute("SELECT max(position) FROM versions").get:
        db.execute("INSERT INTO versions VALUES (?, ?)", (uuid4().hex, end))
        db.execute("DELETE FROM journal WHERE position <= ?", (end - _MOST_ENTRIES,))
        db.execute("DELETE FROM versions WHERE position < ?", (end - _MOST_ENTRIES,))


def forget(db: apsw.Connection) -> None:
    db.execute("DELETE FROM journal; DELETE FROM versions")
    close_version(db)


def version(db: apsw.Connection) -> str:
    return str(db.execute("SELECT name FROM versions ORDER BY rowid DESC LIMIT 1").get)


def changed_since(db: apsw.Connection, name: str) -> Changed | None:
    """None if the journal does not reach back to that version."""
    start = db.execute("SELECT position FROM versions WHERE name = ?", (name,)).get
    if start is None:
        return None
    entries = set(db.execute("SELECT key, type, target FROM journal WHERE position > ?", (start,)))
    return Changed({key for key, kind, _ in entries if kind is None}, {e for e in entries if e[1] is not None})
