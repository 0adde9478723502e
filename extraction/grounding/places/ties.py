"""Choose the setting that an event belongs to: in its clause, else its sentence, else its document."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from msgspec import Struct

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.namings import Role
from extraction.grounding.places.settings import Setting, find_focus
from extraction.records import Span

_NEXT_TO = 12  # characters from an event to a place that follows it
# What may stand between an event and a place that follows it: 登陆广东, 最大雨量…，出现在房山.
_OBJECT = re.compile(r"[了于在至到向往]{0,2}(?:我国)?")
_APPOSITION = re.compile(r"[，,]? ?(?:主要|分别)?(?:出现|发生|集中|分布)[在于]|[，,]?(?:位于|地点[为是在:：])")
_OPENING = re.compile(r"[(（](?:均?在|出现在|位于)?")
_MEMORY, _TOWNSHIP_MEMORY, _ITEM = 300, 80, 30
_NEXT_ENTRY = re.compile(
    r"[【\u20e3。；;\s](?:(?<=[【\u20e3])|[(（]?(?:\d{1,2}|[一二三四五六七八九十]{1,3})(?:[、)）]|\.(?!\d)))"
)
_MOVED_ON = re.compile(r"[ …][^ ]{12}|；")
_WARNING = re.compile("预[警报]")
_FIRST_ENTRY = re.compile("： ?[1一]、")
_CLOSING = re.compile(r"[^\d，、)）]{0,4}[)）]")


class Tie(Struct, frozen=True):
    codes: tuple[str, ...] = ()
    stated: bool = False
    setting: Setting | None = None


class _Row:
    """Settings in reading order."""

    def __init__(self, settings: Iterable[Setting]) -> None:
        self._settings = list(settings)
        self._starts = [setting.start for setting in self._settings]

    def last(self, start: int, stop: int) -> Setting | None:
        index = bisect_left(self._starts, stop) - 1
        return self._settings[index] if index >= 0 and self._starts[index] >= start else None

    def first(self, start: int, stop: int) -> Setting | None:
        index = bisect_left(self._starts, start)
        return self._settings[index] if index < len(self._starts) and self._starts[index] < stop else None


class Ties:
    def __init__(self, layout: Layout, settings: Sequence[Setting], home: str | None) -> None:
        self._layout, self._focus = layout, find_focus(settings, home)
        self.known = known = [setting for setting in settings if setting.codes or setting.elsewhere]
        scenes = [setting for setting in known if setting.role is Role.SCENE]
        self._with_bracketed = _Row(scenes)
        self.scenes = _Row(setting for setting in scenes if not layout.in_brackets(setting.start))
        self.topics = _Row(setting for setting in known if setting.role is Role.TOPIC)
        self._starts = [setting.start for setting in known]
        self._unknown = _Row(s for s in settings if s.role is Role.SCENE and not (s.codes or s.elsewhere))
        self._bodies = _Row(s for s in known if s.role in (Role.AUTHORITY, Role.AGENCY, Role.NATIONAL))

    def tie(self, span: Span) -> Tie:
        sentence = self._layout.sentence(span.start)
        first = bisect_left(self._starts, sentence.start)
        is_near = first < len(self._starts) and self._starts[first] < max(sentence.stop, span.end + _NEXT_TO)
        if setting := is_near and self._in_sentence(span):
            return Tie(setting.codes, True, setting)
        if span.element == "action":
            return Tie()  # a cyclone moves on, so an earlier place says nothing of this step
        return Tie() if self._is_a_nations_act(span) else self._carried(span)

    def broadly(self, tie: Tie) -> Tie:
        """As much of a place as the whole document shares."""
        shared = self._focus and (gazetteer().common((*tie.codes, self._focus)) or self._focus)
        return Tie((shared,)) if shared else tie

    def _is_a_nations_act(self, span: Span) -> bool:
        """A headline's warning is the act of the first body that the text names, as is what follows that name."""
        if span.element != "response" or self.scenes.last(0, span.start):
            return False
        body = self._bodies.first(0, len(self._layout.text))
        return body is not None and body.role is Role.NATIONAL and (body.start < span.start or self._warns(span))

    def _warns(self, span: Span) -> bool:
        return _WARNING.search(self._layout.text, span.start, span.end) is not None

    def _in_clause(self, span: Span, row: _Row) -> Setting | None:
        clause = self._layout.clause(span.start)
        before, after = row.last(clause.start, span.end), row.first(span.end, span.end + _NEXT_TO)
        if after:
            takes_object = span.element == "action" or (span.element == "response" and not before)
            link = _OBJECT if takes_object and after.start in clause else _APPOSITION
            if link.fullmatch(self._layout.text, span.end, after.start):
                return after
        return before or self._following(span, row, clause.stop)

    def _following(self, span: Span, row: _Row, stop: int) -> Setting | None:
        """The next place, unless the text has moved on to a headline's story, another item or the wettest gauge."""
        setting, text = row.first(span.end, stop), self._layout.text
        if not setting or "：" in (gap := text[span.end : setting.start]):
            return setting
        is_of_the_top = (
            span.element == "hazard" and "最大" in gap and "最" not in text[max(span.start - 2, 0) : span.end]
        )
        return None if is_of_the_top or _MOVED_ON.search(gap) else setting

    def _in_brackets_after(self, span: Span) -> Setting | None:
        """最大雨量98毫米（房山区）. Brackets that go on to say more, as in 4人死亡（广州3人…）, give only a part."""
        setting, text = self._with_bracketed.first(span.end, span.end + 6), self._layout.text
        if setting and _OPENING.fullmatch(text, span.end, setting.start) and _CLOSING.match(text, setting.end):
            return setting
        return None

    def _in_sentence(self, span: Span) -> Setting | None:
        if self._layout.in_hashtag(span.start):
            return self._in_clause(span, self.topics)
        sentence, clause = self._layout.sentence(span.start), self._layout.clause(span.start)
        visible = self._with_bracketed if self._layout.in_brackets(span.start) else self.scenes
        body = self._bodies.last(sentence.start, span.end)
        if own := self._in_brackets_after(span) or self._in_clause(span, visible):
            return body if body and self._is_issued_by(span, body, own) else own
        earlier = self.scenes.last(sentence.start, span.start)
        is_listed = earlier and len(earlier.codes) > 1 and "；" in self._layout.text[earlier.end : span.start]
        if (is_listed and span.element == "response") or (earlier and self._is_of_another_item(earlier, span)):
            earlier = None
        # 受暴雨影响，郑州…: a place further on than the next clause is taken only for want of any other.
        stop = min(sentence.stop, self._layout.clause(clause.stop).stop) if self._focus else sentence.stop
        later = self._following(span, self.scenes, stop)
        if later and self._is_past_an_item(span.end, later.start):
            later = None
        if body and body.role is Role.NATIONAL:
            is_own_act = span.element == "response" and (body.start in clause or not earlier)
            return body if is_own_act else earlier or later
        if body and earlier:
            own_act = span.element == "response" and body.role is Role.AUTHORITY and body.start > earlier.start
            return body if own_act or (body.start > earlier.start and _inside(body, earlier)) else earlier
        if body and later:
            return body if span.element == "response" and body.role is Role.AUTHORITY else later
        return earlier or later or body

    def _is_issued_by(self, span: Span, body: Setting, place: Setting) -> bool:
        """A nation's warning is not of whatever place a text with no commas runs on to."""
        is_own_act = span.element == "response" and body.start in self._layout.clause(span.start)
        is_after_a_headline = place.end <= body.start and self._warns(span)
        is_apart = (
            is_after_a_headline
            or place.start - span.end > _NEXT_TO
            or "：" in self._layout.text[span.end : place.start]
        )
        return is_own_act and body.role is Role.NATIONAL and is_apart

    def _is_of_another_item(self, setting: Setting, span: Span) -> bool:
        """Whether a place stands in an earlier item of a numbered list, rather than at its head."""
        start = max(setting.start - _ITEM, self._layout.sentence(span.start).start)
        if self._is_past_its_part(setting, span):
            return True
        is_in_an_item = any(
            entry.search(self._layout.text, start, setting.start) for entry in (_NEXT_ENTRY, _FIRST_ENTRY)
        )
        return is_in_an_item and self._is_past_an_item(setting.end, span.start)

    def _is_past_its_part(self, setting: Setting, span: Span) -> bool:
        """After a semicolon, a place that the gazetteer lacks takes over from a county or township before it."""
        part = self._layout.text.rfind("；", setting.end, span.start)
        is_small = part >= 0 and any(gazetteer().precision(code) in ("county", "township") for code in setting.codes)
        return is_small and span.element != "place" and self._unknown.last(part, span.start) is not None

    def _is_past_an_item(self, start: int, end: int) -> bool:
        """What ends in a colon heads the items that follow."""
        return (
            _NEXT_ENTRY.search(self._layout.text, start, end) is not None and "：" not in self._layout.text[start:end]
        )

    def _faded(self, code: str, setting: Setting, span: Span) -> str:
        """A place named long before, or for another item of a list, holds only as broadly as the document's."""
        if span.start - setting.end > _TOWNSHIP_MEMORY and gazetteer().precision(code) == "township":
            code = gazetteer().lineage(code)[1] if self._is_one_of_several(code) else code
        if code == self._focus:
            return code
        is_past = span.start - setting.end > _MEMORY or _NEXT_ENTRY.search(self._layout.text, setting.end, span.start)
        return self.broadly(Tie((code,))).codes[0] if is_past or self._is_past_its_part(setting, span) else code

    def _is_one_of_several(self, township: str) -> bool:
        named = {code for setting in self.known for code in setting.codes}
        return bool(named - set(gazetteer().lineage(township)))

    def _carried(self, span: Span) -> Tie:
        """The place last spoken of, else what the document is about."""
        previous = self.scenes.last(0, span.start)
        if previous and not self._layout.in_hashtag(span.start):
            whole = gazetteer().common(previous.codes)
            if whole and whole != CHINA and gazetteer().place(whole).precision != "sea":
                return Tie((self._faded(whole, previous, span),), False, previous)
            if previous.elsewhere:
                return Tie(setting=previous)
        return Tie((self._focus,)) if self._focus else Tie()


def _inside(part: Setting, whole: Setting) -> bool:
    return bool(part.codes) and any(gazetteer().within(part.codes[0], code) for code in whole.codes)
