"""Give each figure of a text to the one event that it belongs to."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from extraction.grounding.figures.properties import cues_of, measure
from extraction.grounding.figures.quantities import FIGURE, Quantity, read_quantity
from extraction.records import Measure, Span
from ontology.schema import Schema

_REACH = 14  # characters between a span and a figure or a cue beside it
_CLAUSE = re.compile("[，。；！？、,;!?\n#【】]")
# What may stand between an event and a figure after it (死亡人数已升至33人), or before it (33人不幸遇难).
_LEADS_TO_FIGURE = re.compile(
    "(?:[的者]|人数|人员|人口|群众|居民|村民|用户|总?数量?|面积|金额|总额|[深高长强]度?|最[大高深]处?|水深|风力|风速|雨?量"
    "|已经?|累计|共计?|总计|合计|新增|将|可|仍|也|则|[上攀]?升|[增加][加强大]?|减[弱少]|下?降|高?达|[至到为有了是在]"
    "|大?约|[接将]?近|超过?|逾|至少|不足|不到|[ :：(（]){0,8}+"
)
_LEADS_TO_EVENT = re.compile(
    "(?:以上|左右|多|[的被已遭受均因]|灾|经|到|全部|不幸|不同程度|紧急|安全|成功|提前|得到|获得?|确认|仍然?|一度|正在"
    "|群众|居民|村民|民众|人员|游客|旅客|乘客|家庭|用户|房屋|农田|农作物|[深高]){0,6}+"
)
_NEW = re.compile("(?:新增|新发现|再增|又有|又增|增加了?(?![至到]))(?!.*(?:累计|共|[增升]至))[^，。；,;]{0,10}$")
_AMONG = re.compile("(?s).*(?:其中|包括|含)")
_SMALL_PLACE = tuple("镇乡村道路街")


def measure_events(text: str, spans: Sequence[Span], schema: Schema) -> dict[int, tuple[Measure, ...]]:
    """The measures of each event that has any, by its index in `spans`."""
    measured = {}
    totals: dict[tuple[str | None, str], tuple[int, float]] = {}  # by class and property: where the last was, its value
    for index, quantities in _quantities_by_event(text, spans, schema).items():
        span = spans[index]
        own = range(min(span.start, quantities[0].start), max(span.end, quantities[-1].end))
        cues = cues_of(schema.classes[span.kind or ""].properties)
        measures = []
        for quantity, found in measure(text, quantities, cues, own, _around(text, spans, index, own)):
            total = totals.get((span.kind, found.property))
            partial = bool(_NEW.search(text, max(0, quantity.start - _REACH), quantity.start)) or (
                total is not None
                and found.value <= total[1]
                and _is_among(text, spans, index, total[0], quantity.start)
            )
            if not partial:
                totals[span.kind, found.property] = quantity.end, found.value
            measures.append(replace(found, partial=partial))
        if measures:
            measured[index] = tuple(measures)
    return measured


def _quantities_by_event(text: str, spans: Sequence[Span], schema: Schema) -> dict[int, list[Quantity]]:
    """Figures are read from the text rather than from the spans, so that a span cannot cut one in half."""
    events = {index for index, span in enumerate(spans) if span.kind in schema.classes}
    found: dict[int, list[Quantity]] = {}
    if not events:
        return found
    ends = [span.end for span in spans]
    for figure in FIGURE.finditer(text, 0, ends[-1] + 3 * _REACH):
        index = _owner(text, spans, events, bisect_right(ends, figure.start()), *figure.span())
        if index is not None and (quantity := read_quantity(figure, spans[index].start)):
            found.setdefault(index, []).append(quantity)
    return found


def _owner(text: str, spans: Sequence[Span], events: set[int], index: int, start: int, end: int) -> int | None:
    """The event that holds a figure or plainly stands beside it. `index` is the first span not wholly before it."""
    if index < len(spans) and spans[index].start < end:
        return index if index in events else None
    follows = (
        index - 1 in events
        and start - spans[index - 1].end <= _REACH
        and _LEADS_TO_FIGURE.fullmatch(text, spans[index - 1].end, start)
    )
    leads = (
        index in events
        and spans[index].start - end <= _REACH
        and _LEADS_TO_EVENT.fullmatch(text, end, spans[index].start)
    )
    if follows and leads:  # in 3人死亡5人受伤 the first event already has its figure
        return index if FIGURE.search(text, max(0, spans[index - 1].start - 4), spans[index - 1].end) else index - 1
    return index - 1 if follows else index if leads else None


def _around(text: str, spans: Sequence[Span], index: int, own: range) -> range:
    """An event's words, with those beside them in the clause that belong to no other event."""
    start, end = max(0, own.start - _REACH), own.stop + _REACH
    start = max([start, *(span.end for span in spans[max(0, index - 2) : index] if span.kind)])
    end = min([end, *(span.start for span in spans[index + 1 : index + 3] if span.kind)])
    before, after = text[start : own.start], text[own.stop : end]
    return range(own.start - len(_CLAUSE.split(before)[-1]), own.stop + len(_CLAUSE.split(after)[0]))


def _is_among(text: str, spans: Sequence[Span], index: int, total_end: int, start: int) -> bool:
    """Whether 其中 makes a figure part of an earlier total. With a place of its own, it is that place's total."""
    among = _AMONG.match(text, max(total_end, start - 80), start)
    if not among or "。" in text[among.end() : start]:
        return False
    places = (
        span for span in spans[max(0, index - 8) : index] if span.element == "place" and span.start >= among.end()
    )
    return all(text.endswith(_SMALL_PLACE, 0, place.end) for place in places)
