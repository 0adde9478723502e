"""The graph's texts as the analyses see them: each with its copies, events, places and phase."""

from collections import defaultdict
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
    """In order of key, so that nothing depends on the order of the input.

    A post known only from being quoted is left out, unless somebody passed it on with no words of their own.
    """
    nodes = {node.key: node for node in graph.nodes}
    links: _Links = {kind: {} for kind in ("COPY_OF", "REPLIES_TO", "ABOUT", "REPORTS", "MENTIONS")}
    for edge in graph.edges:
        if edge.type in links:
            links[edge.type].setdefault(edge.source, []).append(nodes[edge.target])
    copies = defaultdict(list)
    for copy, (original,) in links["COPY_OF"].items():
        copies[original.key].append(nodes[copy])
    keys = sorted(node.key for node in graph.nodes if node.labels[0] == "Document" and node.key not in links["COPY_OF"])
    texts = (_text(nodes[key], copies[key], links) for key in keys)
    return [text for text in texts if text.copies or "quoted" not in text.node.properties]


def by_disaster(texts: list[Text], graph: Graph) -> dict[str, list[Text]]:
    """Each disaster's texts. As in a chain, a cyclone takes in the rainfall episodes that it brought."""
    found: dict[str, list[Text]] = defaultdict(list)
    bringers = {edge.target: edge.source for edge in graph.edges if edge.type == "BRINGS"}
    for text in texts:
        for key in {key for own in text.disasters for key in (own.key, bringers.get(own.key, own.key))}:
            found[key].append(text)
    return found


def own_days(texts: list[Text]) -> dict[Text, Days | None]:
    """For each text, the days of the most reported disaster that it is about."""
    disasters = {disaster.key: disaster for text in texts for disaster in text.disasters}
    ranks = {key: (count(disaster, "documents"), key, _days_during(disaster)) for key, disaster in disasters.items()}
    return {text: max([ranks[d.key] for d in text.disasters])[-1] if text.disasters else None for text in texts}


def when(node: Node, name: str = "time") -> datetime | None:
    return cast("datetime | None", node.properties.get(name))


def count(node: Node, name: str) -> int:
    return cast(int, node.properties.get(name, 0))


def _days_during(disaster: Node) -> Days | None:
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

    time = min(filter(None, map(when, (document, *copies))), default=None)
    disasters = links["ABOUT"].get(document.key) or with_parents("ABOUT")
    whole = str(document.properties["text"])
    words = whole if says_nothing(own := own_words(whole)) else own
    return Text(document, copies, words, time, disasters, with_parents("REPORTS"), with_parents("MENTIONS"))
