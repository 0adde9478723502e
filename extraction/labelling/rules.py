"""Label texts with no model, as the typhoon paper does: a dictionary, part-of-speech templates and dependencies."""

import logging
import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import jieba
import jieba.posseg
from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.places import gazetteer
from extraction.labelling.completion import Completer
from extraction.labelling.dependencies import Parser, widen
from extraction.labelling.labelled import Labelled
from extraction.records import Element, Span
from extraction.sentences import pieces
from extraction.tagging.scheme import PIECE_LIMIT
from ontology.schema import Schema

_FLAGS = {"hazard": "stf", "impact": "szq", "response": "syj"}
_NAMED = re.compile(r"(?:台风|风暴|低压)[“\"「‘]([一-鿿]{2,4})[”\"」’]|#台风([一-鿿]{2,3})#")
# A word is written ‹flag›word› with control characters, which folding has taken out of the text.
_OPEN, _SPLIT, _CLOSE = "\x01\x02\x03"


class RuleAnnotator:
    def __init__(self, schema: Schema, parser: Parser | None = None) -> None:
        jieba.setLogLevel(logging.WARNING)
        self._parser, self._completer = parser, Completer(schema)
        self._dictionary = {place.name: "ns" for place in gazetteer()} | dict.fromkeys(schema.actions, "vtf")
        for kind in schema.classes.values():
            self._dictionary |= dict.fromkeys(map(fold, kind.wordings), _FLAGS[kind.element])
        self._cutter = jieba.posseg.POSTokenizer(jieba.Tokenizer())
        for word in self._dictionary:
            self._cutter.tokenizer.add_word(word)
        self._templates = list(_templates())

    def annotate(self, text: str) -> Labelled:
        """A text that names an event is taken as relevant. Of any other, the rules cannot say."""
        folded = fold(text)
        names = dict.fromkeys(map("".join, _NAMED.findall(folded)), "name")
        spans = [
            replace(span, start=span.start + start, end=span.end + start)
            for start, end in pieces(folded, PIECE_LIMIT)
            for span in self._spans(folded[start:end], names)
        ]
        relevant = any(span.element in _FLAGS for span in spans) or None
        return replace(self._completer.complete(text, spans), relevant=relevant)

    def _spans(self, piece: str, names: dict[str, str]) -> list[Span]:
        # A storm's name is cut out first, since it is seldom a word that jieba knows.
        parts = re.split(f"({'|'.join(names)})", piece) if names else [piece]
        words = [
            (word, "m" if word[0].isdigit() else names.get(word) or self._dictionary.get(word, flag))
            for part in parts
            for word, flag in ([(part, "name")] if part in names else self._cutter.cut(part, HMM=False))
        ]
        spans = list(self._matches(words))
        if self._parser and spans:
            spans = widen(spans, self._parser([word for word, _ in words]))
        offsets = [0, *accumulate(len(word) for word, _ in words)]
        return [replace(span, start=offsets[span.start], end=offsets[span.end]) for span in spans]

    def _matches(self, words: list[tuple[str, str]]) -> Iterator[Span]:
        """Spans whose offsets count words."""
        written = [f"{_OPEN}{flag}{_SPLIT}{word}{_CLOSE}" for word, flag in words]
        line, starts, at = "".join(written), [0, *accumulate(map(len, written))], 0
        while at < len(words):
            found = [(m.end(), element) for element, rule in self._templates if (m := rule.match(line, starts[at]))]
            if found:
                end, element = max(found, key=lambda match: match[0])
                yield Span(at, at := bisect_left(starts, end), element)
            else:
                at += 1


def _templates() -> Iterator[tuple[Element, re.Pattern[str]]]:
    file = tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))

    def expanded(template: str) -> str:
        return re.sub(r"\$(\w+)", lambda part: f"(?:{expanded(file['parts'][part[1]])})", template)

    def word(token: re.Match[str]) -> str:
        spelling = re.sub(r"\.(?=[*+?])", f"[^{_CLOSE}]", token[2] or ".+")
        return f"(?:{_OPEN}(?:{token[1] or '[a-z]+'}){_SPLIT}(?:{spelling}){_CLOSE})"

    for element, templates in file["elements"].items():
        for template in templates:
            yield element, re.compile(re.sub(r"\{([a-z|]*):?([^}]*)\}", word, expanded(template)).replace(" ", ""))
