"""Events that read as reports but are none: drills, conditions, habits, and times long gone."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from extraction.grounding.passage import Passage
from extraction.grounding.storms import Tie
from extraction.grounding.times import PRESENT, Dating
from extraction.records import Span, Status
from ontology.schema import CYCLONE, Schema

_REACH, _OPENING = 60, 120
_DRILL = re.compile("演练|演习")
_SUPPOSED = re.compile("(?:模拟|假[设定]).*$|(?:(?:^|[，,；;：: ])如[果遇因若]|一旦|假如|万一|倘若)[^，,；;]{0,24}$")
_FORECAST = re.compile("将|预[计报测]|[仍或还]有|未来")
_LIST_GOES_ON = re.compile("[，,、(（]?(?:[和或及到并]|其中|局[部地]|部分|个别|地[区方]|市县|伴?有){0,5}")
_UNDER_THE_MARK = re.compile("[^。；;]{0,30}?(?:低于|未超过?|未达到?)(?:警戒|汛限|保证)")
_BYGONE = re.compile("前[几些两]年|[几多]年前|当年|那一?年|往年|以往|以前|曾经|小时候|历史上(?![最第首罕少])|多年来")
_HABITUAL = re.compile("每[逢当遇年]|每[次到][^，,]{0,4}[雨台汛]|一[下到遇][^，,]{0,4}[雨天]就|逢雨[必就]|往往")
_OTHER_WEATHER = re.compile("高温|低温|寒[潮冷]|大雾|结冰|暴雪|霜冻|霾|火险|干旱|沙尘|地震|酷热")
_A_NUMBER = re.compile(r"第?\d+号")


def restated(passage: Passage) -> tuple[Span, ...]:
    """The spans, with the status of those that did not really occur put right."""
    drills = [drill.start() for drill in _DRILL.finditer(passage.text)]
    is_a_drill = len(drills) > 1 and drills[0] < _OPENING
    spans = list(passage.spans)
    for index, lead in _reports(passage):
        foreseen = (
            index and spans[index - 1].status == "possible" and _FORECAST.search(lead) and _continues(passage, index)
        )
        if status := "possible" if is_a_drill or foreseen else _status(passage, index, lead):
            spans[index] = replace(spans[index], status=status)
    return tuple(spans)


def asides(passage: Passage, datings: Mapping[int, Dating], ties: Mapping[int, Tie], schema: Schema) -> Iterator[int]:
    """What is no evidence of any one disaster: a memory or a habit with neither a date nor a storm, a storm's number,
    or a warning of weather that the ontology does not know."""
    for index, lead in _reports(passage):
        bygone = _BYGONE.search(lead) or _HABITUAL.search(lead)
        anchored = datings[index].period or (index in ties and ties[index].stated)
        is_a_memory = bygone and not anchored and not PRESENT.search(lead, bygone.end())
        if is_a_memory or _numbers_a_storm(passage, index) or _is_other_weather(passage.quote(index), schema):
            yield index


def _numbers_a_storm(passage: Passage, index: int) -> bool:
    following = passage.spans[index + 1 : index + 2]
    return any(span.kind == CYCLONE for span in following) and bool(_A_NUMBER.fullmatch(passage.quote(index)))


def _is_other_weather(quote: str, schema: Schema) -> bool:
    if not _OTHER_WEATHER.match(quote):
        return False
    hazards = (kind for kind in schema.classes.values() if kind.element == "hazard")
    return not any(wording in quote for kind in hazards for wording in kind.wordings)


def _reports(passage: Passage) -> Iterator[tuple[int, str]]:
    """Each event that is said to have occurred, and the words of its sentence before it."""
    for start, indexes in passage.sentences:
        for index in indexes:
            span = passage.spans[index]
            if span.kind and span.status == "occurred":
                yield index, passage.text[max(start, span.start - _REACH) : span.start]


def _continues(passage: Passage, index: int) -> bool:
    """Whether weather goes on a list of weather, and so shares its status: 将有大雨，局部暴雨."""
    before, span = passage.spans[index - 1 : index + 1]
    is_weather = all(each.element == "hazard" and each.kind != CYCLONE for each in (before, span))
    return is_weather and bool(_LIST_GOES_ON.fullmatch(passage.text, before.end, span.start))


def _status(passage: Passage, index: int, lead: str) -> Status | None:
    if _SUPPOSED.search(lead):
        return "possible"
    quote = passage.quote(index)
    return (
        "negated"
        if "水位" in quote and "超" not in quote and _UNDER_THE_MARK.match(passage.after(index, _REACH))
        else None
    )
