"""A folded text with its spans, and which sentence each stands in."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from extraction.records import Span
from extraction.sentences import sentences


@lru_cache(maxsize=1)  # each stage asks in turn
def sentence_ends(text: str) -> tuple[int, ...]:
    return tuple([end for _, end in sentences(text)])


class Passage:
    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self.text = text
        self.spans = spans
        starts = (0, *sentence_ends(text))
        by_start: dict[int, list[int]] = {}
        for index, span in enumerate(spans):
            by_start.setdefault(starts[bisect_right(starts, span.start) - 1], []).append(index)
        # Where each sentence starts, and the indexes of its spans. Sentences without spans are left out.
        self.sentences = list(by_start.items())

    def quote(self, index: int) -> str:
        return self.text[self.spans[index].start : self.spans[index].end]

    def before(self, index: int, length: int) -> str:
        start = self.spans[index].start
        return self.text[max(start - length, 0) : start]

    def after(self, index: int, length: int) -> str:
        end = self.spans[index].end
        return self.text[end : end + length]
