"""Events that did occur, yet are no evidence of any one disaster."""

import re
from collections.abc import Iterator, Mapping

from extraction.grounding.doubts import reports
from extraction.grounding.figures.quantities import FIGURE
from extraction.grounding.passage import Passage
from extraction.grounding.storms import Tie
from extraction.grounding.subjects import OF_A_DISASTER, off_subject
from extraction.grounding.times import PRESENT, Dating
from ontology.schema import CYCLONE, Schema

_BYGONE = re.compile(
    "前[几些两]?年|去年|几年前|多年前|当年|那一?年|往年|以往|以前|曾经|小的?时候|想起(?!来)|历史上(?![最第首罕少])|多年来|近年来"
    "|犹记|那时候|曾在|多年的|常年(?!同期|偏|平均)"
)
_CHILDHOOD = re.compile("小的?时候|每年都")  # no storm that the sentence goes on to name is meant
_HABITUAL = re.compile(
    "每[逢当遇年]|每[次到][^，,]{0,4}[雨台汛]|一[下到遇][^，,]{0,4}[雨天]就|遇到?[^，,]{0,6}雨就|逢雨[必就]|往往|经常性?[发出]"
    "|但凡|一年总|不管[^，,]{0,12}还是[狂暴风雨刮下]|雨天?[，,]?[^，,]{0,6}总[会是]"
)
_ANNIVERSARY = re.compile(r"(?:灾害)?[\d一二两三四五六七八九十]{1,3}周年")
_LIKE = ("一样的", "一样地", "似的", "般的", "一般的")
_OTHER_WEATHER = re.compile("高温|低温|寒[潮冷]|大雾|结冰|暴雪|霜冻|霾|火险|干旱|沙尘|地震|酷热")
_A_NUMBER = re.compile(r"第?\d+号")
_ONLY_A_MODIFIER = re.compile(
    "(?:天气|灾害)?(?:值守|防[御范治]|管控|隐患|风险|预警|应急|预报|监测|保险|点位?(?:改造|治理|整治))"
)
_WATCHED = re.compile("(?:监[视控测]|关注|掌握)[^，。,]{0,10}$")
_ITS_STATE = re.compile("[^，。,]{0,4}情况")
_INSPECTED = re.compile("(?:排查|检查|巡查|加强对)[^，。,]{0,16}$")
_WORKS = re.compile("改造|施工(?![船人工单])|扩建|新建|灭火")
_EMERGENCY = re.compile("灾|水毁|抢|[停复]工")
_BREEZE = re.compile(r"(?:平均)?风力?(?:只有|仅|为)?(?:[1-4][-~至到])?[1-5]级")
_GAUGE = re.compile(
    r"(?:相应|最大|下泄)?流量|(?:警戒|汛限|保证)?[水潮]位(?:已?[为在达：:]|已?下降[了至]?)? ?\d|[\d. ]+立方米每秒"
)
_HIGH_WATER = re.compile("[超涨涝淹漫]|洪(?!道)|积水|最高|上升|历史")
_BARE_TERMS = ("预警", "应急响应", "响应", "应急预案", "预案")
_IN_FORCE = re.compile(
    "发[布出了]|启动|生效|维持|[升降]级|提升|调整|[悬改高]?挂|[收接]到|进入|拉响|[连齐]发|"
    "按照|根据|依照|[红橙黄蓝]色|级|解除|预警了"
)
# A response that is only wished for, asked about or called for.
_WISHED = re.compile(
    "(?:希望|答应|承诺|(?<![虚模])拟(?![定订])|计划(?![进出的内])|是否|能否|建议|责令|呼吁)"
    "[^，。,；;！!？?#【】 ]{0,20}$"
    "|(?:(?<!据)了解(?!到)|询问|听取|调研|研讨|传达)[^，。,；;！!？?#【】 并后]{0,24}$"
    "|(?<![按照据署的作级])要求(?![，,。])[^。；;！!？?#【】]{0,40}$"
)
_A_MEETING = re.compile("[^，。,；;、 ]{0,10}(?:座谈会|表彰|(?:工作|紧急|专题)会|推进会|调度会|协调会)")
# Work that is only overseen, planned or named.
_OVERSEEN = re.compile("(?:安排部署|督[查察导]|检查指导|察看|立足于|贯穿到|以防为主[，、])[^，。,；;！! 并后时]{0,14}$")
_ONLY_A_SUBJECT = re.compile(
    "的?(?:电话|热线|问题|计划|能力|监督|岗位|工程建设|信息[发实]|准备情况|到来之?前|等关键|[^，。,；;]{0,4}系统)|[^，。,；;]{0,4}(?:前期工作|进行部署|给予.{0,2}肯定)"
)
_STARTED = re.compile("启[动用]|开启|实施|执行|进入|升级")
_IN_STOCK = re.compile("[储筹准]备|备[足齐有]|盘点|预置|充足|货足|俱全")
_SENT = re.compile("[调拨送运捐发]")
_AS_USUAL = re.compile("(?:道路|交通)?(?:正常(?:通行|运[行营])|通畅|畅通)")
_AGAIN = re.compile("[已复退]|解[除封]|开始|经过")
_CALAMITIES = re.compile("地震|海啸|火山|雪崩")
_A_TOKEN = re.compile("[^，。,；;、 ]{0,4}(?:锦旗|感谢信)")
_NEAR, _SEQUEL, _LISTED = 12, 40, 100


