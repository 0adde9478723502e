"""Give a figure to the whole that it counts, and never to each place of a list or to the last small place named."""

import re

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.ties import Tie, Ties
from extraction.records import Place, Span

_REACH = 120  # how far back in a sentence a word such as 全省 or 其中 still governs
_COUNT = re.compile(
    r"[\d一二两三四五六七八九十百千万亿数][余多]?(?:人|名|户|间|栋|元|亩|公顷|个|座|条|[趟列架班车]次?|艘|棵|株|处|所|辆|台|"
    r"[件吨顶床份家起头只]|美元|比索|日元)|\d[万亿]"
)
_EACH = re.compile(r"分别|各有?\d|均")
_AND_OTHERS = re.compile(r"(?:在内的?|等)(?:地|(\d{1,3}|[两三四五六七八九十])个?[省市县区地州乡镇])")
_NUMERALS = dict(zip("两三四五六七八九十", range(2, 11), strict=True))
_WHOLE = re.compile(r"(?<![安完健保])[全我该本](省|自治区|市|州|县|区|国|港)(?![域级民际])")
_LEVELS = {
    "省": "province",
    "自治区": "province",
    "港": "province",
    "市": "city",
    "州": "city",
    "县": "county",
    "区": "county",
}
_IN_ALL = re.compile(r"(?<!公)共(?![同产青和])|累计|[总合]计|总[数共]|[此本这][次轮场]|截[至止]|因灾|[升增]至|统计")
_PART = re.compile(r"其中|包括")


class Totals:
    """Reads a document's events in order, remembering the whole that a 其中 breaks down."""

    def __init__(self, layout: Layout, ties: Ties, home: str | None) -> None:
        self._layout, self._ties, self._home = layout, ties, home
        self._last_total: tuple[Span, Tie] | None = None
        self._kind_of_parts: str | None = None

    def widen(self, span: Span, tie: Tie) -> Tie:
        if span.element == "action":
            return tie
        sentence = self._layout.sentence(span.start)
        lead_start = max(sentence.start, span.start - _REACH)
        since = max(lead_start, tie.setting.end) if tie.setting and tie.setting.start < span.end else lead_start
        if wholes := _WHOLE.findall(self._layout.text, since, span.end):
            tie = self._whole(wholes[-1], span, tie)
        elif self._is_counted(span):
            tie = self._counted(span, tie, since)
        if self._is_counted(span):
            tie = self._shared(span, tie)
            if not _PART.search(self._layout.text, lead_start, span.start):
                self._last_total, self._kind_of_parts = (span, tie), None
            elif tie.setting and tie.setting.start in self._layout.clause(span.start):
                self._kind_of_parts = self._kind_of_parts or span.kind
        return tie

    def _is_counted(self, span: Span) -> bool:
        stop = min(span.end + 8, self._layout.clause(span.start).stop)
        return span.element != "hazard" and bool(_COUNT.search(self._layout.text, span.start, stop))

    def _whole(self, word: str, span: Span, tie: Tie) -> Tie:
        """全省, 我市 and the like: the division of that level around the place in hand."""
        earlier = tie if tie.setting and tie.setting.start < span.end else None
        around = (earlier or tie).codes or ((self._home,) if self._home else ())
        if word == "国":
            abroad = bool(around) and gazetteer().place(around[0]).country
            return Tie(around[:1], tie.stated) if abroad else Tie((CHINA,), True) if self._is_counted(span) else tie
        if not earlier and tie.stated and not self._is_counted(span):
            return tie  # 我市暴雨集中在…
        inner = gazetteer().common(around)
        line = [gazetteer().place(code) for code in gazetteer().lineage(inner)] if inner else []
        whole = next((place for place in line if _is_called(place, word)), None)
        return Tie((whole.code,), tie.stated) if whole else Tie((inner,), tie.stated) if inner else Tie()

    def _counted(self, span: Span, tie: Tie, since: int) -> Tie:
        text, setting = self._layout.text, tie.setting
        clause, sentence = self._layout.clause(span.start), self._layout.sentence(span.start)
        if setting and setting.start in clause:
            return tie
        if setting and tie.stated and setting.start > span.start:
            # 4人死亡，其中广州3人: a place that follows is at most a part.
            if _PART.search(text, span.end, min(setting.start, span.end + _REACH)):
                return self._around(tie, span)
            return tie
        if setting and tie.stated and self._last_total and self._last_total[0].start in sentence:
            is_part = self._last_total[0].start < setting.start and self._kind_of_parts
            if is_part and (span.kind != self._kind_of_parts or re.search("[；;]", text[since : span.start])):
                return self._last_total[1]
        if _IN_ALL.search(text, since, span.end):
            return self._in_all(span, tie)
        return tie

    def _around(self, part: Tie, span: Span) -> Tie:
        """The whole of which this place is a part: the one named before, else the division next above."""
        before = self._ties.scenes.last(0, span.start) or self._ties.topics.last(0, span.start)
        inner = gazetteer().common(part.codes)
        above = gazetteer().lineage(inner)[len(part.codes) == 1 :] if inner else ()
        named = (*before.codes, *before.outermost) if before else ()
        whole = next((code for code in (*named, self._home, *above) if code in above), None)
        return Tie((whole,)) if whole else Tie()

    def _in_all(self, span: Span, tie: Tie) -> Tie:
        """共造成: the broadest place named so far that holds the place in hand."""
        setting = tie.setting
        if not setting or not tie.codes:
            return tie
        if len(setting.codes) > 1 and tie.stated:
            return tie
        line = gazetteer().lineage(tie.codes[0])
        reach = self._layout.sentence(span.start).start if tie.stated else 0
        openers = (self._ties.scenes.first(reach, span.start), self._ties.topics.first(0, span.start))
        named = {code for opener in openers if opener for code in opener.codes} | {self._home, line[0]}
        return Tie((next(code for code in reversed(line) if code in named),), tie.stated)

    def _shared(self, span: Span, tie: Tie) -> Tie:
        """One figure for a list belongs to the list as a whole."""
        setting = tie.setting
        if not setting or not tie.codes or tie.codes != setting.codes:
            return tie
        others = _AND_OTHERS.match(self._layout.text, setting.end)
        count = int(_NUMERALS.get(others[1]) or others[1]) if others and others[1] else 0
        if count > len(tie.codes) or (others and len(tie.codes) == 1 and not setting.spot):
            inner = gazetteer().common(tie.codes)
            above = gazetteer().lineage(inner)[len(tie.codes) == 1 :] if inner else ()
            if above or not any(gazetteer().place(code).country for code in tie.codes):
                return Tie((above[0] if above else CHINA,), tie.stated)
        if len(tie.codes) == 1 or _EACH.search(self._layout.before(span.start, 12)):
            return tie
        return Tie((gazetteer().combine(tie.codes),), tie.stated, setting)


def _is_called(place: Place, word: str) -> bool:
    """A county-level city is a 市, and Guangxi a 区, whatever their level."""
    return place.precision != "township" and (place.name.endswith(word) or place.precision == _LEVELS[word])
