"""The place where a cyclone came ashore, or is expected to, is not the scene of all that follows."""

import re

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.settings import Setting
from extraction.grounding.places.ties import Tie, Ties
from extraction.records import Span, Status
from ontology.schema import CYCLONE

_EARLIER = re.compile("[此之先]前|前已|曾")
_HERE_AND_THERE = re.compile("部分地[区方]|多地|各地|多个[市县地]")


class Landfalls:
    """`since` is always where the words that lead from a place to an event start."""

    def __init__(self, layout: Layout, ties: Ties, home: str | None) -> None:
        self._layout, self._ties, self._home = layout, ties, home
        self.passed: dict[Setting | None, Status | None] = {}  # where a cyclone did something

    def toll(self, span: Span, tie: Tie, since: int) -> Tie:
        """A storm's toll is not that of the county where it came ashore, nor of a coast that it has yet to reach."""
        sentence, place = self._layout.sentence(span.start), gazetteer().place
        later = self._ties.scenes.first(span.end, sentence.stop)
        if later and any(place(code).country for code in later.codes):
            return Tie(later.codes, True, later)
        reached = (s for s, status in self.passed.items() if s and s.start in sentence and status == "occurred")
        codes = {*tie.codes, *(code for setting in reached for code in setting.codes if place(code).province)}
        tops = {gazetteer().lineage(code)[-1] for code in codes}
        too_soon = self.passed[tie.setting] == "possible" or _EARLIER.search(self._layout.text, since, span.start)
        if too_soon or len(tops) > 1 or any(place(top).precision == "sea" for top in tops):
            return Tie()
        return Tie(tuple(tops), tie.stated)

    def beyond(self, span: Span, tie: Tie, since: int) -> Tie:
        """The place of an event with no figure, in a later clause."""
        setting, lead = tie.setting, self._layout.text[since : span.start]
        if not setting or span.kind == CYCLONE or setting.start in self._layout.clause(span.start):
            return tie
        if self.passed[setting] == "possible" and span.status == "occurred":
            return Tie((self._home,)) if self._home else Tie()
        if "当地" in lead or not tie.stated or len(tie.codes) != 1 or setting.start > span.start:
            return tie
        line = gazetteer().lineage(tie.codes[0])
        if span.element == "response":  # it is the writer's own town's, wherever the storm came ashore
            return Tie((self._home,)) if self._home and self._home not in line else tie
        if _HERE_AND_THERE.search(lead):
            return Tie(line[-1:], True)
        is_small = gazetteer().precision(line[0]) == "township" or gazetteer().place(line[0]).name.endswith("区")
        return Tie(line[1:2], True) if is_small and line[1:] else tie
