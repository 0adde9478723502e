"""The graph's texts as the analyses see them: each with its copies, events, places and phase."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast

from extraction.reposts import own_words, says_nothing
from kg.exports.index import Index
from kg.graph import Node
from kg.timing import Days

Phase = Literal["before", "during", "after", "unknown"]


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
    return "before" if time.date() < during.first else "after" if time.date() > during.last else "during"


def read_texts(index: Index) -> list[Text]:
    """In order of key, so that nothing depends on the order of the input.

    A post known only from being quoted is left out, unless somebody passed it on with no words of their own.
    """
    documents = sorted(index.labelled("Document"), key=lambda document: document.key)
    texts = (_text(index, document) for document in documents if not index.targets(document, "COPY_OF"))
    return [text for text in texts if text.copies or "quoted" not in text.node.properties]


def by_disaster(texts: list[Text], index: Index) -> dict[str, list[Text]]:
    """Each disaster's texts. As in a chain, a cyclone takes in the rainfall episodes that it brought."""
    found: dict[str, list[Text]] = defaultdict(list)
    bringers = {node.key: index.sources(node, "BRINGS") for node in index.labelled("Disaster")}
    for text in texts:
        for key in {node.key for own in text.disasters for node in (own, *bringers[own.key])}:
            found[key].append(text)
    return found


def days_during(disaster: Node) -> Days | None:
    first, last = (when(disaster, name) for name in ("during_start", "during_end"))
    return Days(first.date(), last.date()) if first and last else None


def own_days(text: Text) -> Days | None:
    """The days of the most reported disaster that a text is about."""
    main = max(text.disasters, key=lambda disaster: (count(disaster, "documents"), disaster.key), default=None)
    return days_during(main) if main else None


def when(node: Node, name: str = "time") -> datetime | None:
    return cast(datetime | None, node.properties.get(name))


def count(node: Node, name: str) -> int:
    return cast(int, node.properties.get(name, 0))


def _text(index: Index, document: Node) -> Text:
    copies, parents = index.sources(document, "COPY_OF"), index.targets(document, "REPLIES_TO")

    def with_parents(kind: str) -> list[Node]:
        found = {node.key: node for post in (document, *parents) for node in index.targets(post, kind)}
        return [found[key] for key in sorted(found)]

    time = min(filter(None, map(when, (document, *copies))), default=None)
    disasters = index.targets(document, "ABOUT") or with_parents("ABOUT")
    whole = str(document.properties["text"])
    words = whole if says_nothing(own_words(whole)) else own_words(whole)
    return Text(document, copies, words, time, disasters, with_parents("REPORTS"), with_parents("MENTIONS"))
