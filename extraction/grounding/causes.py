"""Causes that a text points back or ahead to (受此影响, 原因是), often from one sentence to the next."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from extraction.grounding.passage import Passage, sentence_ends
from extraction.records import Span
from ontology.schema import CYCLONE, Schema

Pair = tuple[int, int]

_REACH = 120
_POINTS_BACK = re.compile(
    "受[此其它][^，。,]{0,8}?影响|(?<![^，。；！,;!\n ])(?:[因由]此|这[也就直接]{0,2})(?:导致|造成|使得|引发)"
    "|(?<=[。！!]) ?(?:并|进而)?(?:导致|造成|致使|引发)(?![^，。,]{0,20}(?:原因|的))"
)
_POINTS_AHEAD = re.compile(
    "(?:原因|起因)[是为系在于：:]{1,2}|这是(?:因为|由于)|[系是][由因受]?(?=[^，。,是系]{2,20}(?:所致|(?:造成|引起|引发|导致)的?[，。,；;]))"
)
# Far quicker to look for than the two above, each of which holds one of these.
_ANY_CUE = re.compile("受[此其它]|[此这也就直接。！! 并而][导造使引致]|[原起]因|这是|所致|[成起发致][的，。,；;]")
_CLAUSE_END = re.compile("[，。；！？,;!?\n]")


def pointed_causes(passage: Passage, known: Sequence[Pair], schema: Schema) -> Iterator[Pair]:
    """The links that the ontology allows, for the effects that have no cause yet."""
    text, spans = passage.text, passage.spans
    if not _ANY_CUE.search(text):
        return
    back, ahead = list(_POINTS_BACK.finditer(text)), list(_POINTS_AHEAD.finditer(text))
    breaks = (0, *sentence_ends(text))
    explained = {effect for _, effect in known}

    def leading_up_to(cue: re.Match[str]) -> range:
        """The spans of the cue's sentence and the one before it, nearest first."""
        sentence = bisect_left(breaks, cue.start() + 1) - 1
        return _within(spans, max(breaks[max(sentence - 1, 0)], cue.start() - _REACH), cue.start())[::-1]

    for cue in back:
        # What is pointed at is the weather, if the sentence has any, and with 其 it is the storm.
        causes = sorted(leading_up_to(cue), key=lambda n: _rank(spans[n], storm_first="其" in cue[0]))
        for effect in _within(spans, cue.end(), min(breaks[bisect_left(breaks, cue.end())], cue.end() + _REACH)):
            cause = next((n for n in causes if _may_cause(spans[n], spans[effect], schema)), None)
            if cause is not None and effect not in explained:
                explained.add(effect)
                yield cause, effect
    for cue in ahead:
        stop = _CLAUSE_END.search(text, cue.end(), cue.end() + _REACH)
        reasons = _within(spans, cue.end(), stop.start() if stop else cue.end() + _REACH)
        effect_spans = (n for n in leading_up_to(cue) if spans[n].kind and spans[n].element != "response")
        if (nearest := next(effect_spans, None)) is not None and nearest not in explained:
            explained.add(nearest)
            yield from ((n, nearest) for n in reasons if spans[n].kind and _may_cause(spans[n], spans[nearest], schema))


def _within(spans: Sequence[Span], start: int, end: int) -> range:
    first, last = (bisect_left(spans, offset, key=lambda span: span.start) for offset in (start, end))
    return range(first, last)


def _rank(span: Span, *, storm_first: bool) -> tuple[bool, bool, bool]:
    is_storm = span.kind == CYCLONE or span.element == "name"
    return (
        storm_first and not is_storm,
        not is_storm and span.element != "hazard",
        storm_first and span.element != "name",
    )


def _may_cause(cause: Span, effect: Span, schema: Schema) -> bool:
    kind = schema.classes.get(CYCLONE if cause.element == "name" else cause.kind or "")
    real = cause.status != "negated" and (
        cause.status != "possible" or effect.element == "response" or effect.status == "possible"
    )
    return kind is not None and real and effect.kind != kind.name and effect.kind in kind.may_cause
