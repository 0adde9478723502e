"""Number the sentences and the clauses of a text."""

import re
from bisect import bisect_right

from extraction.grounding.passage import sentence_ends

# A comma, a colon or a space inside a number or a time is no pause.
_PAUSE = re.compile(r"[，；;。！？!?\n【】#…,:： ](?:(?<![,:： ])|(?![0-9])|(?<=[^0-9][,:：]))")


class Layout:
    def __init__(self, text: str) -> None:
        self._text = text
        self._sentence_ends = sentence_ends(text)
        self._clause_ends = [pause.end() for pause in _PAUSE.finditer(text)]

    def sentence(self, offset: int) -> int:
        return bisect_right(self._sentence_ends, offset)

    def clause(self, offset: int) -> int:
        return bisect_right(self._clause_ends, offset)

    def is_hashtag(self, clause: int) -> bool:
        return [self._text[end - 1] for end in self._clause_ends[max(clause - 1, 0) : clause + 1]] == ["#", "#"]
