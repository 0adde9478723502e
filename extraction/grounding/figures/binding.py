"""Measure each event, and tell running totals from their parts."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from extraction.grounding.figures.owners import REACH, clause_around, quantities_by_event
from extraction.grounding.figures.properties import cues_of, measure
from extraction.grounding.figures.quantities import FIGURE
from extraction.records import Measure, Span
from ontology.schema import Schema

_NEW = re.compile("(?:新增|新发现|再增|又有|又增|增加了?(?![至到]))(?!.*(?:累计|共|[增升]至))[^，。；,;]{0,10}$")
_AMONG = re.compile("(?s).*(?:其中|包括|含)")
_MOST_LISTED = 12
_HEAD_COUNTS = ("人", "户")
_SMALL_PLACE = tuple("镇乡村道路街")


def measure_events(text: str, spans: Sequence[Span], schema: Schema) -> dict[int, tuple[Measure, ...]]:
    """The measures of each event that has any, by its index in `spans`."""
    measured = {}
    totals: dict[tuple[str | None, str], tuple[int, float]] = {}  # by class and property: where the last was, its value
    for index, quantities in quantities_by_event(text, spans, schema).items():
        span = spans[index]
        own = range(min(span.start, quantities[0].start), max(span.end, quantities[-1].end))
        cues = cues_of(schema.classes[span.kind or ""].properties)
        measures = []
        for quantity, measured_property, found in measure(
            text, quantities, cues, own, _around(text, spans, index, own)
        ):
            adds_up = measured_property.cumulative or found.unit in _HEAD_COUNTS
            total_end, total = totals.get((span.kind, found.property), (0, 0))
            partial = adds_up and (
                _NEW.search(text, max(0, quantity.start - REACH), quantity.start) is not None
                or (found.value <= total and _is_among(text, spans, index, total_end, quantity.start))
            )
            if not partial:
                totals[span.kind, found.property] = quantity.end, found.value
            measures.append(replace(found, partial=partial))
        if measures:
            measured[index] = tuple(measures)
    return measured


def _around(text: str, spans: Sequence[Span], index: int, own: range) -> range:
    """An event's words, with those beside them in the clause that belong to no other event."""
    if (last := _end_of_figures(text, spans, index)) != index:
        return range(own.start, spans[last].end)
    left = max((span.end for span in spans[max(0, index - 2) : index] if span.kind), default=0)
    right = min((span.start for span in spans[index + 1 : index + 3] if span.kind), default=len(text))
    return clause_around(text, own.start, own.stop, left, right)


def _end_of_figures(text: str, spans: Sequence[Span], index: int) -> int:
    """Bare figures share the verb of the last in their list: 3人、2人死亡."""
    for n, (span, following) in enumerate(pairwise(spans[index : index + _MOST_LISTED]), index):
        is_joined = span.kind == following.kind and text[span.end : following.start] in ("、", "和", "及")
        if not (is_joined and FIGURE.fullmatch(text, span.start, span.end)):
            return n
    return min(index + _MOST_LISTED, len(spans)) - 1


def _is_among(text: str, spans: Sequence[Span], index: int, total_end: int, start: int) -> bool:
    """Whether 其中 makes a figure part of an earlier total. With a place of its own, it is that place's total."""
    among = _AMONG.match(text, max(total_end, start - 80), start)
    if not among or "。" in text[among.end() : start]:
        return False
    places = (
        span for span in spans[max(0, index - 8) : index] if span.element == "place" and span.start >= among.end()
    )
    return all(text.endswith(_SMALL_PLACE, 0, place.end) for place in places)
