"""The division that a text speaks of without naming it: 全省, 我市, 省水利厅."""

import re
from collections.abc import Container

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.settings import Setting
from extraction.grounding.places.ties import Tie, Ties
from extraction.records import Place, Span

_WHOLE = re.compile(
    r"(?<![安完健保日基成根])(?:[全我该本](省|自治区|市|州|县|区|港)|[全该](国)|其[余他]各?(?=[区县]))(?![域级民际])"
)
_MAY_BE_WHOLE = re.compile("[全我该本其][省自市州县区港国余他]")  # quicker to look for
_LEVELS = {
    "省": "province",
    "自治区": "province",
    "港": "province",
    "市": "city",
    "州": "city",
    "县": "county",
    "": "city",
}
_PROVINCIAL = re.compile(" ?省(?:防|三防|气象|.{1,6}厅)")
_OF_ALL = re.compile("其中|包括|平均")


class Wholes:
    def __init__(self, layout: Layout, ties: Ties, home: str | None, passed: Container[Setting | None]) -> None:
        self._layout, self._ties, self._home, self._passed = layout, ties, home, passed
        self.named = bool(_MAY_BE_WHOLE.search(layout.text))

    def whole(self, span: Span, tie: Tie, since: int, *, counted: bool) -> Tie | None:
        """全省, 我市 and the like: the division of that level around the place in hand, or around the home."""
        words = _WHOLE.findall(self._layout.text, since, span.end)
        is_pointed = not counted and tie.setting and span.start < tie.setting.start and tie.stated
        if is_pointed and tie.setting:
            is_pointed = not _OF_ALL.search(self._layout.text, span.start, tie.setting.start)
        if not words or (is_pointed and any(words[-1])):
            return None  # in 全市最大雨量出现在沙岗镇 the place is the point
        word = "".join(words[-1])
        # A place that the sentence goes on to name says more of 我市 than one carried over, such as a cyclone's.
        later = None if tie.stated else self._ties.scenes.first(span.end, self._layout.sentence(span.start).stop)
        in_hand = gazetteer().common(tie.codes)
        if later and later not in self._passed and (inner := gazetteer().common(later.codes)):
            in_hand = gazetteer().lineage(inner)[1] if gazetteer().precision(inner) in ("county", "township") else inner
        around = [code for code in (in_hand, self._home) if code]
        if around and gazetteer().place(around[0]).country:
            return Tie((around[0],), tie.stated)
        if word == "国":
            return Tie((CHINA,), True) if counted and "全国" in self._layout.text[since : span.end] else Tie()
        places = (gazetteer().place(above) for code in around for above in gazetteer().lineage(code))
        whole = next((place.code for place in places if _is_called(place, word)), None)
        return Tie((whole,), tie.stated) if whole else Tie(tuple(around[:1]))

    def of_a_body_above(self, span: Span, tie: Tie) -> Tie | None:
        """What 省水利厅 starts is the province's, whichever city was named last."""
        if len(tie.codes) != 1 or not tie.setting or tie.setting.start > span.start:
            return None
        clause = self._layout.clause(span.start)
        if tie.setting.start in clause or not _PROVINCIAL.match(self._layout.text, clause.start, span.start):
            return None
        return Tie(gazetteer().lineage(tie.codes[0])[-1:])


def _is_called(place: Place, word: str) -> bool:
    """A county-level city is a 市, and Guangxi a 区, whatever their level."""
    return place.precision != "township" and (place.name.endswith(word or "市") or place.precision == _LEVELS.get(word))
