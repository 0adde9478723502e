"""Give a figure to the whole that it counts, and never to each place of a list or to the last small place named."""

import re
from collections.abc import Sequence

from extraction.grounding.figures.quantities import FIGURE
from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.landfalls import Landfalls
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.settings import Setting
from extraction.grounding.places.ties import Tie, Ties
from extraction.grounding.places.wholes import Wholes
from extraction.records import Span
from ontology.schema import CYCLONE

_REACH = 200  # how far back in a sentence a word such as 全省 or 其中 still governs
_COUNT = re.compile(
    r"[\d一二两三四五六七八九十百千万亿数][余多]?(?:[人名户间栋元亩个条趟列架班艘棵株处所辆台件吨顶床份家起头只死伤]|公顷|"
    r"座(?![（()）以]|客?车)|"
    r"[美日韩港]元|比索)|\d[万亿千]|(?:死亡?|伤|失踪|失联)\d"
)
_TOLL = re.compile("[死亡伤]|遇难|罹难|失[踪联]|受灾|损失")
_EACH = re.compile(r"分别|各有?$|均")
_AND_OTHERS = re.compile(
    r"(?:在内的?|等)(?:[地省市县区]|(\d{1,3}|[两三四五六七八九十])个?(?:受灾|重点|相关)?[省市县区地州乡镇])"
)
_NUMERALS = dict(zip("两三四五六七八九十", range(2, 11), strict=True))
_IN_ALL = re.compile(r"(?<!公)共(?![同产青和])|[总合]计|总[数共]|[此本这][次轮场]")
_SO_FAR = re.compile(r"累计|截[至止]|因灾|[升增]至|统计|已(?:致|造成|导致)")
_NEXT_FIGURE = re.compile(r"[、和及](?=[\d一二两三四五六七八九十])")
_READING = re.compile(r"最[大高].{0,4}[雨水风]|毫米|mm|\d\.\d$")
_PART = re.compile("其中|包括")


