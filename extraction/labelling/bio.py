"""Read BIO files: a character or word and its tag on each line, and an empty line after each sentence."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from extraction.records import Element, Span
from extraction.tagging.scheme import ELEMENTS

LINE = re.compile(r"(.*?)[ \t]+(O|[BI][-_](\S+))[ \t]*")

# The typhoon paper's tags, as its Table 1 and its Table 7 spell them, and our own.
_ELEMENTS: dict[str, Element] = {
    **{"t": "time", "ns": "place", "loc": "place", "nt": "org"},
    **{"stf": "hazard", "szq": "impact", "syj": "response", "vtf": "action"},
    **{element: element for element in ELEMENTS},
}


def read_bio(lines: Sequence[str], classes: Mapping[str, Element]) -> Iterator[tuple[str, list[Span]]]:
    """Each sentence with its spans. A tag names an element, or one of `classes`."""
    for filled, rows in groupby(enumerate(lines, 1), key=lambda row: bool(row[1].strip())):
        if filled:
            yield _sentence(rows, classes)


def _sentence(rows: Iterator[tuple[int, str]], classes: Mapping[str, Element]) -> tuple[str, list[Span]]:
    text, spans, previous = "", list[Span](), None
    for row, line in rows:
        if not (match := LINE.fullmatch(line)):
            raise ValueError(f"row {row}: write a character, a space and its tag, such as `雨 I-STF`")
        word, tag, name = match.groups()
        start, text = len(text), text + (word or " ")
        if name and tag[0] == "I" and name == previous:
            spans[-1] = replace(spans[-1], end=len(text))
        elif name:
            if not (element := classes.get(name) or _ELEMENTS.get(name.lower())):
                raise ValueError(f"row {row}: the tag {tag} names no element, such as LOC or STF, and no class")
            spans.append(Span(start, len(text), element, name if name in classes else None))
        previous = name
    return text, spans
