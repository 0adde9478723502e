"""SQL for the parts of a node or a relationship."""

import re
from collections.abc import Iterable

from kg.stores.sql.runtime import Runtime
from kg.stores.sql.terms import Term
from kg.stores.tables.layout import edge_parts_sql, listed

_PLAIN_NAME = re.compile(r"\w+")


def column(element: Term, name: str, then: str = "") -> str:
    """From the element's row if that is joined, or else looked up by its id."""
    if element.row:
        return f"({element.row}.{name}{then})"
    if element.type == "node":
        return f"(SELECT {name}{then} FROM nodes WHERE id = {element.text})"
    parts = ", ".join(edge_parts_sql(element.text))
    return f"(SELECT {name}{then} FROM edges WHERE (target, type, source) = ({parts}))"


def property_of(runtime: Runtime, element: Term, name: str) -> str:
    if element.found_by and element.found_by[0] == name:
        return element.found_by[1]
    if (element.type, name) == ("node", "key"):
        return column(element, "key")
    path = f"$.{listed(name)}"
    # Only a path that is spelt out can use an index.
    return column(
        element, "properties", f" ->> '{path}'" if _PLAIN_NAME.fullmatch(name) else f" ->> {runtime.bind(path)}"
    )


def has_labels(runtime: Runtime, node: Term, labels: Iterable[str]) -> str:
    return among(column(node, "shape"), runtime.catalogue.labelled(list(labels)))


def among(value: str, ids: Iterable[int]) -> str:
    """Null for a null, even where there are no ids."""
    return f"({value} IN ({', '.join(map(str, ids)) or 0}))"
