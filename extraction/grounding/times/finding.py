"""Find the time phrases of a text: the tagger's spans made whole, and the part that each one plays."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from extraction.grounding.times.phrases import WORD, Point, fields_of, read_phrase
from extraction.records import Span

# An `aside` dates only its own clause; a `dateline` and a `yardstick` (1951年以来最强) date nothing.
Role = Literal["scene", "as_of", "aside", "dateline", "yardstick"]

_LONGEST = 60
_PLAIN_DATE = re.compile("月[0-9]{1,2}日")
_CUT_HEAD = re.compile(r"(?:[0-9]{1,4}[年月日]|[0-9]|[今昨前]天|[上下中]午|凌晨|晚上|[去今]年(?=[0-9])){1,8}$|[今昨]$")
_JOINT = re.compile(r"[ 的(（)）]{0,2}(?:(?:起|开始)?(?:一?直|持续)?[至到]|[-~—–、和及]{1,3})? ?")
_NAME_ENDING = re.compile("水库|大桥|广场|大道|[路街村镇桥](?![面上道段边梁口民])|一遇|不遇|[Gg](?![0-9])")

# The first row whose patterns both match gives the role: (role, what comes before, what comes after).
_ROLES: list[tuple[Role, re.Pattern[str], re.Pattern[str]]] = [
    (role, re.compile(f"(?:{before})$"), re.compile(after))
    for role, before, after in (
        ("dateline", "", r" ?(?:电|讯|专电)(?![力网路线话信杆梯视影动缆台源厂站器池])"),
        ("as_of", "截[至止到][到至]?(?:北京时间|当地时间|目前)?[ ,，:：(（]?", ""),
        ("as_of", "", "[为]?止"),
        ("yardstick", "", "以[来后][^，。,；]{0,12}?(?:最|首|第|罕见|极值|新高)|同期"),
        ("yardstick", "[比较继]|超过了?|打破了?|刷新了?|不亚于|仅次于|建于|始于|类似于?", ""),
        ("aside", "想起了?|想到了?|记得|回忆|[像和与跟]", ""),
        ("aside", "", "的?那[场次]"),
    )
]  # fmt: skip


class Phrase(Struct, frozen=True):
    start: int
    end: int
    points: tuple[Point, ...]
    role: Role


def find_phrases(text: str, spans: Sequence[Span]) -> list[Phrase]:
    """The time phrases in reading order. One that cannot be read has no points, yet still ends the time before it."""
    return [
        Phrase(start, end, read_phrase(text[start:end]), _role(text, start, end))
        for start, end in _stretches(text, spans)
        if not _NAME_ENDING.match(text, end) or text[end - 1] not in "0123456789一二三四五六七八九十年月"
    ]


def _stretches(text: str, spans: Sequence[Span]) -> Iterator[tuple[int, int]]:
    # A month with its day is a date even when it is not tagged, as in a dateline.
    seeds = [(span.start, span.end) for span in spans if span.element == "time"]
    seeds += [date.span() for date in _PLAIN_DATE.finditer(text)]
    start = end = 0
    for left, right in sorted(seeds):
        if right <= end:
            continue
        if not (end and right - start <= _LONGEST and (left <= end or _JOINT.fullmatch(text, end, left))):
            if end:
                yield start, end
            head = _CUT_HEAD.search(text, max(end, left - 14), left)
            start = head.start() if head else max(left, end)
        end = _whole_end(text, start, min(right, start + _LONGEST))
    if end:
        yield start, end


def _whole_end(text: str, start: int, end: int) -> int:
    """Where a phrase really ends: after the word that `end` cuts, and the finer words that follow at once."""
    for word in WORD.finditer(text, start, end + 12):
        if word.start() >= end:
            break
        end = max(end, word.end())
    position = end
    while position - start < _LONGEST and (following := WORD.match(text, position)):
        position = following.end()
        if "link" not in fields_of(following):
            if len(following[0]) == 1 and not WORD.match(text, position):  # 早 and 明 begin many other words
                break
            end = position
    return end


def _role(text: str, start: int, end: int) -> Role:
    before = text[max(0, start - 9) : start]
    return next((role for role, head, tail in _ROLES if tail.match(text, end) and head.search(before)), "scene")
