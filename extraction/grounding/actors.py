"""Which organisation carried out a response or issued a warning."""

import re

from extraction.grounding.agencies import agency_of
from extraction.grounding.passage import Passage

_REACH = 60
# 据省民政厅统计 names who says so, not who did it.
_BEFORE_A_SOURCE = re.compile(r"(?:据|从|来源[:：]|接到?|按照?|向|致电|联系|感谢)$")
_AFTER_A_SOURCE = re.compile(r"[^，。,]{0,8}?(?:获悉|了解到|消息|统计|报道|介绍|表示|通报|透露|数据)")
# Whoever these follow did it, even after 据: 据中央气象台发布的暴雨预警.
_ISSUES = re.compile(r"[^，。,]{0,24}?(?:发布|发出|启动|解除|终止|[悬改]挂)(?!的?(?:消息|数据|通报|统计))")
_ENDINGS = ("防指", "防总", "防办", "气象台", "气象局", "指挥部", "大队", "中队", "支队", "总队")
_FORECASTERS_WORK = re.compile("警|风球|信号|响应|预案|状态|监[测视]|预报|值[守班]")
_BY = re.compile("[由系是]$")


def actors(passage: Passage) -> dict[int, str]:
    """For each response, the organisation last named before it in its sentence, unless that is only a source.

    Failing that, it is one that follows with 由: 抢修由市供电局负责.
    """
    found = {}
    for _, indexes in passage.sentences:
        actor, waiting = None, None
        for index in indexes:
            span = passage.spans[index]
            if span.element == "org":
                actor = None if _is_a_source(passage, index) else index
                if waiting is not None and _BY.search(passage.before(index, 1)):
                    found[waiting] = _name(passage, index)
                waiting = None
            elif span.element == "response" and actor is not None and span.start - passage.spans[actor].end < _REACH:
                if not _is_only_a_forecaster(passage, actor, index):
                    found[index] = _name(passage, actor)
            elif span.element == "response":
                waiting = index
    return found


def _name(passage: Passage, index: int) -> str:
    """The tagger may stop one character short, as in 泉州市防指."""
    quote = passage.quote(index)
    return whole if (whole := quote + passage.after(index, 1)).endswith(_ENDINGS) else quote


def _is_only_a_forecaster(passage: Passage, actor: int, index: int) -> bool:
    """In 气象台解除预警，大桥重开 the weather service opened no bridge."""
    is_apart = "，" in passage.text[passage.spans[actor].end : passage.spans[index].start]
    return is_apart and bool(agency_of(passage.quote(actor))) and not _FORECASTERS_WORK.search(passage.quote(index))


def _is_a_source(passage: Passage, index: int) -> bool:
    after = passage.after(index, 30)
    cited = _BEFORE_A_SOURCE.search(passage.before(index, 3)) or _AFTER_A_SOURCE.match(after)
    return bool(cited) and not _ISSUES.match(after)
