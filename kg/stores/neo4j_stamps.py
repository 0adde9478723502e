"""Finds what earlier loads put into Neo4j, by the one property that each of their elements bears."""

from collections.abc import Mapping
from sys import intern
from typing import NamedTuple

import msgspec
from neo4j import Session

from kg.stores.cypher.tokens import quote_name
from kg.stores.rows import STAMP
from kg.stores.tables.journal import Changed, Ends

_KEYED_LABELS = """SHOW RANGE INDEXES YIELD entityType, labelsOrTypes, properties
WHERE entityType = 'NODE' AND properties = ['key'] RETURN labelsOrTypes[0]"""
_NODES = f"WHERE n.{STAMP} IS NOT NULL RETURN n.key, elementId(n), n.{STAMP}, labels(n)"
_FOUND = f"WHERE r.{STAMP} IS NOT NULL | [type(r), elementId(b), elementId(r), r.{STAMP}]]"
_ALL_EDGES = f"MATCH (a) WHERE a.{STAMP} IS NOT NULL RETURN elementId(a), [(a)-[r]->(b) {_FOUND}"
_EDGES_OF_PAIRS = f"""UNWIND $pairs AS pair MATCH (a), (b) WHERE elementId(a) = pair[0] AND elementId(b) = pair[1]
RETURN pair[0], [(a)-[r]->(b) {_FOUND}"""


class Stamp(msgspec.Struct, array_like=True, gc=False):
    """Names the labels and properties that were loaded, to tell them from any that the user has added since."""

    workspace: str
    digest: str
    labels: tuple[str, ...]
    properties: tuple[str, ...]

    def text(self) -> str:
        return msgspec.json.encode(self).decode()


class Loaded(NamedTuple):
    id: str
    text: str  # far smaller in memory than the stamp that it spells

    @property
    def stamp(self) -> Stamp:
        return _decode(self.text)


_decode = msgspec.json.Decoder(Stamp).decode


def loaded_nodes(session: Session, only: Changed | None) -> dict[str, Loaded]:
    """A node of the user's that has copied the properties of one of ours lacks its label, and is left out."""
    if only:
        keys = list(only.nodes.union(*(ends[::2] for ends in only.edges)))
        labels = [quote_name(label) for (label,) in session.run(_KEYED_LABELS)]
        each = [f"MATCH (n:{label}) WHERE n.key IN $keys WITH n {_NODES}" for label in sorted(labels)]
        found = session.run(" UNION ALL ".join(each), keys=keys) if each else ()
    else:
        found = session.run(f"MATCH (n) {_NODES}")
    nodes = ((key, Loaded(id_, stamp), labels) for key, id_, stamp, labels in found)
    return {key: node for key, node, labels in nodes if set(node.stamp.labels[:1]) & set(labels)}


def loaded_edges(
    session: Session, nodes: Mapping[str, Loaded], only: Changed | None
) -> tuple[dict[Ends, Loaded], list[str]]:
    """Also gives the ids of second copies, which two loads at once can leave."""
    keys = {node.id: key for key, node in nodes.items()}
    pairs = {(nodes[a].id, nodes[b].id) for a, _, b in (only.edges if only else ()) if a in nodes and b in nodes}
    edges: dict[Ends, Loaded] = {}
    spare = []
    for source, found in session.run(_EDGES_OF_PAIRS if only else _ALL_EDGES, pairs=list(pairs)):
        for kind, target, id_, text in found:
            edge, ends = Loaded(id_, text), (keys.get(source, ""), intern(kind), keys.get(target, ""))
            is_ours = source in keys and target in keys and edge.stamp.labels == (kind,)
            if is_ours and (not only or ends in only.edges) and edges.setdefault(ends, edge) is not edge:
                spare.append(id_)
    return edges, spare