class Totals:
    """Reads a document's events in order, remembering the whole that is being spoken of."""

    def __init__(self, layout: Layout, ties: Ties, home: str | None, tied: Sequence[tuple[Span, Tie]]) -> None:
        self._layout, self._ties, self._home = layout, ties, home
        self._total: tuple[Span, Tie] | None = None  # the last figure before any 其中
        self._kind_of_parts: str | None = None
        self._widened: dict[Setting | None, tuple[str, ...]] = {}  # where a 全市 has moved on from a setting
        self._landfalls = Landfalls(layout, ties, home, tied)
        self._wholes = Wholes(layout, ties, home, self._landfalls.passed)
        self._gauges: set[Setting | None] = set()  # where a reading was taken

    def widen(self, span: Span, tie: Tie, *, counted: bool) -> Tie:
        if span.element == "action":
            self._landfalls.passed[tie.setting] = span.status
            return tie
        text, setting = self._layout.text, tie.setting
        lead = max(self._layout.sentence(span.start).start, span.start - _REACH)
        since = max(lead, setting.end) if setting and setting.start < span.end else lead
        if whole := self._wholes.named and self._wholes.whole(span, tie, since, counted=counted):
            tie, self._widened[setting] = whole, whole.codes
        elif setting and setting in self._widened and not tie.stated:
            tie = Tie(self._widened[setting])
        elif setting and setting in self._gauges and not tie.stated and "当地" not in text[since : span.start]:
            tie = self._ties.broadly(tie)
        elif span.element == "response" and (above := self._wholes.of_a_body_above(span, tie)):
            tie = above
        elif own := self._respective(span, tie):
            return own
        elif counted:
            tie = self._counted(span, tie, since)
        elif setting is None and not tie.stated:
            tie = self._landfalls.apart(span, tie)
        elif setting in self._landfalls.passed:
            tie = self._landfalls.beyond(span, tie, since)
        if (
            tie.stated
            and span.element == "hazard"
            and span.kind != CYCLONE
            and _READING.search(text, max(span.start - 2, 0), span.end)
        ):
            self._gauges.add(setting)
        if not counted:
            return tie
        tie = self._shared(span, tie)
        if not _PART.search(text, lead, span.start):
            self._total, self._kind_of_parts = (span, tie), None
        elif setting and setting.start in self._layout.clause(span.start):
            self._kind_of_parts = self._kind_of_parts or span.kind
        return tie

    def is_counted(self, span: Span) -> bool:
        return span.element != "hazard" and bool(_COUNT.search(self._layout.text, span.start, self._figure_end(span)))

    def _figure_end(self, span: Span) -> int:
        """A span is often cut short of its figure or its verb."""
        return min(span.end + 8, self._layout.clause(span.start).stop)

    def _counted(self, span: Span, tie: Tie, since: int) -> Tie:
        text, setting = self._layout.text, tie.setting
        if not setting:
            return self._landfalls.apart(span, Tie((self._home,)) if self._home else Tie())
        if setting.start >= span.end:
            # 4人死亡，其中广州3人: the place that follows is only a part.
            is_part = _PART.search(text, span.end, min(setting.start, span.end + _REACH))
            return self._around(span, tie) if is_part else tie
        if setting.start in self._layout.clause(span.start) and setting not in self._landfalls.passed:
            return self._with_annex(setting) or tie
        if self._total and self._kind_of_parts and self._total[0].start < setting.start and tie.stated:
            parts_are_over = span.kind != self._kind_of_parts or re.search("[；;]", text[since : span.start])
            if parts_are_over and self._total[0].start in self._layout.sentence(span.start):
                return self._total[1]
        is_toll = _TOLL.search(text, span.start, self._figure_end(span))
        if "当地" in text[since : span.start] or not tie.codes:
            return tie
        if setting in self._landfalls.passed and (is_toll or _IN_ALL.search(text, since, span.end)):
            return self._landfalls.toll(span, tie, since)
        if _IN_ALL.search(text, since, span.end) or (is_toll and _SO_FAR.search(text, since, span.end)):
            return self._in_all(span, tie, setting)
        return tie

    def _respective(self, span: Span, tie: Tie) -> Tie | None:
        """道县、江永县分别有3人、2人死亡: each figure goes with the place of its own rank."""
        if len(tie.codes) < 2 or not tie.setting or tie.codes != tie.setting.codes:
            return None
        text, clause = self._layout.text, self._layout.clause(span.start)
        cue = text.find("分别", max(tie.setting.end, clause.start), span.end)
        if cue < 0 or len(_NEXT_FIGURE.findall(text, cue, clause.stop)) != len(tie.codes) - 1:
            return None
        if _NEXT_FIGURE.search(text, span.start, span.end) or not FIGURE.search(text, span.start, span.end):
            return None
        return Tie((tie.codes[len(_NEXT_FIGURE.findall(text, cue, span.start + 1))],), tie.stated)

    def _with_annex(self, setting: Setting) -> Tie | None:
        """福建9市及平潭70万人受灾: the last name is tacked on to a whole that holds it."""
        if self._layout.before(setting.start, 1) not in ("及", "和", "含"):
            return None
        whole = self._ties.scenes.last(self._layout.clause(setting.start).start, setting.start)
        return Tie(whole.codes, True, whole) if whole and set(whole.codes) & set(_above(setting.codes)) else None

    def _around(self, span: Span, part: Tie) -> Tie:
        """The whole that holds this part: the one named before, else the home, else the division next above."""
        before = self._ties.scenes.last(0, span.start) or self._ties.topics.last(0, span.start)
        above = _above(part.codes)
        named = (*before.codes, *before.outermost) if before else ()
        whole = next((code for code in (*named, self._home, *above) if code in above), None)
        return Tie((whole,)) if whole else Tie(part.codes if _is_abroad(part.codes[:1]) else ())

    def _in_all(self, span: Span, tie: Tie, setting: Setting) -> Tie:
        """共造成: the broadest place that holds the one in hand, of those that the sentence or document opens with."""
        if len(setting.codes) > 1:
            return Tie(setting.codes, tie.stated, setting)
        line = gazetteer().lineage(tie.codes[0])
        opening = self._ties.scenes.first(self._layout.sentence(span.start).start if tie.stated else 0, span.start)
        topic = None if tie.stated else self._ties.topics.first(0, span.start)
        named = {code for opener in (opening, topic) if opener for code in opener.codes} | {line[0]}
        if not tie.stated and self._home:
            named.add(self._home)
        return Tie((next(code for code in reversed(line) if code in named),), tie.stated)

    def _shared(self, span: Span, tie: Tie) -> Tie:
        """One figure for a list belongs to the list as a whole, or to what holds it when the list is cut short."""
        setting, codes = tie.setting, tie.codes
        if not setting or not codes or codes != setting.codes:
            return tie
        others = _AND_OTHERS.match(self._layout.text, setting.end)
        count = int(_NUMERALS.get(others[1]) or others[1]) if others and others[1] else 0
        if (count > len(codes) or (others and len(codes) == 1 and not setting.spot)) and not _is_abroad(codes):
            return Tie(_above(codes)[:1] or (CHINA,), tie.stated)
        if _EACH.search(self._layout.before(span.start, 12)):
            return tie
        return Tie((gazetteer().combine(codes),), tie.stated, setting)


def _above(codes: Sequence[str]) -> tuple[str, ...]:
    """The divisions that hold all of these and are none of them, narrowest first."""
    inner = gazetteer().common(codes)
    return tuple(code for code in gazetteer().lineage(inner) if code not in codes) if inner else ()


def _is_abroad(codes: Sequence[str]) -> bool:
    return any(gazetteer().place(code).country for code in codes)
