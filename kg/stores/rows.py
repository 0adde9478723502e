"""A query's answer, in the one JSON shape that both stores give."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct

from ontology.errors import StormChainError

# In Neo4j alone, a node with `lon` and `lat` also has them as a point, under this name.
POINT = "location"
# In Neo4j alone, this property marks what was loaded. Answers show neither of the two.
STAMP = "_stormchain"


class Rows(Struct, frozen=True):
    """Each row maps the columns, in their order, to values that are ready for JSON."""

    columns: list[str]
    rows: list[dict[str, Any]]


def node_json(labels: Iterable[str], properties: Mapping[str, object]) -> dict[str, object]:
    return {"labels": sorted(labels), "properties": dict(sorted(properties.items()))}


def relationship_json(source: object, kind: str, target: object, properties: Mapping[str, object]) -> dict[str, object]:
    """`source` and `target` are the keys of the nodes at its ends."""
    return {"source": source, "type": kind, "target": target, "properties": dict(sorted(properties.items()))}


def path_json(nodes: Iterable[object], relationships: Iterable[object]) -> dict[str, object]:
    return {"nodes": list(nodes), "relationships": list(relationships)}


def out_of_time(timeout: float) -> StormChainError:
    return StormChainError(f"The query was stopped at its time limit of {timeout:g} s. Narrow it, or raise the limit.")
