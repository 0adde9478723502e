"""Which cyclones a text names, and which of them each span is about."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from extraction.grounding.passage import Passage
from extraction.records import Storm
from ontology.schema import CYCLONE

_REACH = 30
# The year must lead up to the name within a clause: 2014年第9号台风威马逊, and not 1949年以来最强的山竹.
_YEAR = re.compile(
    r"(?:(?<!\d)((?:19|20)\d\d|\d\d)年|(今年|去年|前年)|(?<!\d)(\d\d)[0-3]\d号)"
    r"(?:[\d月日时]{2,9}[，,])?(?:(?!以来|至今|[后起最年])[^，。；,;]){0,16}$"
)
_BACK_TO_THE_PRESENT = re.compile(r"[这此本今]次|如今|今年|这回")
_YEARS_AGO = {"今年": 0, "去年": 1, "前年": 2}
_RECALL = re.compile(r"当年|那年|年前|往年|曾经|周年|以前|上次|上一次|历史上|记得|想[起到]|经历过")
_COMPARISON = re.compile(r"(?:比|像|如同|不如|超过|超越|相当于|类似于?|仅次于|不亚于|继)[^，。；,;]{0,14}$")
# Of storms in a list (利奇马和罗莎), the first is the subject.
_LISTED = re.compile(r"[和与、](?:台风)?[“\"]?$")
_QUOTES = "“”\"'‘’「」『』 #"


class Tie(NamedTuple):
    storm: str
    stated: bool


class _Naming(NamedTuple):
    storm: Storm
    compared: bool


def tie_storms(
    passage: Passage, causes: Sequence[tuple[int, int]], posted: datetime | None
) -> tuple[tuple[Storm, ...], dict[int, Tie]]:
    """The storms, the text's subject first, and the storm of each span that has one."""
    namings = _namings(passage, posted)
    storms = _merged([naming.storm for naming in namings.values()])
    recalled = {storm.name for storm in storms if storm.recalled}
    subjects = [naming.storm.name for naming in namings.values() if not naming.compared]
    current = next((name for name in subjects if name not in recalled), subjects[0] if subjects else None)
    ties: dict[int, Tie] = {}
    for _, indexes in passage.sentences if namings else []:
        named = [index for index in indexes if index in namings and not namings[index].compared]
        nearest = namings[named[0]].storm.name if named else None
        for index in indexes:
            if index in namings and not namings[index].compared and not _LISTED.search(passage.before(index, 4)):
                nearest = namings[index].storm.name
            elif nearest in recalled and _BACK_TO_THE_PRESENT.search(passage.before(index, _REACH // 3)):
                nearest = None
            if own := namings.get(_name_at(passage, index)):
                ties[index] = Tie(own.storm.name, True)
            elif storm := nearest or current:
                ties[index] = Tie(storm, nearest is not None)
        if nearest and nearest not in recalled:
            current = nearest
    for cause, effect in causes:
        if (own := namings.get(_name_at(passage, cause))) and _name_at(passage, effect) not in namings:
            ties[effect] = Tie(own.storm.name, True)
    return storms, ties


def _name_at(passage: Passage, index: int) -> int:
    """The name that a span is or belongs to, as 台风 does in 台风“山竹”; -1 for none."""
    spans = passage.spans
    if spans[index].element == "name":
        return index
    neighbours = (index + 1, index - 1) if spans[index].kind == CYCLONE else ()
    return next((n for n in neighbours if _touch(passage, index, n) and spans[n].element == "name"), -1)


def _touch(passage: Passage, index: int, other: int) -> bool:
    if not 0 <= other < len(passage.spans):
        return False
    first, second = passage.spans[min(index, other)], passage.spans[max(index, other)]
    return second.start - first.end < 4 and not passage.text[first.end : second.start].strip(_QUOTES)


def _namings(passage: Passage, posted: datetime | None) -> dict[int, _Naming]:
    spans, found = passage.spans, {}
    for start, indexes in passage.sentences:
        for index in indexes:
            if spans[index].element == "name":
                lead = passage.text[max(start, spans[index].start - _REACH) : spans[index].start]
                year = _year(lead, posted)
                past = year < posted.year if year and posted else not year and bool(_RECALL.search(lead))
                compared = bool(_COMPARISON.search(lead))
                called = any(_touch(passage, index, n) and spans[n].kind == CYCLONE for n in (index - 1, index + 1))
                storm = Storm(passage.quote(index).strip(_QUOTES), (index,), year, past or compared, called)
                found[index] = _Naming(storm, compared)
                start = spans[index].end
    # Beside a Chinese name, a Latin one is its translation.
    return {index: naming for index, naming in found.items() if not naming.storm.name.isascii()} or found


def _year(lead: str, posted: datetime | None) -> int | None:
    """The year that the words before a name give: 2014年, 去年, or the 18 of the number 1822号."""
    found = _YEAR.search(lead)
    if not found:
        return None
    written, relative, numbered = found.groups()
    if relative:
        return posted.year - _YEARS_AGO[relative] if posted else None
    year = int(written or numbered)
    year = year if year > 99 else datetime.strptime(f"{year:02}", "%y").year
    return None if posted and year > posted.year else year


def _merged(namings: list[Storm]) -> tuple[Storm, ...]:
    by_name: dict[str, list[Storm]] = {}
    for naming in namings:
        by_name.setdefault(naming.name, []).append(naming)
    storms = [
        Storm(
            name,
            spans=tuple(span for naming in alike for span in naming.spans),
            year=next((n.year for n in alike if n.year and n.recalled == alike[0].recalled), None),
            recalled=alike[0].recalled,
            certain=any(naming.certain for naming in alike),
        )
        for name, alike in by_name.items()
    ]
    return tuple(sorted(storms, key=lambda storm: (storm.recalled, -len(storm.spans))))
