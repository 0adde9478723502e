"""One disaster's part of the graph."""

from collections.abc import Callable, Iterable

from kg.exports.index import Index
from kg.graph import Graph, Node

_SURROUNDINGS = (
    *("PART_OF", "HAS_FIGURE", "HAS_STATE", "HAS_FORECAST", "CARRIED_OUT_BY", "AFFECTS"),
    *("LOCATED_IN", "MENTIONS", "WITHIN", "INCLUDES"),
)


def one_disaster(graph: Graph, disaster_id: str) -> Graph:
    """The events of its chain, with all that they point to and the texts behind them.

    A cyclone takes in the episodes that it brought. An episode takes in its cyclone's track, and those of the
    cyclone's events that caused its own.
    """
    index = Index(graph)
    chosen = index.nodes[disaster_id]
    disasters = [chosen, *index.targets(chosen, "BRINGS")]
    events = [event for disaster in disasters for event in index.sources(disaster, "PART_OF")]
    causes = [cause for event in events for cause in index.sources(event, "INDUCES", "PROMPTS", "EFFECT")]
    about = [node for disaster in disasters for node in index.sources(disaster, "ABOUT", "THEME_OF", "TALLY_OF")]

    def onward(node: Node) -> list[Node]:
        return index.targets(node, *_SURROUNDINGS) + index.sources(node, "REPORTS", "STATES", "COPY_OF")

    kept = _reached([*disasters, *index.sources(chosen, "BRINGS"), *events, *causes, *about], onward)
    return Graph(
        [node for node in graph.nodes if node.key in kept],
        [edge for edge in graph.edges if edge.source in kept and edge.target in kept],
    )


def _reached(starts: Iterable[Node], onward: Callable[[Node], list[Node]]) -> set[str]:
    keys, waiting = set[str](), list(starts)
    while waiting:
        if (node := waiting.pop()).key not in keys:
            keys.add(node.key)
            waiting += onward(node)
    return keys
