"""What a running query calls back into Python for: the functions, and the parts of the graph behind an id."""

import time
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any

import apsw
import msgspec

from kg.stores.cypher.tree import unsupported
from kg.stores.graphqlite import tables
from kg.stores.graphqlite.values import Type, restored, stored
from kg.stores.rows import node_json, out_of_time, path_json, relationship_json
from ontology.errors import StormChainError

_STEPS = {
    ">": "SELECT id, target_id FROM edges WHERE source_id = ?1",
    "<": "SELECT id, source_id FROM edges WHERE target_id = ?1",
}


class Runtime:
    def __init__(self, db: apsw.Connection, timeout: float) -> None:
        self._db = db
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._functions: list[Callable[..., Any]] = []
        self._names = count()
        self.property_types = tables.read_property_types(db)
        self.node = cache(lambda id_: tables.read_record(db, "node", id_))
        self.edge = cache(lambda id_: tables.read_record(db, "edge", id_))
        self.neighbours = cache(self._neighbours)
        # graphqlite cannot be given new functions, but it passes nullIf() straight to SQLite, which can.
        db.create_scalar_function("nullif", self._call, 2, deterministic=True)
        # Running Python now and then is also what lets Ctrl-C through.
        db.set_progress_handler(self.check_time, 20_000)

    def check_time(self) -> bool:
        if time.monotonic() >= self._deadline:
            raise out_of_time(self._timeout)
        return False

    def new_name(self) -> str:
        return f"v{next(self._names)}"

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        """Cypher that calls a Python function with the values of these expressions."""
        self._functions.append(function)
        return f"nullIf({len(self._functions) - 1}, [{', '.join(arguments)}])"

    def nodes_with(self, labels: tuple[str, ...]) -> list[int]:
        if not labels:
            return [id_ for (id_,) in self._db.execute("SELECT id FROM nodes")]
        return [id_ for (id_,) in self._db.execute("SELECT node_id FROM node_labels WHERE label = ?", labels[-1:])]

    def ends(self, edge: int) -> tuple[int, int]:
        source, target = self._db.execute("SELECT source_id, target_id FROM edges WHERE id = ?", (edge,)).get
        return source, target

    def properties(self, kind: Type, id_: int) -> dict[str, Any]:
        return self.node(id_).node_properties() if kind == "node" else self.edge(id_).properties

    def to_json(self, value: Any, kind: Type) -> Any:
        match kind:
            case _ if value is None:
                return None
            case "boolean":
                return bool(value)
            case "node":
                return node_json(self.node(value).names[1:], self.properties(kind, value))
            case "relationship":
                source, name, target = self.edge(value).names
                return relationship_json(source, name, target, self.properties(kind, value))
            case "node's properties" | "relationship's properties":
                return dict(sorted(self.properties(kind.partition("'")[0], value).items()))
            case "duration" | "days" | "period":
                raise unsupported("a duration as an answer", "Return its .seconds, .hours or .days")
            case "point":
                return {"lat": value[0], "lon": value[1]}
            case "path":
                return path_json(self.to_json(value[0], ["node"]), self.to_json(value[1], ["relationship"]))
            case list():
                return [self.to_json(item, kind[0]) for item in value]
            case dict():
                return {key: self.to_json(item, kind[key]) for key, item in zip(kind, value, strict=True)}
        return value

    def _neighbours(self, node: int, types: tuple[str, ...], direction: str) -> list[tuple[int, int]]:
        """Each edge of a node that has one of these types, with the node at its far end."""
        wanted = f" AND type IN ({', '.join('?' * len(types))})" if types else ""
        ways = (self._db.execute(_STEPS[way] + wanted, (node, *types)) for way in direction or "<>")
        return sorted({step for way in ways for step in way})

    def _call(self, *given: Any) -> Any:
        self.check_time()
        index, arguments = given
        try:
            result = stored(self._functions[index](*restored(arguments)))
        except (ArithmeticError, TypeError, ValueError) as error:
            raise StormChainError(f"The query failed on a value: {error}.") from None
        return msgspec.json.encode(result).decode() if isinstance(result, list) else result
