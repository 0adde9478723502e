"""A piece of the graph being written, and the sentences that its edges quote."""

from bisect import bisect_left, bisect_right

from extraction.sentences import sentences
from kg.graph import Edge, Graph, Node, Value

# A post can run on for a thousand characters with no full stop.
_MOST_AROUND = 120


class Draft:
    """Of nodes or edges with one identity, the first stands. A property that is None is left out."""

    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._edges: dict[tuple[str, str, str], Edge] = {}

    def graph(self) -> Graph:
        return Graph(list(self._nodes.values()), list(self._edges.values()))

    def node(self, key: str, labels: tuple[str, ...], /, **properties: Value | None) -> str:
        if key not in self._nodes:
            present = {name: value for name, value in properties.items() if value is not None}
            self._nodes[key] = Node(key, labels, present)
        return key

    def edge(self, source: str, kind: str, target: str, /, **properties: Value) -> None:
        self._edges.setdefault((source, kind, target), Edge(source, kind, target, properties))


def quoted(text: str, start: int, end: int, breaks: list[int] | None = None) -> str:
    """The sentences that hold a stretch of text."""
    breaks = breaks or sentence_breaks(text)
    opening, closing = breaks[bisect_right(breaks, start) - 1], breaks[bisect_left(breaks, end)]
    return text[max(opening, start - _MOST_AROUND) : min(closing, end + _MOST_AROUND)].strip()


def sentence_breaks(text: str) -> list[int]:
    return [0, *(end for _, end in sentences(text))]
