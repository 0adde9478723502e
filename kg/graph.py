"""The graph as neutral records, which every store and export is written from."""

from datetime import datetime
from typing import Protocol

from msgspec import Struct

Value = str | int | float | bool | datetime


class Node(Struct, frozen=True):
    """`key` is unique in the graph and comes from the node's content. The first label is the broadest."""

    key: str
    labels: tuple[str, ...]
    properties: dict[str, Value]


class Edge(Struct, frozen=True):
    """Joins two nodes by their keys. No two edges share a source, type and target."""

    source: str
    type: str
    target: str
    properties: dict[str, Value]


class Graph(Struct, frozen=True):
    nodes: list[Node]
    edges: list[Edge]


class Patch(Protocol):
    """Changes a graph piece by piece, in any order. In the end, each node and edge is in just one piece."""

    def put(self, name: str, piece: Graph, *, shared: bool = False) -> None:
        """A `shared` piece is one node with its edges, and lasts only while another piece's edge points to it."""

    def drop(self, name: str) -> None: ...


class MemoryPatch:
    """A graph that is kept in no store."""

    def __init__(self) -> None:
        self._own: dict[str, Graph] = {}
        self._shared: dict[str, Graph] = {}

    def put(self, name: str, piece: Graph, *, shared: bool = False) -> None:
        (self._shared if shared else self._own)[name] = piece

    def drop(self, name: str) -> None:
        self._own.pop(name, None)

    def graph(self) -> Graph:
        pieces = list(self._own.values())
        unreached = {piece.nodes[0].key: piece for piece in self._shared.values()}
        for piece in pieces:  # it grows as it is read
            pieces += [unreached.pop(edge.target) for edge in piece.edges if edge.target in unreached]
        return Graph([n for piece in pieces for n in piece.nodes], [e for piece in pieces for e in piece.edges])
