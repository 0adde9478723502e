"""Find the time phrases of a text: the tagger's spans made whole, and the part that each one plays."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from extraction.grounding.times.lexing import FIGURE_ENDING, LINK, NUMBERED_THING, WORD, fields_of
from extraction.grounding.times.phrases import Point, read_phrase
from extraction.records import Span

# An `aside` dates only its own clause.
# A `dateline`, a `source` (据17日报道) and a `yardstick` (1951年以来最强) date nothing.
Role = Literal["scene", "as_of", "aside", "dateline", "source", "yardstick"]

_LONGEST = 60
_PLAIN_DATE = re.compile("月[0-9]{1,2}日")
_CUT_HEAD = re.compile(r"(?:[0-9][年月日]?|[今昨前明]天[(（]?|[上下中]午|凌晨|晚上|[去今]年){1,12}$|[今昨]$")
_JOINT = re.compile(f"[ 的(（)）]{{0,2}}(?:{LINK}|[、和及])? ?")
_FINER = {"months", "days", "hours", "clock"}
# Seen from where a phrase ends: it is the start of a name or a figure.
_NOT_A_TIME = re.compile(
    f"(?<=[0-9])(?:{FIGURE_ENDING})|(?<=号)(?:{NUMBERED_THING})|(?<=年)[一不]遇"
    "|(?<![周期].)(?<=[一二三四五六七八九十])(?:水库|大桥|广场|大道|[路街村镇桥])|(?<=周.)村(?![里民中])"
)
_ON_ITS_DAY = re.compile("(?<=登陆|过境|事发|发生|来袭|台风|暴雨)当[天日晚夜]|(?<=时候|当时|那次)[早晚凌上下中夜]")
_OFF_THE_CALENDAR = re.compile("中秋|春节|清明|端午|除夕|元宵|农历|世纪|年代|[前后]$")

# The first row whose patterns both match gives the role: (role, what comes before, what comes after).
_ROLES: list[tuple[Role, str, str]] = [
    ("dateline", "", " ?(?:电|讯|专电)(?![力网路线话信杆梯视影动缆台源厂站器池])"),
    ("as_of", "截[至止到][到至]?(?:北京时间|当地时间|目前)?[ ,，:：(（]?", ""),
    ("as_of", "", "为?止|的?(?:初步)?统计"),
    ("source", "", "[)）]?(?:报道|消息)|[)）]?[，,]?[^，。,；]{0,4}记者[^，。,；]{0,20}(?:获悉|了解到)"),
    ("source", "", "[)）]?[，,]?[^，。,；]{0,10}记者[^，。,；]{0,4}(?:跟随|来到|走访|采访|探访)"),
    ("source", "记者于?", "(?:来到|走访|采访|探访)"),
    ("yardstick", "", "以[来后][^，。,；]{0,12}?(?:最|首|第|罕见|极值|新高)|同期"),
    ("yardstick", "", "(?<![年日])[^，。,；]{0,8}周年"),
    ("yardstick", "", "(?<=年)[^，。,；]{0,10}以来"),
    ("yardstick", "(?:纪录|极值)[^，。,；]{0,12}[(（]", ""),
    ("source", "", "[)）]?(?:称|表示|说|介绍|透露)[，,]"),
    ("yardstick", "[比较继]|超过了?|打破了?|刷新了?|不亚于|仅次于|建于|类似于?", ""),
    ("aside", "想起了?|想到了?|记得|回忆|[像和与跟]", ""),
    ("aside", "", "的?那[场次]"),
]
_ROLE_PATTERNS = [(role, re.compile(f"(?:{before})$"), re.compile(after)) for role, before, after in _ROLES]


class Phrase(Struct, frozen=True):
    start: int
    end: int
    points: tuple[Point, ...]
    role: Role


def find_phrases(text: str, spans: Sequence[Span]) -> list[Phrase]:
    """The time phrases in reading order. One such as 中秋 has no points, yet still ends the time before it."""
    phrases = []
    for start, end in _stretches(text, spans):
        if _NOT_A_TIME.match(text, end) or text[start - 1 : start] == "第":
            continue
        if _ON_ITS_DAY.match(text, start):  # a day that is known only by its event
            phrases.append(Phrase(start, end, (), "scene"))
        elif (points := read_phrase(text[start:end])) or _OFF_THE_CALENDAR.search(text, start, end):
            phrases.append(Phrase(start, end, points, _role(text, start, end)))
    return phrases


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
    """Where a phrase really ends: after the word that `end` cuts, the finer words after it, and a range's other end."""
    position = start
    for word in WORD.finditer(text, start, end + 12):
        position = word.end() if word.start() < end else position
        if word.end() >= end:  # looking for one word more is slow
            break
    position = end = max(end, position)
    linked = False
    while position - start < _LONGEST and (following := WORD.match(text, position)):
        position, fields = following.end(), fields_of(following)
        if "link" in fields:
            linked = True
        elif (linked or fields.keys() & _FINER) and (len(following[0]) > 1 or WORD.match(text, position)):
            end = position  # a single 早 or 夜 may begin another word, so it needs a time after it
        else:
            break
    return end


def _role(text: str, start: int, end: int) -> Role:
    before = text[max(0, start - 16) : start]
    return next((role for role, head, tail in _ROLE_PATTERNS if tail.match(text, end) and head.search(before)), "scene")
