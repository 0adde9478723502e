"""Which organisation carried out a response, or reported a cyclone's state."""

import re

from extraction.grounding.passage import Passage

_REACH = 60
# 据省民政厅统计 names who says so, not who did it.
_BEFORE_A_SOURCE = re.compile(r"(?:据|从|来源[:：]|接到?|按照?|向|致电|联系|感谢)$")
_AFTER_A_SOURCE = re.compile(r"[^，。,]{0,8}?(?:获悉|了解到|消息|统计|报道|介绍|表示|通报|透露|数据)")


def actors(passage: Passage) -> dict[int, str]:
    """For each response, the organisation last named before it in its sentence, unless that is only a source."""
    found = {}
    for _, indexes in passage.sentences:
        actor = None
        for index in indexes:
            span = passage.spans[index]
            if span.element == "org":
                source = _BEFORE_A_SOURCE.search(passage.before(index, 3)) or _AFTER_A_SOURCE.match(
                    passage.after(index, 12)
                )
                actor = None if source else index
            elif span.element == "response" and actor is not None and span.start - passage.spans[actor].end < _REACH:
                found[index] = passage.quote(actor)
    return found
