"""Which organisation carried out a response or issued a warning."""

import re

from extraction.grounding.passage import Passage

_REACH = 60
# 据省民政厅统计 names who says so, not who did it.
_BEFORE_A_SOURCE = re.compile(r"(?:据|从|来源[:：]|接到?|按照?|向|致电|联系|感谢)$")
_AFTER_A_SOURCE = re.compile(r"[^，。,]{0,8}?(?:获悉|了解到|消息|统计|报道|介绍|表示|通报|透露|数据)")
# Whoever these follow did it, even after 据: 据中央气象台发布的暴雨预警.
_ISSUES = re.compile(r"[^，。,]{0,24}?(?:发布|发出|启动|解除|终止|[悬改]挂)(?!的?(?:消息|数据|通报|统计))")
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
                    found[waiting] = passage.quote(index)
                waiting = None
            elif span.element == "response" and actor is not None and span.start - passage.spans[actor].end < _REACH:
                found[index] = passage.quote(actor)
            elif span.element == "response":
                waiting = index
    return found


def _is_a_source(passage: Passage, index: int) -> bool:
    after = passage.after(index, 30)
    cited = _BEFORE_A_SOURCE.search(passage.before(index, 3)) or _AFTER_A_SOURCE.match(after)
    return bool(cited) and not _ISSUES.match(after)
