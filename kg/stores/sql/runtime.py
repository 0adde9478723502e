"""A query's SQL as it is put together: its names, bound values, common tables and calls back into Python."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import msgspec

from kg.stores.cypher.tree import unsupported
from kg.stores.rows import node_json, out_of_time, path_json, relationship_json
from kg.stores.sql.values import Type, is_json, stored
from kg.stores.tables.reading import Snapshot
from ontology.errors import StormChainError

_MOST_CACHED = 50_000
_READY = ("string", "number", "time", "date")


class Runtime:
    def __init__(self, snapshot: Snapshot, timeout: float) -> None:
        self.catalogue = snapshot.catalogue
        self.node = lru_cache(_MOST_CACHED)(snapshot.shown_node)
        self.edge = lru_cache(_MOST_CACHED)(snapshot.shown_edge)
        self._db = snapshot.db
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._names = count()
        self._values: dict[str, Any] = {}
        self._tables: list[str] = []

    def new_name(self) -> str:
        return f"v{next(self._names)}"

    def bind(self, value: object) -> str:
        """No text of the user's is ever pasted into the SQL."""
        self._values[name := self.new_name()] = stored(value)
        return f":{name}"

    def define(self, select: str, *, kept: bool = False) -> str:
        """The name of a common table. One that is `kept` is worked out once, and SQLite may index it."""
        name = self.new_name()
        self._tables.append(f"{name} AS {'MATERIALIZED ' * kept}({select})")
        return name

    def function(self, function: Callable[..., Any], types: Sequence[Type]) -> str:
        """The name in SQL of a Python function of values of these types. A null among them makes the result null."""
        decoded = [is_json(kind) for kind in types]

        def call(*given: Any) -> Any:
            self._check_time()
            if None in given:
                return None
            values = (msgspec.json.decode(v) if decode else v for v, decode in zip(given, decoded, strict=True))
            try:
                return stored(function(*values))
            except (ArithmeticError, TypeError, ValueError) as error:
                raise StormChainError(f"The query failed on a value: {error}.") from None

        self._db.create_scalar_function(name := self.new_name(), call, len(types), deterministic=True)
        return name

    def run(self, select: str, types: Sequence[Type]) -> Iterator[list[Any]]:
        """The rows, ready for JSON."""
        self._check_time()
        self._db.set_progress_handler(self._check_time, 20_000)  # running Python now and then also lets Ctrl-C through
        unready = [(at, kind, is_json(kind)) for at, kind in enumerate(types) if kind not in _READY]
        try:
            for row in map(list, self._db.execute(f"WITH {', '.join(self._tables)} {select}", self._values)):
                for at, kind, decode in unready:
                    row[at] = self._shown(msgspec.json.decode(row[at]) if decode and row[at] else row[at], kind)
                yield row
        finally:
            self._db.set_progress_handler(None)

    def properties(self, kind: Type, id_: int) -> dict[str, Any]:
        if kind == "node":
            return {**(node := self.node(id_)).properties, "key": node.key}
        return self.edge(id_).properties

    def _shown(self, value: Any, kind: Type) -> Any:
        match kind:
            case _ if value is None:
                return None
            case "boolean":
                return bool(value)
            case "node":
                return node_json(self.node(value).labels, self.properties(kind, value))
            case "relationship":
                edge = self.edge(value)
                return relationship_json(edge.source, edge.type, edge.target, self.properties(kind, value))
            case "node's properties" | "relationship's properties":
                return dict(sorted(self.properties(kind.partition("'")[0], value).items()))
            case "duration" | "days" | "period":
                raise unsupported("a duration as an answer", "Return its .seconds, .hours or .days")
            case "point":
                return {"lat": value[0], "lon": value[1]}
            case "path":
                return path_json(self._shown(value[0], ["node"]), self._shown(value[1], ["relationship"]))
            case list():
                return [self._shown(item, kind[0]) for item in value]
            case dict():
                return {key: self._shown(item, kind[key]) for key, item in zip(kind, value, strict=True)}
        return value

    def _check_time(self) -> bool:
        if time.monotonic() >= self._deadline:
            raise out_of_time(self._timeout)
        return False
