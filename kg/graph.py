"""The graph as neutral records, which every store and export is written from."""

from datetime import datetime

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
