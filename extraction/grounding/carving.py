"""Make room among the tagger's spans for a wording that it never learnt, and so may have cut anywhere."""

from collections.abc import Sequence

from msgspec.structs import replace

from extraction.records import Span


def carve(match: Span, overlapped: Sequence[Span], matches: Sequence[Span]) -> tuple[Span, list[Span | None]] | None:
    """The wording's span, and what is left of each that it overlaps: None for one that it takes in.

    There is no room inside a name (冰雪大世界), nor inside a response, which can name its hazard (暴雪预警).
    """
    if any(_shelters(span, match) for span in overlapped):
        return None
    carved, left = match, list[Span | None]()
    for span in overlapped:
        sides = (replace(span, end=match.start), replace(span, start=match.end))
        # An event keeps a side only where that side names it: the 3人死亡 of 尾砂外泄致3人死亡.
        kept = next((side for side in sides if side.start < side.end and _stands(side, matches)), None)
        if span.kind and not kept:
            start, end = min(span.start, carved.start), max(span.end, carved.end)
            carved = replace(carved, start=start, end=end, status=carved.status or span.status)
        left.append(kept)
    return carved, left


def _shelters(span: Span, match: Span) -> bool:
    inside = span.start <= match.start and match.end <= span.end
    if span.element == "response":
        return inside and match.element == "hazard" and match.end < span.end
    return inside and span.kind is None and match.end < span.end


def _stands(side: Span, matches: Sequence[Span]) -> bool:
    return side.kind is None or any(m.kind == side.kind and side.start <= m.start < m.end <= side.end for m in matches)