def asides(passage: Passage, datings: Mapping[int, Dating], ties: Mapping[int, Tie], schema: Schema) -> Iterator[int]:
    """Memories and habits with neither a date nor a storm, everyday works, and weather that the ontology lacks."""
    yield from off_subject(passage)
    has_other_weather = _OTHER_WEATHER.search(passage.text)
    lists_calamities = len(set(_CALAMITIES.findall(passage.text))) > 1
    looks_back = _BYGONE.search(passage.text) or _HABITUAL.search(passage.text)
    for index, lead in reports(passage):
        span = passage.spans[index]
        if (
            (
                looks_back
                and not _is_anchored(datings[index], ties.get(index), lead)
                and _is_bygone(passage, index, lead)
            )
            or (lists_calamities and not datings[index].period and _is_among_calamities(passage, index))
            or _ANNIVERSARY.match(passage.text, span.end)
            or (span.element == "hazard" and passage.text.startswith(_LIKE, span.end))
            or (passage.text[span.end - 1] == "号" and _numbers_a_storm(passage, index))
            or (has_other_weather and _is_other_weather(passage, index, lead, schema))
            or (span.element == "hazard" and (_only_modifies(passage, index, lead) or _is_calm(passage, index, lead)))
            or (span.element == "response" and (_is_no_deed(passage, index, lead) or _is_idle(passage, index, lead)))
        ):
            yield index


def _is_anchored(dating: Dating, tie: Tie | None, lead: str) -> bool:
    return bool(dating.period or (tie and tie.stated and not _CHILDHOOD.search(lead)))


def _is_bygone(passage: Passage, index: int, lead: str) -> bool:
    bygone = _BYGONE.search(lead) or _HABITUAL.search(lead + passage.quote(index)[:4])
    return bygone is not None and not PRESENT.search(lead, bygone.end())


def _is_among_calamities(passage: Passage, index: int) -> bool:
    """A policy's cover or a prophecy lists every kind of disaster, and counts nobody."""
    if passage.spans[index].kind == CYCLONE or FIGURE.search(passage.quote(index)):
        return False
    return bool(_CALAMITIES.search(passage.before(index, _LISTED) + passage.after(index, _NEAR)))


def _is_calm(passage: Passage, index: int, lead: str) -> bool:
    """A gauge is read in any weather: a level that passes no mark, a flow, a breeze."""
    if _BREEZE.fullmatch(quote := passage.quote(index)):
        return True
    if not _GAUGE.match(quote):
        return False
    return not _HIGH_WATER.search(lead + quote + passage.after(index, _SEQUEL).partition("。")[0])


def _is_no_deed(passage: Passage, index: int, lead: str) -> bool:
    """Everyday works, a wish, thanks, a meeting's subject, or a bare term that nobody issues: 落实各项预警措施."""
    quote = passage.quote(index)
    words = quote + passage.after(index, 4)
    return bool(
        (_WORKS.search(words) and not _EMERGENCY.search(lead + words))
        or (quote in _BARE_TERMS and not _IN_FORCE.search(lead + quote + passage.after(index, _NEAR)))
        or _WISHED.search(lead)
        or _A_TOKEN.match(quote[-4:] + passage.after(index, _NEAR))
        or _A_MEETING.match(passage.after(index, _NEAR + 4))
    )


def _is_idle(passage: Passage, index: int, lead: str) -> bool:
    """Work that is only overseen or named, a plan that nobody starts, goods in store, or business as usual."""
    quote, sequel = passage.quote(index), passage.after(index, _NEAR)
    words = lead[-_NEAR:] + quote + sequel
    return bool(
        _ONLY_A_SUBJECT.match(sequel)
        or (quote == "检查" and lead.endswith(("经", "医院", "身体")))
        or _OVERSEEN.search(lead)
        or (quote.endswith("预案") and not _STARTED.search(lead[-2 * _NEAR :] + quote + sequel[:4]))
        or (
            ("物资" in quote or lead.endswith("备有"))
            and _IN_STOCK.search(words)
            and not _SENT.search(lead[-4:] + quote)
        )
        or (_AS_USUAL.fullmatch(quote) and not _AGAIN.search(lead))
    )


def _only_modifies(passage: Passage, index: int, lead: str) -> bool:
    """Neither 地质灾害值守人员 nor 排查地质灾害点 reports a landslide."""
    span = passage.spans[index]
    if span.kind == CYCLONE:
        return False
    inspected = passage.after(index, 1) == "点" and _INSPECTED.search(lead)
    watched = _ITS_STATE.match(passage.text, span.end) and _WATCHED.search(lead)
    discussed = "召开" in lead[-_NEAR:] and _A_MEETING.match(passage.text, span.end)
    return bool(inspected or watched or discussed or _ONLY_A_MODIFIER.match(passage.text, span.end))


def _numbers_a_storm(passage: Passage, index: int) -> bool:
    following = passage.spans[index + 1 : index + 2]
    return bool(following and following[0].kind == CYCLONE and _A_NUMBER.fullmatch(passage.quote(index)))


def _is_other_weather(passage: Passage, index: int, lead: str, schema: Schema) -> bool:
    """A response that does not say what it is for is for the weather just named: 高温预警升级，启动应急响应."""
    quote = passage.quote(index)
    words = (
        lead[-_NEAR:] + quote
        if passage.spans[index].element == "response" and not _OTHER_WEATHER.search(quote)
        else quote
    )
    if not _OTHER_WEATHER.search(words) or OF_A_DISASTER.search(words.replace("灾害", "")):
        return False
    hazards = (kind for kind in schema.classes.values() if kind.element == "hazard")
    return not any(wording in words for kind in hazards for wording in kind.wordings)
