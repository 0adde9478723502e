"""The place where a cyclone came ashore, or is expected to, is not the scene of all that follows."""

import re
from collections.abc import Sequence

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.settings import Setting
from extraction.grounding.places.ties import Tie, Ties
from extraction.records import Span, Status
from ontology.schema import CYCLONE

_EARLIER = re.compile("[此之先]前|前已|曾")
_OF_THE_TRACK = re.compile("预计|[将已][在于]|中心|号台风")
_CENTRE = re.compile("中心[^，。,]{0,16}位于(?:[^，。,]{0,24}公里的)?[^，。,]{0,4}$")
_HERE_AND_THERE = re.compile("部分地[区方]|多地|各地|多个[市县地]")


class Landfalls:
    """`since` is always where the words that lead from a place to an event start."""

    def __init__(self, layout: Layout, ties: Ties, home: str | None, tied: Sequence[tuple[Span, Tie]]) -> None:
        self._layout, self._ties, self._home = layout, ties, home
        self.passed: dict[Setting | None, Status | None] = {}  # where a cyclone was or did something
        if "位于" in layout.text and any(span.kind == CYCLONE for span, _ in tied):
            self.passed |= {s: "occurred" for s in ties.known if _CENTRE.search(layout.before(s.start, 50))}
        for span, tie in tied:
            if span.element == "action" and tie.setting and tie.setting.start in layout.clause(span.start):
                self.passed[tie.setting] = span.status
        self._on_track = set(self.passed)  # those that are known as such before the events are read in order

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

    def _is_only_passed(self, setting: Setting, lead: str) -> bool:
        """False for 阳江 in 台风逼近，阳江停课, and where the text's home lies in another province."""
        in_its_province = self._home and gazetteer().common((*setting.codes, self._home))
        is_at_sea = all(gazetteer().precision(code) == "sea" for code in setting.codes)
        return setting in self._on_track and "当地" not in lead and bool(in_its_province or is_at_sea)

    def _around(self) -> tuple[str, ...]:
        """The home. One that is known only from the cyclone's track is sure only to its province."""
        if self._home and not self._is_named_otherwise(self._home):
            return gazetteer().lineage(self._home)[-1:]
        return (self._home,) if self._home else ()

    def _is_named_otherwise(self, code: str) -> bool:
        settings = (setting for setting in self._ties.known if setting not in self.passed)
        return any(gazetteer().within(named, code) for setting in settings for named in setting.codes)

    def apart(self, span: Span, tie: Tie) -> Tie:
        """The place of an event that has none but its document's, which may only be where the cyclone comes ashore."""
        if not self._on_track or span.kind == CYCLONE or span.status != "occurred" or len(tie.codes) != 1:
            return tie
        return tie if self._is_named_otherwise(tie.codes[0]) else Tie(self._around())

    def beyond(self, span: Span, tie: Tie, since: int) -> Tie:
        """The place of an event with no figure, in a later clause."""
        setting, lead = tie.setting, self._layout.text[since : span.start]
        if not setting or span.kind == CYCLONE:
            return tie
        is_its_own = _OF_THE_TRACK.search(self._layout.text, span.end, setting.start) and span.status == "occurred"
        if setting.start in self._layout.clause(span.start) and not is_its_own:
            return tie
        if is_its_own or (self.passed[setting] == "possible" and span.status == "occurred"):
            return Tie(self._around())
        if not tie.stated and span.status == "occurred" and self._is_only_passed(setting, lead):
            return Tie(self._around())
        if "当地" in lead or not tie.stated or len(tie.codes) != 1 or setting.start > span.start:
            return tie
        line = gazetteer().lineage(tie.codes[0])
        if span.element == "response":  # it is the writer's own town's, wherever the storm came ashore
            return Tie((self._home,)) if self._home and self._home not in line else tie
        if _HERE_AND_THERE.search(lead):
            return Tie(line[-1:], True)
        is_small = gazetteer().precision(line[0]) == "township" or gazetteer().place(line[0]).name.endswith("区")
        return Tie(line[1:2], True) if is_small and line[1:] else tie
