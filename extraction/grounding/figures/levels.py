"""The level of a warning or an activation, in one spelling."""

import re

from extraction.grounding.numerals import read_integer
from extraction.records import Span

# People type a small L for the Roman one.
_SPELLINGS = {"Ⅰ级": "Ⅰ I L 1 一", "Ⅱ级": "Ⅱ II LL 2 二", "Ⅲ级": "Ⅲ III LLL 3 三", "Ⅳ级": "Ⅳ IV LV 4 四"}
_GRADES = {spelling: grade for grade, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_LEVEL = re.compile(
    "(?P<colour>[红橙黄蓝白黑])(?:色|预?警|雨)"
    f"|(?<![0-9十A-Z])(?P<grade>{'|'.join(_GRADES)}) ?级(?!大?风(?!暴潮)|阵风)"
    "|(?<![0-9第十])(?P<signal>10|[1-9一二三八九十])号(?=.{0,6}(?:风球|波|信号|讯号|飓风|烈风|强风))"
)
_CHANGED_TO = re.compile(
    "(?:信号|级别|等级)?(?:[由从].{2,4})?[已再次]{0,2}(?:[提上调]?[升降][级格低]?|[上下]调|调整|变更|转|改)[至为到]([^，。；,;]{2,8})"
)
_SIGNAL_BEFORE = re.compile("(?:10|[1389一三八九十])号[东西]?[南北]?$")
_CHANGE = re.compile("[至为到成]|升|[上下]调|调整|降(?![雨水])|转|改")


def level_at(text: str, span: Span) -> str | None:
    """The level of a response, which the words right after it may give or change: 应急响应提升至Ⅱ级."""
    change = _CHANGED_TO.match(text, span.end)
    signal = _SIGNAL_BEFORE.search(text, max(span.start - 4, 0), span.start)  # 八号东南 is often cut off
    return (change and level_of(change[1])) or level_of(text[signal.start() if signal else span.start : span.end])


def level_of(phrase: str) -> str | None:
    """A colour (红色), a grade (Ⅰ级 to Ⅳ级) or a typhoon signal (10号). Of a change of level, the new one."""
    levels = list(_LEVEL.finditer(phrase.upper()))
    if not levels:
        return None
    changed = len(levels) > 1 and _CHANGE.search(phrase, levels[0].end(), levels[-1].start())
    level = next(level for level in levels if not changed or level.start() >= changed.end())
    if level["colour"]:
        return f"{level['colour']}色"
    return _GRADES[level["grade"]] if level["grade"] else f"{read_integer(level['signal'])}号"
