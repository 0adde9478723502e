"""Which sentence, clause, hashtag and brackets an offset lies in."""

import re
from bisect import bisect_right
from collections.abc import Callable

from extraction.grounding.passage import sentence_ends

NEXT_ITEM = re.compile(r"[；;]|\s[(（]?\d{1,2}[、.)）\u20e3]")  # of a list that has no full stops
_HASHTAG = re.compile(r"#[^#\n。]{1,40}#")
_BRACKETS = re.compile(r"[（(][^（()）。\n]{1,60}[)）]")
_HEADLINE_END = re.compile(r"】|//")
_CLAUSE_END = re.compile(r"[，；;#【|, ](?:(?<! )(?!(?<=\d,)\d)|(?=\d{1,2}[.、)）\u20e3](?!\d)))")


def _part_at(cuts: set[int], length: int) -> Callable[[int], range]:
    """A lookup of the part that each offset lies in, when a text is cut. Its end counts for the last part."""
    edges, parts = sorted(cuts | {0, length}), []
    for part in map(range, edges, edges[1:]):
        parts += [part] * len(part)
    return (parts + (parts[-1:] or [range(0)])).__getitem__


class Layout:
    def __init__(self, text: str) -> None:
        self.text = text
        ends = {*sentence_ends(text), *(match.end() for match in _HEADLINE_END.finditer(text))}
        self.sentence = _part_at(ends, len(text))
        self.clause = _part_at(ends | {match.end() for match in _CLAUSE_END.finditer(text)}, len(text))
        self._hashtag_edges = [edge for match in _HASHTAG.finditer(text) for edge in match.span()]
        self._bracket_edges = [edge for match in _BRACKETS.finditer(text) for edge in match.span()]

    def in_hashtag(self, offset: int) -> bool:
        return bisect_right(self._hashtag_edges, offset) % 2 == 1

    def in_brackets(self, offset: int) -> bool:
        return bisect_right(self._bracket_edges, offset) % 2 == 1

    def before(self, offset: int, reach: int) -> str:
        """What leads up to an offset in its clause."""
        return self.text[max(self.clause(offset).start, offset - reach) : offset]

    def after(self, offset: int, reach: int) -> str:
        """What follows an offset in its sentence."""
        return self.text[offset : min(self.sentence(offset - 1).stop, offset + reach)]
