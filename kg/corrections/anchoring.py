"""Find what an anchor points to now, though its text was tagged again, or gave way to a longer copy."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from extraction.folding import fold
from extraction.records import Mention
from kg.corrections.records import Anchor
from kg.keys import content_id
from kg.nesting import lineage
from kg.sources import Source

_Holder = TypeVar("_Holder")
_CONTEXT = 12

# The key of a source's kept text, and the index of one of its spans.
Spot = tuple[str, int]


class Spans:
    def __init__(self, sources: Sequence[Source]) -> None:
        self._texts = {
            record.key: (source, record.document.text)
            for source in sources
            for record in (source.kept, *source.copies, *source.unshown)
        }

    def sources(self, anchors: Iterable[Anchor]) -> set[str]:
        """The keys of those that hold the anchors' texts."""
        return {self._texts[anchor.document][0].kept.key for anchor in anchors if anchor.document in self._texts}

    def find(self, anchor: Anchor) -> Spot | None:
        """The span of an event or a storm's name that shares most with the anchor."""
        if anchor.document not in self._texts:
            return None
        source, text = self._texts[anchor.document]
        start = _carried(text, anchor, source.kept.document.text)
        if start is None:
            return None
        end = start + anchor.end - anchor.start
        shared = {
            index: min(span.end, end) - max(span.start, start)
            for index, span in enumerate(source.reading.spans)
            if (span.kind or span.element == "name") and span.start < end and start < span.end
        }
        return (source.kept.key, max(shared, key=shared.__getitem__)) if shared else None


class Holders(Generic[_Holder]):
    """What holds each mention: an event, say, or a disaster."""

    def __init__(self, spans: Spans, held: Iterable[tuple[_Holder, Source, Mention]]) -> None:
        self._spans = spans
        self._held: dict[Spot, list[tuple[_Holder, Mention]]] = defaultdict(list)
        for holder, source, mention in held:
            self._held[source.kept.key, mention.span].append((holder, mention))

    def of_most(self, anchors: Iterable[Anchor]) -> _Holder | None:
        votes = Counter(
            holder
            for anchor in anchors
            if (spot := self._spans.find(anchor))
            for holder in at_place(self._held.get(spot, []), anchor.place)
        )
        return next((holder for holder, _ in votes.most_common(1)), None)


def place_mark(code: str | None) -> str | None:
    """A road's code holds words of the text, which must not outlive it."""
    return code and content_id(code)


def at_place(held: Sequence[tuple[_Holder, Mention]], mark: str | None) -> list[_Holder]:
    """Of one span's mentions, the only one, or else that which is at a marked place, may be, or lies within it."""
    if len(held) == 1 or not mark:
        return [holder for holder, _ in held]

    def among(codes_of: Callable[[Mention], Iterable[str]]) -> list[_Holder]:
        return [holder for holder, mention in held if mark in map(place_mark, codes_of(mention))]

    return (
        among(lambda mention: [mention.place.code] if mention.place else [])
        or among(lambda mention: mention.place_candidates)
        or among(lambda mention: lineage(mention.place.code) if mention.place else [])
    )


def _carried(text: str, anchor: Anchor, copy: str) -> int | None:
    """Where the anchor's words start in a copy of its text: the occurrence with the most alike around it."""
    if text == copy:
        return anchor.start
    text, copy = fold(text), fold(copy)
    words = text[anchor.start : anchor.end]

    def around(whole: str, start: int) -> str:
        return whole[max(start - _CONTEXT, 0) : start].rjust(_CONTEXT) + whole[start : start + len(words) + _CONTEXT]

    def likeness(start: int) -> int:
        return sum(map(str.__eq__, around(text, anchor.start), around(copy, start)))

    return max((n for n in range(len(copy)) if copy.startswith(words, n)), key=likeness, default=None)
