"""Tie each event to the specific places that its sentence or its list names."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from extraction.grounding.places.layout import NEXT_ITEM, Layout
from extraction.grounding.places.namings import Naming, Role
from extraction.grounding.places.surroundings import Spot
from extraction.records import Span
from ontology.schema import CYCLONE, RAIN

_FEW, _MOST_LISTED, _LIST_GAP, _REACH = 3, 120, 24, 60
_DETAIL = (
    r"(?:[东西南北向往侧角口处桥下的约米路段 \d]|附近|一带|周边|以[东西南北]|交叉口|[(（][^()（）]{1,24}[)）]){0,14}"
)
_JOINED = re.compile(rf"{_DETAIL}(?:[、和及与/]|以及) ?")
_COMMA = re.compile(rf"{_DETAIL}[，, ] ?")
_HEADING = re.compile(
    r"(?:[点路段区域的地道位置]|严重|情况|汇总|提醒|主要|分别|\d{1,3}[处个条]){0,8}(?:[:：]|如下[:：]?|[有为是][:：]?|包括|\s(?=1\D))"
)
_NUMBERING = re.compile(r"\s*(?:[(（]?\d{1,2}[、.)）]?)?\s*")
_NOTE = re.compile("[^。；;：:]{0,10} ")
_OBJECT = re.compile(
    r"[了的]?(?:[在于上过]|[，,]? ?(?:主要|分别)?(?:出现|发生|集中|分布)[在于]|[，,]?(?:位于|地点[为是在:：])|[(（])? ?"
)
_NOT_THERE = re.compile(r"(?:绕行|绕道|改[走道]|[至到往—~]|从|途经|经由|除|离)$")
_ARRIVING = re.compile(r"[赶来走行开驶达]到$|行驶?至$")
_TRAIN = re.compile(r"([CDGKTZ]\d{1,4})(?:/\d{1,4})?(?:次|列车|、(?=[CDGKTZ]\d{1,4}次))")
_MOVING_ON = re.compile(
    r"全[省市县区镇城线]|[我本][省市县区]|累计|多[地条个]|各|其[他余它]|另|此外|[；;]|等[地多\d]|别处"
)


class Sites:
    def __init__(
        self, layout: Layout, namings: Sequence[Naming], spots: Sequence[Spot], events: Iterable[Span]
    ) -> None:
        self._layout = layout
        self._spots = self._scenes([spot for spot in spots if spot.naming.role in (Role.SCENE, Role.TOPIC)])
        self._starts = [spot.start for spot in self._spots]
        # Another place or a body that is named takes over from the spot before it.
        others = (n.start for n in namings if n.role in (Role.SCENE, Role.AUTHORITY, Role.NATIONAL))
        self._others = sorted(set(others) - {spot.start for spot in spots})
        self._headings = [span.start for span in events if self._spots and self._heading(span) is not None]

    def of(self, span: Span) -> list[Spot]:
        """The list that the event heads, else its object, else the spots that lead up to it."""
        if span.kind == CYCLONE or not self._spots:
            return []
        if (first := self._heading(span)) is not None:
            return self._listed(first)
        text, index = self._layout.text, bisect_left(self._starts, span.end)
        before = self._leading(span, index - 1) if index else []
        in_clause = before and before[-1].start in self._layout.clause(span.start)
        is_near = index < len(self._spots) and self._starts[index] - span.end < 12
        link = is_near and _OBJECT.fullmatch(text, span.end, self._starts[index])
        if link and (link[0].strip() or not link[0]) and (not in_clause or len(link[0]) > 2):
            return self._run(index, 1, loose=False)
        return before

    def _heading(self, span: Span) -> int | None:
        """The first spot of the list under 积水路段：."""
        text, index = self._layout.text, bisect_left(self._starts, span.end)
        heading = index < len(self._spots) and _HEADING.match(text, span.end, span.end + 40)
        if heading and self._starts[index] - heading.end() < 10:
            return index if _NUMBERING.fullmatch(text, heading.end(), self._starts[index]) else None
        return None

    def _listed(self, first: int) -> list[Spot]:
        listed = [self._spots[first]]
        for spot in self._spots[first + 1 : first + _MOST_LISTED]:
            end = listed[-1].end
            if spot.start - end > _LIST_GAP or _any_between(self._headings, end, spot.start):
                break
            gap = self._layout.text[end : spot.start]
            if "：" in gap or ("。" in gap and not _NUMBERING.fullmatch(gap.rpartition("。")[2])):
                break
            listed.append(spot)
        return listed

    def _leading(self, span: Span, index: int) -> list[Spot]:
        last, layout = self._spots[index], self._layout
        in_clause = last.start in layout.clause(span.start)
        if last.start not in layout.sentence(span.start) or span.start - last.end > _REACH:
            return []
        if layout.in_hashtag(last.start) != layout.in_hashtag(span.start) or (span.kind == RAIN and not in_clause):
            return []
        if _any_between(self._others, last.end, span.end) or _MOVING_ON.search(layout.text, last.end, span.end):
            return []
        if NEXT_ITEM.search(layout.text, last.end, span.start):
            return []
        run = self._run(index, -1, loose=not _any_between(self._headings, 0, last.start))
        return self._run(index, -1, loose=False) if len(run) > _FEW and self._goes_on(span, index) else run

    def _goes_on(self, span: Span, index: int) -> bool:
        """In a list set apart by spaces that goes on after an event, the event is a note on one item."""
        text, following = self._layout.text, self._starts[index + 1 : index + 2]
        spaced = (text[start - 1] == " " for start in (self._starts[index], *following))
        return bool(following) and _NOTE.fullmatch(text, span.end, following[0]) is not None and all(spaced)

    def _run(self, index: int, step: int, *, loose: bool) -> list[Spot]:
        """The spots that are joined to one. Under a heading, a comma or a space starts the next item."""
        text, run = self._layout.text, [self._spots[index]]
        while 0 <= (index := index + step) < len(self._spots) and len(run) < _MOST_LISTED:
            first, second = sorted((run[-1], self._spots[index]), key=lambda spot: spot.start)
            gap = text[first.end : second.start] if second.start - first.end <= _LIST_GAP + 6 else "。"
            if not _JOINED.fullmatch(gap) and not (loose and _COMMA.fullmatch(gap)):
                break
            run.append(self._spots[index])
        return run[::step]

    def _scenes(self, spots: list[Spot]) -> list[Spot]:
        """Without detours, far ends, and the ends of a road's stretch in brackets."""
        kept: list[Spot] = []
        for spot in spots:
            before = self._layout.before(spot.start, 4)
            bounds = kept and self._layout.in_brackets(spot.start) and spot.start - kept[-1].end < _LIST_GAP
            if not bounds and (not _NOT_THERE.search(before) or _ARRIVING.search(before)):
                kept.append(spot)
        return kept


def train_of(layout: Layout, span: Span) -> str | None:
    """The one train that an impact's clause names up to its end. It is what was hit, but is no place."""
    trains = _TRAIN.findall(layout.text, layout.clause(span.start).start, span.end)
    return f"{trains[0]}次" if len(trains) == 1 else None


def _any_between(offsets: Sequence[int], start: int, stop: int) -> bool:
    return bisect_left(offsets, start) < bisect_left(offsets, stop)
