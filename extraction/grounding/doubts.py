"""Events that are tagged as reports but did not occur: drills, conditions, forecasts and near misses."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime, time, timedelta

from msgspec.structs import replace

from extraction.grounding.passage import Passage
from extraction.grounding.times import Dating
from extraction.records import Span, Status
from ontology.schema import CYCLONE

_REACH, _OPENING = 60, 120
_DAY_AND_NIGHT = timedelta(hours=36)
_DRILL = re.compile("演练|演习")
_SUPPOSED = re.compile(
    "(?:模拟|假[设定]|[以如]下情形|下列情形).*$|(?:(?:^|[，,；;：: ])如[果遇因若]|一旦|假如|万一|倘若)[^，,；;]{0,24}$"
)
_SUPPOSING = re.compile("[拟假如旦万倘形]")  # far quicker to look for, and each supposition holds one
# A forecast holds until the sentence turns to what has been seen, or to a cause.
_FORECAST = re.compile(
    "(?:预[计料]|将有|将出现)(?:(?![已了受因而；;#【】]|目前|当前|现在|过去|截[至止]|实况|录得|[此本这][次场]).)*$"
)
_WAS_SEEN = re.compile("[^，。,；;]{0,4}(?:已|造成|导致|影响|过后)")
_IMMINENT = re.compile("快要?[塌倒淹垮].{0,2}了")
_NOT_YET = re.compile("(?:时间)?(?:另行|[待未]定|将另|滞后)")
# A denial reaches over describing words and along a list, but not to the cause of what it denies.
_DENIED = re.compile(
    "(?<!有)(?:未|没有?)再?(?:出现|发生|造成|发现|引发|导致|形成|产生)[^，。,；;！!？?#【】 但却的前时]{0,14}$"
    "|没有任何[^，。,；;]{0,4}(?:发生|出现)[^，。,；;]{0,6}$"
    "|(?:没有一[宗条起处间座]|[看见]不到)[^，。,；;！!？?#【】 ]{0,4}$"
)
_DENYING = re.compile("[未没不]")  # likewise
_NOT_DONE = re.compile(
    "(?:(?<![得不])不|未|没有?)(?:及时|提前)?(?:实施|派|投入|采取|组织|安排|进行)[^，。,；;！! 就便即]{0,12}$"
    "|(?:无法|未能|没能|很难去?|难以|不敢将?)(?:及时)?$"
)
_IS_A_CAUSE = re.compile("[^，。,；;]{0,3}(?:导致|造成|引[发起]|影响|而)")
_NEAR_MISS = re.compile("(?:差一?点儿?|险些)(?:[就被]{0,2}|就?[被让把][^，。,；;！! 冲倒走了]{1,10})$")
_OTHERWISE = re.compile("(?:不然|否则|要不就)[^，。,；;！! ]{0,8}$")
_WARDED_OFF = re.compile("(?:防范(?!应对|工作|措施)|防止|避免|预防|严防|谨防|以防|以免)[^，。,；;！!#【】 ]{0,16}$")
_TO_COME = re.compile(
    "[可将能][以够]?(?:有效|彻底)?(?:缓解|解决|减[少轻]|消除)[^，。,；;！!]{0,20}$"
    "|(?:将|资金|[，,])(?:具体|主要|全部|重点|统筹)?用于[^，。,；;]*$"
)
_DETOUR_ADVISED = re.compile("[请需须可]|注意|建议|提[示醒前]")
_RUMOUR = re.compile(r"谣言[\d一二三四五六七八九]?[：:](?!.*(?:实情|真相|事实))")
_NOT_PRONE = ("贸易", "交易", "不易", "不容易")
_ONLY_A_RISK = re.compile("的?(?:灾害)?(?:气象)?(?:风险|易发|高发|可能性|概率|几率|(?<=的)准备)")
_PRACTISED = re.compile("[^，。,；;]{0,14}演练")
_LOW_WATER = re.compile("[^。；;]{0,40}?(?:(?:低于|未超过?|未达到?)(?:警戒|汛限|保证)|(?:设防|警戒)(?:水位)?以下)")
_LEVEL_READING = re.compile("[^超]*(?:水位|[涨落]幅)")


def restated(passage: Passage) -> tuple[Span, ...]:
    """The spans, with the status of those that did not really occur put right."""
    text, spans = passage.text, list(passage.spans)
    drills = [drill.start() for drill in _DRILL.finditer(text)]
    is_a_drill = bool(drills) and drills[0] < _OPENING and (len(drills) > 1 or "】" in text[drills[0] : drills[0] + 6])
    for index, lead in reports(passage):
        if status := "possible" if is_a_drill else _status(passage, index, lead):
            spans[index] = replace(spans[index], status=status)
    return tuple(spans)


def foreseen(spans: tuple[Span, ...], datings: Mapping[int, Dating], posted: datetime | None) -> tuple[Span, ...]:
    """Weather that is dated from the day of writing into the days after it is a forecast: 今明两天多雷雨."""
    if not posted:
        return spans
    today = datetime.combine(posted, time.min)
    ahead = {
        index
        for index, dating in datings.items()
        if dating.period and dating.period.start >= today and dating.period.end > today + _DAY_AND_NIGHT
    }
    if not ahead:
        return spans
    return tuple(
        replace(span, status="possible") if n in ahead and _is_weather(span) and span.status == "occurred" else span
        for n, span in enumerate(spans)
    )


def _is_weather(span: Span) -> bool:
    return span.element == "hazard" and span.kind != CYCLONE


def reports(passage: Passage) -> Iterator[tuple[int, str]]:
    """Each event that is said to have occurred, and the words of its sentence before it."""
    for start, indexes in passage.sentences:
        for index in indexes:
            span = passage.spans[index]
            if span.kind and span.status == "occurred":
                yield index, passage.text[max(start, span.start - _REACH) : span.start]


def _status(passage: Passage, index: int, lead: str) -> Status | None:
    span, quote, sequel = passage.spans[index], passage.quote(index), passage.after(index, _REACH)
    if "谣言" in lead and _RUMOUR.search(lead):
        return "negated"
    if (span.kind != CYCLONE and _TO_COME.search(lead)) or (quote == "绕行" and _DETOUR_ADVISED.search(lead[-8:])):
        return "possible"
    if (
        (_SUPPOSING.search(lead) and _SUPPOSED.search(lead))
        or _IMMINENT.search(quote)
        or (span.element == "response" and _NOT_YET.match(sequel))
    ):
        return "possible"
    if (
        (lead.endswith("易") and not lead.endswith(_NOT_PRONE))
        or _ONLY_A_RISK.match(sequel)
        or (span.element != "hazard" and _PRACTISED.match(sequel))
    ):
        return "possible"
    if span.element == "impact" and _WARDED_OFF.search(lead):
        return "possible"
    if _is_weather(span) and _FORECAST.search(lead) and not _WAS_SEEN.match(sequel) and "已" not in quote:
        return "possible"
    if span.element != "response" and _DENYING.search(lead) and _DENIED.search(lead) and not _IS_A_CAUSE.match(sequel):
        return "negated"
    if span.element == "response" and _NOT_DONE.search(lead):
        return "negated"
    if span.element == "impact" and (_NEAR_MISS.search(lead) or _OTHERWISE.search(lead)):
        return "negated"
    is_a_level = span.element == "hazard" and _LEVEL_READING.match(quote) and "超" not in quote
    if is_a_level and _LOW_WATER.match(quote + sequel):
        return "negated"
    return None
