"""Turns what the Neo4j driver returns into the JSON shape of kg.stores.rows."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from neo4j import Transaction
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

from kg.stores.rows import POINT, STAMP, node_json, path_json, relationship_json


def keys_of_ends(transaction: Transaction, relationships: Iterable[Relationship]) -> dict[str, object]:
    """A relationship arrives with only the ids of its ends."""
    ids = list({node.element_id for relationship in relationships for node in relationship.nodes if node is not None})
    if not ids:
        return {}
    found = transaction.run("MATCH (n) WHERE elementId(n) IN $ids RETURN elementId(n), n.key", ids=ids)
    return {id_: plain(key, {}) for id_, key in found}


def plain(value: Any, keys: Mapping[str, object]) -> Any:
    match value:
        case Node():
            return node_json(value.labels, plain(dict(value), keys))
        case Relationship():
            source, target = (None if node is None else keys.get(node.element_id) for node in value.nodes)
            return relationship_json(source, value.type, target, plain(dict(value), keys))
        case Path():
            return path_json(plain(list(value.nodes), keys), plain(list(value.relationships), keys))
        case DateTime() | Date() | Time():
            return value.to_native().isoformat()
        case Duration():
            return value.iso_format()
        case WGS84Point():
            return {"lat": value.latitude, "lon": value.longitude}
        case Point():
            return dict(zip("xyz", value, strict=False))
        case dict():
            return {name: plain(value[name], keys) for name in sorted(value) if not _is_bookkeeping(name, value)}
        case list() | bytes():
            return [plain(item, keys) for item in value]
        case float() if not math.isfinite(value):
            return None
    return value


def _is_bookkeeping(name: str, properties: Mapping[str, object]) -> bool:
    return name == STAMP or (name == POINT and STAMP in properties and isinstance(properties[name], Point))
