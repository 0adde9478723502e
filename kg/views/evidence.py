"""The sentences behind events, links and figures. Only the few that are asked for are read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from kg.stores.embedded import EmbeddedStore
from kg.views.chain import ChainLink, Figure

T = TypeVar("T")


class Post(Struct, frozen=True):
    key: str
    text: str
    time: datetime | None = None
    author: str | None = None
    url: str | None = None
    file: str | None = None
    row: int | None = None
    emotion: str | None = None


class Mark(Struct, frozen=True):
    """A span of a post's text, and the key of what it speaks of."""

    start: int
    end: int
    about: str


class Sentence(Struct, frozen=True):
    """A stretch of a post's text. A link's has two marks: the cause, then the effect."""

    post: Post
    start: int
    end: int
    marks: tuple[Mark, ...]


# Of a storm's thousands of reports, any will do: sorting them all would take seconds.
_CITING = "MATCH (n {key: $key})<-[r:REPORTS|STATES]-(d:Document) WITH d, r LIMIT $most RETURN d, r"
_STATING = """MATCH (:Event {key: $effect})<-[e:EFFECT]-(s:Statement)-[c:CAUSE]->(n:Event) WHERE n.key = $cause
MATCH (s)<-[:STATES]-(d:Document) WITH d, s, c, e LIMIT $most RETURN d, s, c, e"""
_EMOTIONS = """MATCH (:Event {key: $key})<-[:REPORTS]-(d:Document) WITH d LIMIT $most
RETURN d.emotion AS emotion, count(*) AS texts"""
_MOST_EVENTS, MOST_FELT = 40, 5000


def citing(store: EmbeddedStore, keys: Sequence[str], most: int) -> list[Sentence]:
    """The sentences that report events or state figures, shared out among the first of them."""

    def read(key: str, share: int) -> Iterator[Sentence]:
        for row in store.query(_CITING, {"key": key, "most": share}).rows:
            yield _sentence(row["d"], row["r"]["properties"]["quote"], [row["r"]])

    return _shared_out(keys, read, most)


def stating(store: EmbeddedStore, links: Sequence[ChainLink], most: int) -> list[Sentence]:
    def read(link: ChainLink, share: int) -> Iterator[Sentence]:
        for row in store.query(_STATING, {"cause": link.cause, "effect": link.effect, "most": share}).rows:
            yield _sentence(row["d"], row["s"]["properties"]["quote"], [row["c"], row["e"]])

    return _shared_out([link for link in links if link.sources], read, most)


def figure_history(store: EmbeddedStore, event: str) -> list[Figure]:
    rows = store.query("MATCH (:Event {key: $key})-[:HAS_FIGURE]->(f:Figure) RETURN f", {"key": event}).rows
    figures = msgspec.convert([row["f"]["properties"] for row in rows], list[Figure])
    return sorted(figures, key=lambda figure: (figure.property, figure.as_of or datetime.min, figure.value))


def emotions(store: EmbeddedStore, events: Sequence[str]) -> Counter[str]:
    """Among at most MOST_FELT reports of the first events."""
    felt: Counter[str] = Counter()
    for key in events[:_MOST_EVENTS]:
        rows = store.query(_EMOTIONS, {"key": key, "most": MOST_FELT - felt.total()}).rows
        felt.update({row["emotion"]: row["texts"] for row in rows if row["emotion"]})
    return felt


def _shared_out(items: Sequence[T], read: Callable[[T, int], Iterable[Sentence]], most: int) -> list[Sentence]:
    """One sentence for each item in turn, so that the best attested does not crowd out the rest."""
    each = [sorted(read(item, most), key=lambda s: s.post.time or datetime.max) for item in items[:most]]
    turns = (sentences[turn] for turn in range(most) for sentences in each if turn < len(sentences))
    unique: dict[tuple[str, int], Sentence] = {}
    for sentence in turns:
        unique.setdefault((sentence.post.key, sentence.start), sentence)
    return list(islice(unique.values(), most))


def _sentence(document: dict[str, Any], quote: str, edges: list[dict[str, Any]]) -> Sentence:
    post = msgspec.convert(document["properties"], Post)
    marks = tuple(Mark(edge["properties"]["start"], edge["properties"]["end"], edge["target"]) for edge in edges)
    start = max(0, post.text.rfind(quote, 0, min(mark.start for mark in marks) + len(quote)))
    return Sentence(post, start, start + len(quote), marks)
