"""Match the ontology's wordings over a tagged text, to correct classes and add the events that the tagger missed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from ahocorasick_rs import AhoCorasick, MatchKind
from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.carving import carve, is_its_figure
from extraction.grounding.cues import cued_causes, cued_status, has_receded, is_denied, is_lifted, is_lookalike
from extraction.grounding.figures.quantities import FIGURE
from extraction.grounding.things import by_what_was_hit
from extraction.records import Span, Tagging
from extraction.word_vectors import word_vectors
from ontology.schema import CYCLONE, EVENT_ROOTS, Schema

_START, _END = attrgetter("start"), attrgetter("end")


class Wordings:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        # Where a class and its subclass share a wording, the subclass comes later and takes it.
        kinds = sorted(schema.classes.values(), key=lambda kind: len(kind.ancestors))
        self._classes = {fold(wording): kind for kind in kinds for wording in kind.wordings}
        self._hidden = {w for kind in kinds for w in map(fold, kind.hidden_wordings) if self._classes.get(w) is kind}
        self._added = {w for kind in kinds for w in map(fold, kind.added_wordings) if self._classes.get(w) is kind}
        self._automaton = AhoCorasick(list(self._classes), matchkind=MatchKind.LeftmostLongest)
        self.new_classes = {kind.name for kind in kinds if kind.is_new}

    def name_a_new_class(self, text: str) -> bool:
        """Whether a text has a subject that the tagger never learnt, and so could not know to be relevant."""
        if not self.new_classes:
            return False
        text = fold(text)
        return any(m.kind in self.new_classes and self._stands_alone(m, text) for m in self._matches(text))

    def refine(self, folded_text: str, tagging: Tagging) -> Tagging:
        """The tagging, whose spans are in reading order, with what the wordings add to it."""
        if not tagging.relevant:
            return tagging
        matches = list(self._matches(folded_text))
        # Each span keeps the indexes of the tagger's spans that it stands for, to carry their causes over.
        spans = [by_what_was_hit(folded_text, span) if span.element == "impact" else span for span in tagging.spans]
        spans = [self._succeeded(span) if span.kind else span for span in spans]
        origins: list[tuple[int, ...]] = [(index,) for index in range(len(spans))]
        unseen = set()
        for match in matches:
            first = bisect_right(spans, match.start, key=_END)
            last = bisect_left(spans, match.end, key=_START)
            if first == last:
                if self._stands_alone(match, folded_text):
                    spans.insert(first, replace(match, status=cued_status(folded_text, match)))
                    origins.insert(first, ())
                    unseen.add(match.start)
            elif room := self._room(match, spans[first:last], matches, folded_text):
                carved, left = room
                around = list(zip(left, origins[first:last], strict=True))
                taken = tuple(index for span, origin in around if not span for index in origin)
                carved = replace(carved, status=carved.status or cued_status(folded_text, carved))
                pieces = sorted([(carved, taken), *((s, o) for s, o in around if s)], key=lambda piece: piece[0].start)
                spans[first:last], origins[first:last] = zip(*pieces, strict=True)
                unseen.add(carved.start)
            elif last - first == 1:
                spans[first] = self._corrected(spans[first], match, folded_text)
                if spans[first].kind in self.new_classes:
                    unseen.add(spans[first].start)
        for n in self._mere_figures(spans, matches, folded_text) if self.new_classes else ():
            origins[n - 1] += origins.pop(n)
            unseen.add(spans[n - 1].start)
            del spans[n]
        spans = [_restated(self._classified(span, folded_text), folded_text) if span.kind else span for span in spans]
        if not unseen:
            return replace(tagging, spans=tuple(spans))
        index = {old: new for new, origin in enumerate(origins) for old in origin}
        causes = {(index[cause], index[effect]) for cause, effect in tagging.causes if index[cause] != index[effect]}
        causes.update(self._links(folded_text, spans, {n for n, span in enumerate(spans) if span.start in unseen}))
        return replace(tagging, spans=tuple(spans), causes=tuple(sorted(causes)))

    def _room(
        self, match: Span, overlapped: list[Span], matches: list[Span], text: str
    ) -> tuple[Span, list[Span | None]] | None:
        """The tagger's word counts for nothing against a wording that the user has added."""
        if text[match.start : match.end] not in self._added or not self._stands_alone(match, text):
            return None
        # A span of the wording's own class, or of one above or below it, is only made more exact.
        if len(overlapped) == 1 and (self._is_a(match, overlapped[0]) or self._is_a(overlapped[0], match)):
            return None
        return carve(match, overlapped, matches)

    def _mere_figures(self, spans: list[Span], matches: list[Span], text: str) -> list[int]:
        """The indexes, last first, of the spans that only give the figure of a new class just before them."""
        return [
            n
            for n in range(len(spans) - 1, 0, -1)
            if (name := spans[n - 1].kind) in self.new_classes
            and is_its_figure(spans[n], spans[n - 1], self._schema.classes[name], matches, text)
        ]

    def _succeeded(self, span: Span) -> Span:
        """The tagger's class may since have been moved, renamed or removed."""
        kind = self._schema.classes.get(self._schema.successor(span.kind or "") or "")
        if kind and (kind.name, kind.element) != (span.kind, span.element):
            return replace(span, kind=kind.name, element=kind.element)
        return span

    def _classified(self, span: Span, text: str) -> Span:
        """A class that only a user's model knows gives way to the nearest wording's by Word2Vec, or to its root."""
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
        if span.kind is None or self._is_a(span, match):
            return span
        if not self._overrules(match, span, text) and not self._is_what_is_counted(match, span, text):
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

    def _is_what_is_counted(self, match: Span, span: Span, text: str) -> bool:
        """A span that is only a wording and a figure is of the wording's class: 2000户停水, 浪高6米."""
        if (
            span.element != match.element
            or span.kind == CYCLONE
            or not (span.start <= match.start < match.end <= span.end)
        ):
            return False
        own = self._schema.classes.get(span.kind or "")
        if own and any(wording in text[span.start : span.end] for wording in own.wordings):
            return False
        is_plain = span.element == "hazard" or text[match.start : match.end] not in self._hidden
        return is_plain and FIGURE.fullmatch(text[span.start : match.start] + text[match.end : span.end]) is not None

    def _is_a(self, span: Span, other: Span) -> bool:
        """False too for a class of the tagger's that the ontology no longer has."""
        kind = self._schema.classes.get(span.kind or "")
        return kind is not None and other.kind in (kind.name, *kind.ancestors)

    def _links(self, text: str, spans: Sequence[Span], added: set[int]) -> Iterator[tuple[int, int]]:
        """The stated links that the tagger could not see, since one end is new.

        One that the ontology does not allow is left out, unless it is to a user's wording: the gate reports that.
        """
        for effect, span in enumerate(spans):
            for cause in cued_causes(text, spans, effect) if span.kind else ():
                kind = self._schema.classes.get(spans[cause].kind or "")
                allowed = kind and span.kind in kind.may_cause
                ends = [spans[end] for end in (cause, effect) if end in added]
                if kind and any(allowed or self._is_added(text[end.start : end.end]) for end in ends):
                    yield cause, effect

    def _is_added(self, phrase: str) -> bool:
        return any(wording in phrase for wording in self._added)


def _is_plainly_denied(text: str, span: Span) -> bool:
    is_not_back = text.startswith(("恢复", "复"), span.start) and text.endswith(("没有", "没", "未"), 0, span.start)
    return (is_not_back and not text.endswith("有没有", 0, span.start)) or text.endswith(
        ("未造成", "未发生"), 0, span.start
    )


def _restated(span: Span, text: str) -> Span:
    """Denials and liftings are rare in training, and one taken for damage costs more than the reverse."""
    if span.status not in ("occurred", "possible"):
        return span
    if is_denied(text, span) and (span.status == "occurred" or _is_plainly_denied(text, span)):
        return replace(span, status="negated")
    is_over = is_lifted if span.element == "response" else has_receded
    return replace(span, status="ended") if span.status == "occurred" and is_over(text, span) else span
