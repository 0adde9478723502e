"""Events that did occur, yet are no evidence of any one disaster."""

import re
from collections.abc import Iterator, Mapping

from extraction.grounding.doubts import reports
from extraction.grounding.passage import Passage
from extraction.grounding.storms import Tie
from extraction.grounding.times import PRESENT, Dating
from ontology.schema import CYCLONE, Schema

_BYGONE = re.compile(
    "前[几些两]?年|去年|[几多]年前|当年|那一?年|往年|以往|以前|曾经|小时候|历史上(?![最第首罕少])|多年来"
)
_HABITUAL = re.compile(
    "每[逢当遇年]|每[次到][^，,]{0,4}[雨台汛]|一[下到遇][^，,]{0,4}[雨天]就|遇到?[^，,]{0,6}雨就|逢雨[必就]|往往"
)
_OTHER_WEATHER = re.compile("高温|低温|寒[潮冷]|大雾|结冰|暴雪|霜冻|霾|火险|干旱|沙尘|地震|酷热")
_A_NUMBER = re.compile(r"第?\d+号")
_ONLY_A_MODIFIER = re.compile(
    "(?:天气|灾害)?(?:值守|防[御范治]|隐患|风险|预警|应急|预报|监测|保险|点位?(?:改造|治理|整治))"
)
_INSPECTED = re.compile("(?:排查|检查|巡查|加强对)[^，。,]{0,16}$")
_WORKS = re.compile("改造|施工(?![船人工单])|扩建|新建|灭火")
_OF_A_DISASTER = re.compile("[雨洪汛涝灾淹]|台风|水毁|被困|救援")
_EMERGENCY = re.compile("灾|水毁|抢|[停复]工")
_NEAR, _LONGEST_WITHOUT_WEATHER = 12, 200


def asides(passage: Passage, datings: Mapping[int, Dating], ties: Mapping[int, Tie], schema: Schema) -> Iterator[int]:
    """Memories and habits with neither a date nor a storm, everyday works, and weather that the ontology lacks."""
    elsewhere = _never_mentions_weather(passage)
    for index, lead in reports(passage):
        bygone = _BYGONE.search(lead) or _HABITUAL.search(lead + passage.quote(index)[:4])
        anchored = datings[index].period or (index in ties and ties[index].stated)
        if (
            elsewhere
            or (bygone and not anchored and not PRESENT.search(lead, bygone.end()))
            or _is_everyday_work(passage, index, lead)
            or _only_modifies(passage, index, lead)
            or _numbers_a_storm(passage, index)
            or _is_other_weather(passage, index, lead, schema)
        ):
            yield index


def _never_mentions_weather(passage: Passage) -> bool:
    """A short post may leave the storm unsaid. A long notice of a water cut that does is about something else."""
    tagged = any(span.element in ("hazard", "name") for span in passage.spans)
    return len(passage.text) > _LONGEST_WITHOUT_WEATHER and not tagged and not _OF_A_DISASTER.search(passage.text)


def _is_everyday_work(passage: Passage, index: int, lead: str) -> bool:
    words = passage.quote(index) + passage.after(index, 4)
    return (
        passage.spans[index].element == "response"
        and bool(_WORKS.search(words))
        and not _EMERGENCY.search(lead + words)
    )


def _only_modifies(passage: Passage, index: int, lead: str) -> bool:
    """Neither 地质灾害值守人员 nor 排查地质灾害点 reports a landslide."""
    span = passage.spans[index]
    if span.element != "hazard" or span.kind == CYCLONE:
        return False
    inspected = passage.after(index, 1) == "点" and _INSPECTED.search(lead)
    return bool(inspected or _ONLY_A_MODIFIER.match(passage.text, span.end))


def _numbers_a_storm(passage: Passage, index: int) -> bool:
    following = passage.spans[index + 1 : index + 2]
    return any(span.kind == CYCLONE for span in following) and bool(_A_NUMBER.fullmatch(passage.quote(index)))


def _is_other_weather(passage: Passage, index: int, lead: str, schema: Schema) -> bool:
    """A response that does not say what it is for is for the weather just named: 高温预警升级，启动应急响应."""
    quote = passage.quote(index)
    words = (
        lead[-_NEAR:] + quote
        if passage.spans[index].element == "response" and not _OTHER_WEATHER.search(quote)
        else quote
    )
    if not _OTHER_WEATHER.search(words) or _OF_A_DISASTER.search(words.replace("灾害", "")):
        return False
    hazards = (kind for kind in schema.classes.values() if kind.element == "hazard")
    return not any(wording in words for kind in hazards for wording in kind.wordings)
