"""Mend the tagger's place spans: a crossing's halves are one name, and so are a road and its underpass."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.grounding.places.addresses import parse
from extraction.grounding.places.own import OwnPlaces
from extraction.grounding.places.spots import LONGEST, endings, roads_of
from extraction.records import Span

_BETWEEN_ROADS = re.compile(r"[经×x]?")
_AND = re.compile(" ?[与和及、/-] ?")
_MEETING = re.compile(r"的?(?:交叉|交[汇会口]|十字|路口)")
_STRUCTURE = re.compile(
    r"(?:[东西南北下面的向]{0,3}(?:铁路)?(?:涵洞|隧道|地下道|下穿(?:隧道)?)|立交桥?|路?口|桥)(?![头梁])"
)
_GRID_ROAD = re.compile(r"[东西南北]?[一二三四五六七八九十]+路")  # 经 is taken for "by way of" in 经南八路


class Name(NamedTuple):
    start: int
    end: int
    span: int | None


def place_names(text: str, spans: Sequence[Span], own: OwnPlaces) -> list[Name]:
    """Each place name, in reading order, with its first span."""
    found: list[Name] = []
    for name in _with_own_names(text, spans, own):
        if found and _is_other_half(text, found[-1], name):
            name = found.pop()._replace(end=name.end)
        elif text.endswith("经", 0, name.start) and _GRID_ROAD.match(text, name.start, name.end):
            name = name._replace(start=name.start - 1)
        found.append(name)
    return [_with_structure(text, name) for name in found]


def _with_own_names(text: str, spans: Sequence[Span], own: OwnPlaces) -> Iterator[Name]:
    """The user's names count where the tagger missed them, or marked only a part."""
    tagged = [Name(span.start, span.end, index) for index, span in enumerate(spans) if span.element == "place"]
    hits = [Name(start, end, None) for start, end in own.search(text)]
    taken = (
        {n for span in spans if span.element in ("org", "name") for n in range(span.start, span.end)} if hits else ()
    )
    last = None
    for name in sorted([*tagged, *(hit for hit in hits if hit.start not in taken)], key=lambda name: name.start):
        if last and name.start < last.end:
            last = Name(last.start, max(last.end, name.end), name.span if last.span is None else last.span)
        else:
            yield from [last] if last else []
            last = name
    yield from [last] if last else []


def _is_other_half(text: str, first: Name, second: Name) -> bool:
    if second.end - first.start > LONGEST or not text.endswith(endings("road"), first.start, first.end):
        return False
    is_road = text.endswith(endings("road"), second.start, second.end)
    if _BETWEEN_ROADS.fullmatch(text, first.end, second.start):
        return True
    if is_road and text[first.end : second.start] == "与" and not text.endswith("、", 0, first.start):
        return not any(roads_of(parse(text[start:end]).spot or "") for start, end, _ in (first, second))
    meets = _MEETING.match(text, second.end) if is_road else _MEETING.search(text, second.start, second.end)
    joint = _AND.fullmatch(text, first.end, second.start)
    # In A路、B路与C路交叉口 the second name is a crossing already.
    return bool(meets and joint and (is_road or "、" not in joint[0]) and "与" not in text[second.start : second.end])


def _with_structure(text: str, name: Name) -> Name:
    structure = text.endswith(endings("road"), name.start, name.end) and _STRUCTURE.match(text, name.end)
    return name._replace(end=structure.end()) if structure else name
