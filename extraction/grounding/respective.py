"""Figures that share one verb are an event each: 两县分别有3人、2人死亡."""

import re

from msgspec.structs import replace

from extraction.records import Tagging

_FIGURE = r"[\d.一二两三四五六七八九十百千万余多]+[人名户间栋]"
_EACH = re.compile(rf"分别[^，。；,;\d]{{0,4}}?((?:{_FIGURE}[、和及])+)(?={_FIGURE})")
_ITEM = re.compile(_FIGURE)


def with_each_figure(text: str, tagging: Tagging) -> Tagging:
    """The figures that the tagger left out get spans like the last one's, with its causes."""
    if "分别" not in text:
        return tagging
    by_start = {span.start: n for n, span in enumerate(tagging.spans) if span.kind}
    spans = [(span, n) for n, span in enumerate(tagging.spans)]
    for each in _EACH.finditer(text):
        is_untagged = not any(span.start < each.end() and each.start(1) < span.end for span in tagging.spans)
        if is_untagged and (last := by_start.get(each.end())) is not None:
            items = _ITEM.finditer(text, *each.span(1))
            spans += [(replace(tagging.spans[last], start=item.start(), end=item.end()), last) for item in items]
    spans.sort(key=lambda pair: pair[0].start)
    index = {old: new for new, (_, old) in enumerate(spans)}  # the last of a list is the tagger's own
    causes = [(index[a], new) for a, b in tagging.causes for new, (_, old) in enumerate(spans) if old == b]
    return replace(tagging, spans=tuple(span for span, _ in spans), causes=tuple(causes))
