"""Read each place where a text names a cyclone: which name, which year, and whether it is only brought up."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from extraction.grounding.numerals import read_integer
from extraction.grounding.passage import Passage
from extraction.grounding.storm_names import OFFICIAL_NAMES, is_number, number_name, spelling, standard_name
from extraction.records import Storm
from ontology.schema import CYCLONE

_REACH = 30
_COUNT = r"(\d{1,2}|[一二两三四五六七八九十]{1,3})"
# The year must lead up to the name within a clause: 2014年第9号台风威马逊, and not 1949年以来最强的山竹.
_YEAR = re.compile(
    rf"(?:(?<!\d)((?:19|20)\d\d|\d\d)年(?!前)|(今年|去年|前年|上一年)|(?<!\d)(\d\d)[0-3]\d号|{_COUNT}年前(?:的今天[，,]?)?)"
    r"(?:[\d月日时]{2,9}[，,])?(?:(?!以来|至今|[后起最年])[^，。；,;]){0,16}$"
)
_YEARS_AGO = {"今年": 0, "去年": 1, "上一年": 1, "前年": 2}
_ANNIVERSARY = re.compile(rf"[^，。；,;]{{0,12}}?(?:{_COUNT}周年|(?:过去|已经?){{1,2}}了?{_COUNT}年)")
_RECALL = re.compile("当年|那年|年前|往年|曾经|周年|以前|上次|上一次|历史上|记得|想[起到]|经历过|回顾|除名|退役")
_COMPARISON = re.compile(r"(?:比|像|如同|不如|超过|超越|相当于|类似于?|仅次于|不亚于|继|相较于?)[^，。；,;]{0,14}$")
_LISTED = re.compile(r"[和与及、](?:台风)?[“\"]?$|^”“$")
_NUMBER = re.compile(rf"(?<![\d月])(第|年)?(?:\d\d(?=[0-3]\d号))?{_COUNT}号(?:超?强?台风|强?热带风暴)?[“\"‘「 ]?$")
_GLOSS = re.compile(r"[”\"’」]? ?[(（](?:[^()（）]{0,8}[：:])?([A-Z][A-Za-z-]{2,15})[,，；;)）]")
_LATIN = re.compile('(?:台风|风暴|[Tt]yphoon) ?[“"]?([A-Za-z-]{3,15})')
_CLIMATE = ("厄尔尼诺", "拉尼娜")  # quoted as storms are
_QUOTES = "“”\"'‘’「」『』 #"


class Naming(NamedTuple):
    storm: Storm
    compared: bool
    listed: bool  # it follows another in a list (利奇马和罗莎)


def find_namings(passage: Passage, posted: datetime | None) -> dict[int, Naming]:
    """By span index. A number or a Latin name that the text gives beside a name means that name."""
    found = dict(_namings(passage, posted))
    meant = {alias: naming.storm.name for naming in found.values() for alias in naming.storm.aliases}
    return {
        index: naming._replace(storm=replace(naming.storm, name=meant.get(naming.storm.name, naming.storm.name)))
        for index, naming in found.items()
    }


def name_at(passage: Passage, index: int) -> int:
    """The name that a span belongs to, as 台风 does in 台风“山竹”, or else the span itself."""
    spans = passage.spans
    if spans[index].kind != CYCLONE:
        return index
    return next((n for n in (index + 1, index - 1) if _touch(passage, index, n) and spans[n].element == "name"), index)


def _touch(passage: Passage, index: int, other: int) -> bool:
    if not 0 <= other < len(passage.spans):
        return False
    first, second = passage.spans[min(index, other)], passage.spans[max(index, other)]
    return second.start - first.end < 4 and not passage.text[first.end : second.start].strip(_QUOTES)


def _namings(passage: Passage, posted: datetime | None) -> Iterator[tuple[int, Naming]]:
    spans, has_subject = passage.spans, False
    for start, indexes in passage.sentences:
        last: Naming | None = None
        for index in indexes:
            if spans[index].element != "name" and spans[index].kind != CYCLONE:
                continue
            lead = passage.text[max(start, spans[index].start - _REACH) : spans[index].start]
            if not (name := _name(passage, index, lead, posted)):
                continue
            year = _year(lead, passage.after(index, _REACH), posted)
            listed = bool(last and _LISTED.search(lead))
            compared = bool(_COMPARISON.search(lead) or (listed and last and last.compared))
            past = year < posted.year if year and posted else not year and _is_recalled(name, lead, posted)
            past = past or bool(has_subject and listed and last and last.storm.recalled and not year)
            has_subject |= not (past or compared)
            nouns = (n for n in (index - 1, index + 1) if _touch(passage, index, n))
            called = any(spans[n].kind == CYCLONE for n in (index, *nouns))
            gloss = _GLOSS.match(passage.after(index, _REACH))
            aliases = filter(None, (_number(lead, posted), gloss and spelling(gloss[1])))
            storm = Storm(name, (index,), year, past or compared, called, tuple(a for a in aliases if a != name))
            yield index, (last := Naming(storm, compared, listed))
            start = spans[index].end


def _is_recalled(name: str, lead: str, posted: datetime | None) -> bool:
    retired = OFFICIAL_NAMES[name].retired if name in OFFICIAL_NAMES else None
    return bool(_RECALL.search(lead) or (retired and posted and posted.year > retired + 1))


def _name(passage: Passage, index: int, lead: str, posted: datetime | None) -> str | None:
    """A name span's name. A 台风 with none beside it may have an official Latin name, or a number."""
    span = passage.spans[index]
    if span.element == "name":
        return None if passage.quote(index) in _CLIMATE else standard_name(_whole(passage, index))
    if name_at(passage, index) != index:
        return None
    latin = _LATIN.match(passage.text, span.end - 2)
    if latin and spelling(latin[1]) in OFFICIAL_NAMES:
        return standard_name(latin[1])
    return _number(lead, posted)


def _whole(passage: Passage, index: int) -> str:
    """The tagger may cut an official name short (杜苏), or run a character past it."""
    span, quote = passage.spans[index], passage.quote(index).strip(_QUOTES)
    if passage.after(index, 1) in _QUOTES and passage.before(index, 1) in _QUOTES:
        return quote
    longer = passage.text[span.start : span.end + 1]
    return next((name for name in (quote, longer, quote[:-1], quote[1:]) if spelling(name) in OFFICIAL_NAMES), quote)


def _number(lead: str, posted: datetime | None) -> str | None:
    """A bare 16号台风 around the 16th is more likely the day."""
    if not (found := _NUMBER.search(lead)):
        return None
    number = read_integer(found[2])
    bare = found[0].startswith(found[2] + "号")
    name = number_name(number)
    return name if is_number(name) and not (bare and posted and -2 <= posted.day - number <= 7) else None


def _year(lead: str, sequel: str, posted: datetime | None) -> int | None:
    """The year that the words around a name give: 2014年, 去年, 五年前, 五周年, or the 18 of the number 1822号."""
    if not (found := _YEAR.search(lead)):
        since = _ANNIVERSARY.match(sequel)
        return posted.year - read_integer(since[1] or since[2]) if since and posted else None
    written, relative, numbered, ago = found.groups()
    if relative or ago:
        return posted.year - (read_integer(ago) if ago else _YEARS_AGO[relative]) if posted else None
    year = int(written or numbered)
    year = year if year > 99 else datetime.strptime(f"{year:02}", "%y").year
    return None if posted and year > posted.year else year
