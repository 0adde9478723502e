"""A graph that can be walked in memory."""

from collections import defaultdict

from kg.graph import Edge, Graph, Node


class Index:
    def __init__(self, graph: Graph) -> None:
        self.nodes = {node.key: node for node in graph.nodes}
        self._from: dict[str, list[Edge]] = defaultdict(list)
        self._to: dict[str, list[Edge]] = defaultdict(list)
        for edge in graph.edges:
            self._from[edge.source].append(edge)
            self._to[edge.target].append(edge)

    def labelled(self, label: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.labels[0] == label]

    def edges_to(self, node: Node, *types: str) -> list[Edge]:
        return [edge for edge in self._to[node.key] if edge.type in types]

    def sources(self, node: Node, *types: str) -> list[Node]:
        return [self.nodes[edge.source] for edge in self.edges_to(node, *types)]

    def targets(self, node: Node, *types: str) -> list[Node]:
        return [self.nodes[edge.target] for edge in self._from[node.key] if edge.type in types]

    def places(self, node: Node) -> list[Node]:
        """The node's place, then each place around it."""
        around = self.targets(node, "LOCATED_IN", "WITHIN")
        return [around[0], *self.places(around[0])] if around else []
