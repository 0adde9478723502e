"""The graph's texts as the analyses see them: each with its copies, events, places and phase."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast

from extraction.reposts import own_words, says_nothing
from kg.graph import Graph, Node
from kg.timing import Days

Phase = Literal["before", "during", "after", "unknown"]
# By the type of an edge and the key of its source.
_Links = dict[str, dict[str, list[Node]]]


@dataclass(frozen=True, eq=False, slots=True)
class Text:
    """An independent text. `time` is its first appearance, and `words` are its writer's own, masked as in the graph.

    A reply also has the events and places of the post that it answers.
    """

    node: Node
    copies: list[Node]
    words: str
    time: datetime | None
    disasters: list[Node]
    events: list[Node]
    places: list[Node]

    @property
    def voice(self) -> str:
        return str(self.node.properties.get("voice", "unknown"))


def phase_on(time: datetime | None, during: Days | None) -> Phase:
    if not (time and during):
        return "unknown"
    day = time.date()
    return "before" if day < during.first else "after" if day > during.last else "during"


def read_texts(graph: Graph) -> list[Text]:
    """In order of key, so that nothing depends on the order of the input."""
    nodes = {node.key: node for node in graph.nodes}
    links: _Links = {kind: {} for kind in ("COPY_OF", "REPLIES_TO", "ABOUT", "REPORTS", "MENTIONS")}
    for edge in graph.edges:
        if edge.type in links:
            links[edge.type].setdefault(edge.source, []).append(nodes[edge.target])
    copies = defaultdict(list)
    for copy, (original,) in links["COPY_OF"].items():
        copies[original.key].append(nodes[copy])
    keys = sorted(node.key for node in graph.nodes if node.labels[0] == "Document" and node.key not in links["COPY_OF"])
    return [_text(nodes[key], copies[key], links) for key in keys if is_counted([nodes[key], *copies[key]])]


def is_counted(posts: Sequence[Node]) -> bool:
    """A post known only from being quoted is left out, unless somebody passed it on with no words of their own."""
    return len(posts) > 1 or "quoted" not in posts[0].properties


def first_seen(posts: Sequence[Node]) -> datetime | None:
    return min(filter(None, map(when, posts)), default=None)


def words_in(post: Node) -> str:
    """Its writer's own, or all that it quotes if there are none."""
    whole = str(post.properties["text"])
    return whole if says_nothing(own := own_words(whole)) else own


def own_days(disasters: Iterable[Node]) -> Days | None:
    """The days of the most reported of a text's disasters."""
    chief = max(disasters, key=lambda disaster: (count(disaster, "documents"), disaster.key), default=None)
    return days_during(chief) if chief else None


def when(node: Node, name: str = "time") -> datetime | None:
    return cast("datetime | None", node.properties.get(name))


def count(node: Node, name: str) -> int:
    return cast(int, node.properties.get(name, 0))


def days_during(disaster: Node) -> Days | None:
    first, last = when(disaster, "during_start"), when(disaster, "during_end")
    return Days(first.date(), last.date()) if first and last else None


def _text(document: Node, copies: list[Node], links: _Links) -> Text:
    # A copy reports nothing itself, so a reply to one answers its original.
    parents = [links["COPY_OF"].get(post.key, [post])[0] for post in links["REPLIES_TO"].get(document.key, ())]

    def with_parents(kind: str) -> list[Node]:
        own = links[kind].get(document.key, [])
        if not parents:
            return own
        return list({n.key: n for post in (document, *parents) for n in links[kind].get(post.key, ())}.values())

    time, words = first_seen([document, *copies]), words_in(document)
    disasters = links["ABOUT"].get(document.key) or with_parents("ABOUT")
    return Text(document, copies, words, time, disasters, with_parents("REPORTS"), with_parents("MENTIONS"))
