"""Events that are tagged as reports but did not occur: drills, conditions, forecasts and near misses."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from extraction.grounding.passage import Passage
from extraction.records import Span, Status
from ontology.schema import CYCLONE

_REACH, _OPENING = 60, 120
_DRILL = re.compile("演练|演习")
_SUPPOSED = re.compile("(?:模拟|假[设定]).*$|(?:(?:^|[，,；;：: ])如[果遇因若]|一旦|假如|万一|倘若)[^，,；;]{0,24}$")
# A forecast holds until the sentence turns to what has been seen, or to a cause.
_FORECAST = re.compile(
    "(?:预[计料]|将有|将出现)(?:(?![已了受因而；;#【】]|目前|当前|现在|过去|截[至止]|实况|录得|[此本这][次场]).)*$"
)
_WAS_SEEN = re.compile("[^，。,；;]{0,4}(?:已|造成|导致|影响|过后)")
_IMMINENT = re.compile("快要?[塌倒淹垮].{0,2}了")
_NOT_YET = re.compile("(?:时间)?(?:另行|待定|将另)")
# A denial reaches over describing words and along a list, but not to the cause of what it denies.
_DENIED = re.compile(
    "(?<!有)(?:未|没有?)再?(?:出现|发生|造成|发现|引发|导致|形成|产生)[^，。,；;！!？?#【】 但却的前时]{0,14}$"
    "|(?:没有一[宗条起处间座]|[看见]不到)[^，。,；;！!？?#【】 ]{0,4}$"
)
_IS_A_CAUSE = re.compile(".{0,3}(?:导致|造成|引[发起]|影响|而)")
_NEAR_MISS = re.compile("(?:差一?点儿?|险些)[就被]{0,2}$")
_LOW_WATER = re.compile("[^。；;]{0,30}?(?:(?:低于|未超过?|未达到?)(?:警戒|汛限|保证)|(?:设防|警戒)(?:水位)?以下)")
_LEVEL_READING = re.compile("[^超]*(?:水位|[涨落]幅)")


def restated(passage: Passage) -> tuple[Span, ...]:
    """The spans, with the status of those that did not really occur put right."""
    text, spans = passage.text, list(passage.spans)
    drills = [drill.start() for drill in _DRILL.finditer(text)]
    is_a_drill = len(drills) > 1 and drills[0] < _OPENING
    for index, lead in reports(passage):
        if status := "possible" if is_a_drill else _status(passage, index, lead):
            spans[index] = replace(spans[index], status=status)
    return tuple(spans)


def reports(passage: Passage) -> Iterator[tuple[int, str]]:
    """Each event that is said to have occurred, and the words of its sentence before it."""
    for start, indexes in passage.sentences:
        for index in indexes:
            span = passage.spans[index]
            if span.kind and span.status == "occurred":
                yield index, passage.text[max(start, span.start - _REACH) : span.start]


def _status(passage: Passage, index: int, lead: str) -> Status | None:
    span, quote, sequel = passage.spans[index], passage.quote(index), passage.after(index, _REACH)
    is_weather = span.element == "hazard" and span.kind != CYCLONE
    if _SUPPOSED.search(lead) or _IMMINENT.search(quote) or (span.element == "response" and _NOT_YET.match(sequel)):
        return "possible"
    if is_weather and _FORECAST.search(lead) and not _WAS_SEEN.match(sequel) and "已" not in quote:
        return "possible"
    if span.element != "response" and _DENIED.search(lead) and not _IS_A_CAUSE.match(sequel):
        return "negated"
    if span.element == "impact" and _NEAR_MISS.search(lead):
        return "negated"
    if _LEVEL_READING.match(quote) and "超" not in quote and _LOW_WATER.match(sequel):
        return "negated"
    return None
