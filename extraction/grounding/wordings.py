"""Match the ontology's wordings over a tagged text, to correct classes and add the events that the tagger missed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from ahocorasick_rs import AhoCorasick, MatchKind
from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.cues import cued_causes, cued_status, is_denied, is_lifted, is_lookalike
from extraction.records import Span, Tagging
from extraction.word_vectors import word_vectors
from ontology.schema import EVENT_ROOTS, Schema


class Wordings:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        # Where a class and its subclass share a wording, the subclass comes later and takes it.
        kinds = sorted(schema.classes.values(), key=lambda kind: len(kind.ancestors))
        self._classes = {fold(wording): kind for kind in kinds for wording in kind.wordings}
        self._hidden = {fold(wording) for kind in kinds for wording in kind.hidden_wordings}
        self._automaton = AhoCorasick(list(self._classes), matchkind=MatchKind.LeftmostLongest)

    def refine(self, folded_text: str, tagging: Tagging) -> Tagging:
        """The tagging, whose spans are in reading order, with what the wordings add to it."""
        if not tagging.relevant:
            return tagging
        spans, added = list(tagging.spans), []
        for match in self._matches(folded_text):
            first = bisect_right(spans, match.start, key=lambda span: span.end)
            overlapped = bisect_left(spans, match.end, key=lambda span: span.start) - first
            if overlapped == 1:
                spans[first] = self._corrected(spans[first], match, folded_text)
            elif not overlapped and self._stands_alone(match, folded_text):
                added.append(replace(match, status=cued_status(folded_text, match)))
        spans = [_restated(self._classified(span, folded_text), folded_text) for span in spans]
        if not added:
            return replace(tagging, spans=tuple(spans))
        merged = sorted(spans + added, key=lambda span: span.start)
        index = {span: position for position, span in enumerate(merged)}
        causes = {(index[spans[cause]], index[spans[effect]]) for cause, effect in tagging.causes}
        causes.update(self._links(folded_text, merged, {index[span] for span in added}))
        return replace(tagging, spans=tuple(merged), causes=tuple(sorted(causes)))

    def _classified(self, span: Span, text: str) -> Span:
        """A class that the ontology lacks gives way to that of the nearest wording by Word2Vec, or else to its root."""
        if span.kind is None or span.kind in self._schema.classes:
            return span
        alike = [wording for wording, kind in self._classes.items() if kind.element == span.element]
        if synonym := word_vectors().synonym(text[span.start : span.end], alike):
            return replace(span, kind=self._classes[synonym].name)
        return replace(span, kind=next(root for root, element in EVENT_ROOTS.items() if element == span.element))

    def _matches(self, text: str) -> Iterator[Span]:
        for _, start, end in self._automaton.find_matches_as_indexes(text):
            kind = self._classes[text[start:end]]
            yield Span(start, end, kind.element, kind.name)

    def _stands_alone(self, match: Span, text: str) -> bool:
        return text[match.start : match.end] not in self._hidden and not is_lookalike(text, match.start, match.end)

    def _corrected(self, span: Span, match: Span, text: str) -> Span:
        if span.kind is None or self._is_a(span, match) or not self._overrules(match, span, text):
            return span
        return replace(match, start=min(span.start, match.start), end=max(span.end, match.end), status=span.status)

    def _overrules(self, match: Span, span: Span, text: str) -> bool:
        if self._is_a(match, span):
            return True
        if match.start <= span.start and span.end <= match.end:
            # A hazard's name can stand for its warning, as in 暴雨、雷电黄色预警.
            return span.element != "response" or match.element == "response"
        # A hazard is named by its last word (特大暴雪). An impact is not: 水稻受灾 is no count of people.
        return span.element == match.element == "hazard" and span.end == match.end and self._stands_alone(match, text)

    def _is_a(self, span: Span, other: Span) -> bool:
        """False too for a class of the tagger's that the ontology no longer has."""
        kind = self._schema.classes.get(span.kind or "")
        return kind is not None and other.kind in (kind.name, *kind.ancestors)

    def _links(self, text: str, spans: Sequence[Span], added: set[int]) -> Iterator[tuple[int, int]]:
        """The stated links that the ontology allows and the tagger could not see, since one end is new."""
        for effect, span in enumerate(spans):
            for cause in cued_causes(text, spans, effect) if span.kind else ():
                kind = self._schema.classes.get(spans[cause].kind or "")
                if kind and span.kind in kind.may_cause and (cause in added or effect in added):
                    yield cause, effect


def _restated(span: Span, text: str) -> Span:
    """Denials and liftings are rare in training, and one taken for damage costs more than the reverse."""
    if span.kind and span.status == "occurred":
        if is_denied(text, span):
            return replace(span, status="negated")
        if span.element == "response" and is_lifted(text, span):
            return replace(span, status="ended")
    return span
