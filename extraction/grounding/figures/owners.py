"""Give each figure of a text to the one event that it belongs to."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from extraction.grounding.cues import follows_closely
from extraction.grounding.figures.properties import cues_of
from extraction.grounding.figures.quantities import FIGURE, Quantity, read_quantity
from extraction.records import Span
from ontology.schema import Schema

REACH = 14  # characters between a span and a figure or a cue beside it
_FAR = 40  # the same, for a figure that brings its own cue
_PEOPLE = "人"
_PAUSE = re.compile("[，。；！？、,;!?\n#【】]")
_STOP = re.compile("[。；！？;!?\n#【】]")
# What may stand between an event and a figure after it (死亡人数已升至33人), or before it (33人不幸遇难).
_LEADS_TO_FIGURE = re.compile(
    "(?:[的者]|人数|人员|人口|群众|居民|村民|用户|总?数量?|面积|金额|总额|[深高长强]度?|最[大高深]处?|水深|风力|风速|雨?量"
    "|已经?|累计|共计?|总计|合计|新增|将|可|仍|也|则|[上攀]?升|[增加][加强大]?|减[弱少]|下?降|高?达|[至到为有了是在]"
    "|大?约|[接将]?近|超过?|逾|至少|不足|不到|[ :：(（]){0,8}+"
)
_LEADS_TO_EVENT = re.compile(
    "(?:以上|左右|多|[的被已遭受均因都]|灾|经|到|全部|不幸|不同程度|紧急|安全|成功|提前|得到|获得?|确认|仍然?|一度|正在"
    "|群众|居民|村民|民众|人员|游客|旅客|乘客|家庭|用户|房屋|农田|农作物|[深高]){0,6}+"
)


def quantities_by_event(text: str, spans: Sequence[Span], schema: Schema) -> dict[int, list[Quantity]]:
    """Figures are read from the text rather than from the spans, so that a span cannot cut one in half."""
    events = {index for index, span in enumerate(spans) if span.kind in schema.classes}
    found: dict[int, list[Quantity]] = {}
    if not events:
        return found
    cued: dict[int, list[Quantity]] = {}  # for events that have no figure of their own in that unit
    ends = [span.end for span in spans]
    for figure in FIGURE.finditer(text, max(spans[min(events)].start - 2 * _FAR, 0), ends[max(events)] + 2 * _FAR):
        start, end = figure.span()
        index = bisect_right(ends, start)  # the first span that is not wholly before the figure
        inside = index < len(spans) and spans[index].start < end
        owner = index if inside else _neighbour(text, spans, events, index, start, end)
        if owner is not None and owner in events and (quantity := read_quantity(figure, spans[owner].start)):
            found.setdefault(owner, []).append(quantity)
        elif owner is None and figure["unit"] and (quantity := read_quantity(figure, start)) and quantity.value != 1:
            owner = _cued(text, spans, events, index, quantity, schema)
            if owner is not None:
                cued[owner] = [replace(quantity, usual=True)]
    for owner, quantities in cued.items():
        units = {unit for quantity in found.get(owner, ()) for unit in quantity.worth or ()}
        if owner not in found or units.isdisjoint(quantities[0].worth or ()):
            found[owner] = sorted(found.get(owner, []) + quantities, key=lambda quantity: quantity.start)
    return dict(sorted((_helped(text, spans, events, found, schema) | found).items()))


def _helped(
    text: str, spans: Sequence[Span], events: set[int], found: dict[int, list[Quantity]], schema: Schema
) -> dict[int, list[Quantity]]:
    """People whom an impact counts are counted again by the verb that helps them: 将18名受困群众全部转移."""
    helped = {}
    for index, quantities in found.items():
        people = quantities[-1]
        if spans[index].element != "impact" or _PEOPLE not in (people.worth or ()):
            continue
        start, end = min(people.start, spans[index].start), max(people.end, spans[index].end)
        for other in events & {index - 1, index + 1}:
            verb = spans[other]
            cue = cues_of(schema.classes[verb.kind or ""].properties).patterns.get(_PEOPLE)
            beside = (
                text[verb.end : start] in ("", "了")
                if other < index
                else _LEADS_TO_EVENT.fullmatch(text, end, verb.start)
            )
            if verb.element == "response" and beside and cue and cue.search(text, verb.start, verb.end):
                helped[other] = [people]
    return helped


def clause_around(text: str, start: int, end: int, left: int, right: int) -> range:
    """A stretch with the rest of its clause, as far as REACH and no further than `left` and `right`."""
    before, after = text[max(left, start - REACH, 0) : start], text[end : min(right, end + REACH)]
    return range(start - len(_PAUSE.split(before)[-1]), end + len(_PAUSE.split(after)[0]))


def _neighbour(text: str, spans: Sequence[Span], events: set[int], index: int, start: int, end: int) -> int | None:
    """The event that a figure plainly stands beside."""
    follows = index - 1 in events and _LEADS_TO_FIGURE.fullmatch(text, spans[index - 1].end, start)
    leads = index in events and _LEADS_TO_EVENT.fullmatch(text, end, spans[index].start)
    if follows and leads:  # in 3人死亡5人受伤 the first event already has its figure
        return index if FIGURE.search(text, max(0, spans[index - 1].start - 4), spans[index - 1].end) else index - 1
    return index - 1 if follows else index if leads else None


def _cued(
    text: str, spans: Sequence[Span], events: set[int], index: int, quantity: Quantity, schema: Schema
) -> int | None:
    """An event of the same sentence whose usual figure this says that it is: 出动300人，连夜抢修."""
    left, right = spans[index - 1].end if index else 0, spans[index].start if index < len(spans) else len(text)
    clause = clause_around(text, quantity.start, quantity.end, left, right)
    for candidate in (index, index - 1, index + 1, index - 2):
        if candidate not in events:
            continue
        span = spans[candidate]
        start, end = (quantity.end, span.start) if candidate >= index else (span.end, quantity.start)
        if end - start > _FAR or _STOP.search(text, start, end):
            continue
        kind = schema.classes[span.kind or ""]
        defaults = cues_of(kind.properties).defaults
        # The tagger takes a figure into its event's span, which it cannot do for a class that it never learnt.
        unlearnt = kind.is_new and candidate == index - 1 and follows_closely(text, span.end, quantity.start)
        if unlearnt and not defaults.keys().isdisjoint(quantity.worth or ()):
            return candidate
        cues = (cue for unit in quantity.worth or () if unit in defaults for cue in defaults[unit].wordings)
        if any(cue in text[clause.start : clause.stop] for cue in cues):
            return candidate
    return None
