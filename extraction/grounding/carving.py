"""Make room among the tagger's spans for a wording that it never learnt, and so may have cut anywhere."""

from collections.abc import Sequence

from msgspec.structs import replace

from extraction.grounding.cues import follows_closely
from extraction.grounding.figures.quantities import FIGURE, read_quantity
from extraction.records import Span
from ontology.schema import EventClass

_SHORTEST = 2  # one character is left of a word that the tagger cut wrongly, and names nothing


def carve(match: Span, overlapped: Sequence[Span], matches: Sequence[Span]) -> tuple[Span, list[Span | None]] | None:
    """The wording's span, and what is left of each that it overlaps: None for one that it takes in.

    There is no room inside a name (冰雪大世界), nor inside a response, which can name its hazard (暴雪预警).
    """
    if any(_shelters(span, match) for span in overlapped):
        return None
    carved, left = match, list[Span | None]()
    for span in overlapped:
        sides = (replace(span, end=match.start), replace(span, start=match.end))
        kept = next((side for side in sides if _stands(side, match, matches)), None)
        if span.kind and not kept:
            start, end = min(span.start, carved.start), max(span.end, carved.end)
            carved = replace(carved, start=start, end=end, status=carved.status or span.status)
        left.append(kept)
    return carved, left


def is_its_figure(span: Span, wording: Span, kind: EventClass, matches: Sequence[Span], text: str) -> bool:
    """Whether what the tagger took for another event is only the wording's figure: 尾砂外泄，约2万立方米."""
    figure = FIGURE.search(text, span.start, span.end)
    if not (span.kind and figure and follows_closely(text, wording.end, figure.start())) or _is_named(span, matches):
        return False
    quantity = read_quantity(figure, span.start)
    units = {measured.unit for measured in kind.properties}
    return figure.end() == span.end and quantity is not None and not units.isdisjoint(quantity.worth or ())


def _shelters(span: Span, match: Span) -> bool:
    inside = span.start <= match.start and match.end <= span.end
    if span.element == "response":
        return inside and match.element == "hazard" and match.end < span.end
    return inside and span.kind is None and match.end < span.end


def _stands(side: Span, match: Span, matches: Sequence[Span]) -> bool:
    """An event keeps a side that names it (尾砂外泄致3人死亡), and an impact what a hazard does (被积雪压垮)."""
    done_by_it = (match.element, side.element) == ("hazard", "impact") and side.start == match.end
    return side.end - side.start >= _SHORTEST and (side.kind is None or done_by_it or _is_named(side, matches))


def _is_named(span: Span, matches: Sequence[Span]) -> bool:
    return any(m.kind == span.kind and span.start <= m.start < m.end <= span.end for m in matches)
