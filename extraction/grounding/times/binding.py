"""Decide which of a text's times belongs to which event."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from msgspec import Struct

from extraction.grounding.times.finding import find_phrases
from extraction.grounding.times.layout import Layout
from extraction.grounding.times.moments import DAY, SECOND, midnight
from extraction.grounding.times.timeline import MEMORY, PRESENT, Stated, read_timeline
from extraction.records import Period, Span

_EVENTS = frozenset({"hazard", "impact", "response", "action"})
_MOST_PHRASES_BACK, _MOST_CHARACTERS, _HEADING = 6, 400, 24
_START = attrgetter("start")
_SLACK = timedelta(hours=1)  # posting times and stated times are both rounded
_LATELY = timedelta(hours=2)
_CAUSING = re.compile("致|造成|引发|带来|影响|使|过后")
_FORECASTING = re.compile("预计|预报|预测|未来")
_BYGONE = re.compile("当年|那年|那一年|往年|曾经|历史上|上一?次|此前|以前|前期")
_NOW = re.compile("目前|现在|如今|当前|眼下|现已")
_NEW_SCENE = re.compile("\n|[。！？!?】] ?今年|近日|近期|连日来|连续[多几][日天]|这几天|前几天|日前|不久前|前段时间")
# What is done about the “6·16”特大暴雨 is done later.
_DATES_THE_DISASTER = re.compile('[”"]|[^，。,]{0,12}(?:发生以来|过后)')
_MENDING = re.compile("[恢修]复|复[工课产电航运市]|抢通|重[新建开]|拨|下达|发放|捐|赔")
_FROM_THEN = re.compile("起(?![来床飞])")
_ALREADY_OVER = re.compile('(?:[“"「].{1,4}[”"」])?#? ?(?:过境?|离开|退去)之?后')


class Dating(Struct, frozen=True):
    """When the text says that an event happened, and up to when its figures count.

    `relative` says that the period hangs on the posting day, so a text that is posted again gets it wrong.
    """

    period: Period | None = None
    as_of: datetime | None = None
    relative: bool = False


_UNDATED = Dating()


def date_events(text: str, spans: Sequence[Span], posted: datetime | None) -> dict[int, Dating]:
    """The dating of each hazard, impact, response and action, by its index in `spans`."""
    events = {index: span for index, span in enumerate(spans) if span.element in _EVENTS}
    if not events or not (phrases := find_phrases(text, spans)):
        return dict.fromkeys(events, _UNDATED)
    layout, in_order = Layout(text), list(events.values())
    binder = _Binder(text, layout, read_timeline(text, phrases, in_order, posted, layout), in_order, posted)
    return {index: binder.dating(span) for index, span in events.items()}


def _until_the_day_of(posted: datetime, period: Period) -> Period:
    """Rain from the 18th to the 23rd, told of on the 20th, has only fallen until then."""
    last = midnight(posted) + DAY - SECOND
    return Period(period.start, last) if period.start < midnight(posted) and period.end > last else period


class _Binder(Struct, frozen=True):
    text: str
    layout: Layout
    timeline: list[Stated]
    events: list[Span]
    posted: datetime | None

    def dating(self, event: Span) -> Dating:
        if not self.timeline:
            return _UNDATED
        after = bisect_left(self.timeline, event.end, key=_START)
        earlier = self._earlier(event, after)
        time = self._following(event, after, earlier) or earlier
        if time is None or time.moment is None or _ALREADY_OVER.match(self.text, event.end):
            return _UNDATED
        period = Period(time.moment.start, time.moment.end)
        if event.element == "hazard" and event.status == "occurred" and self.posted and time.moment.grain != "month":
            period = _until_the_day_of(self.posted, period)
        return Dating(period, period.end if time.role == "as_of" else None, time.moment.relative)

    def _following(self, event: Span, after: int, earlier: Stated | None) -> Stated | None:
        """A time later in the event's own clause (暴雨将于明天来袭), unless it is there for another event."""
        clause = self.layout.clause(event.start)
        if after == len(self.timeline) or (time := self.timeline[after]).clause != clause:
            return None
        if (earlier and earlier.clause == clause) or time.start - event.end > _MOST_CHARACTERS:
            return None
        if _CAUSING.search(self.text, event.end, time.start) or not self._suits(time, event):
            return None
        if event.status != "possible" and _FORECASTING.search(self.text, event.end, time.start):
            return None
        index = bisect_right(self.events, time.start, key=_START)
        taken = index < len(self.events) and self.layout.clause(self.events[index].start) == clause
        return None if taken and earlier and earlier.sentence == time.sentence else time

    def _earlier(self, event: Span, after: int) -> Stated | None:
        """The latest time before the event that still holds where the event stands."""
        clause, sentence = self.layout.clause(event.start), self.layout.sentence(event.start)
        for time in reversed(self.timeline[max(0, after - _MOST_PHRASES_BACK) : after]):
            if sentence - time.sentence > MEMORY or event.start - time.end > _MOST_CHARACTERS:
                return None
            between = self.text[time.end : event.start]
            if event.element == "response" and _DATES_THE_DISASTER.match(self.text, time.end):
                return None
            if self._is_for_another(time, event):
                return None
            if time.clause == clause:
                return None if time.recalled and PRESENT.search(between) else time
            # 还记得1975年，驻马店洪水: the memory is all that the sentence has to date.
            is_alone = self.layout.clause(time.end + 1) == clause
            if (time.role == "aside" and not (time.recalled and is_alone)) or not self._suits(time, event):
                continue
            if PRESENT.search(between) if time.recalled else _BYGONE.search(between):
                return None
            if _NOW.search(between) and not (time.sentence == sentence and self._is_now(time)):
                return None
            if time.sentence == sentence:
                return time
            if self._is_still_running(time) and time.event and time.event.kind != event.kind:
                return None
            # A sentence with no event sets the scene only if it says little else: 7月19日，河南巩义。
            is_brief = self.layout.sentence(time.end + _HEADING) != time.sentence
            carries = time.event or (is_brief and self.layout.clause(time.end + 1) != time.clause)
            return time if carries and not _NEW_SCENE.search(between) and not self.layout.is_hashtag(clause) else None
        return None

    def _is_now(self, time: Stated) -> bool:
        """目前 may mean a count's time, or one within hours of the posting: 20日16时，目前全线封闭."""
        moment = time.moment
        return time.role == "as_of" or bool(self.posted and moment and abs(self.posted - moment.start) < _LATELY)

    def _is_still_running(self, time: Stated) -> bool:
        """The week for which a park is shut is not when its trees fell."""
        is_of_a_measure = time.event is not None and time.event.element != "hazard" and time.lean != "future"
        return bool(is_of_a_measure and self.posted and time.moment and time.moment.end - self.posted > 2 * DAY)

    def _is_for_another(self, time: Stated, event: Span) -> bool:
        """The day when things were put right, or when a closure starts, is not the day of the damage."""
        own = time.event
        if own is None or own is event or time.role == "as_of" or event.element == "action":
            return False
        if event.element == "response":
            is_later = self.layout.sentence(event.start) != time.sentence
            return is_later and own.element == "impact" and _FROM_THEN.match(self.text, time.end) is not None
        if own.element == "response":
            return own.start > time.start and _MENDING.search(self.text, own.start, own.end) is not None
        is_elsewhere = own.element == "impact" and self.layout.clause(event.start) != time.clause
        return is_elsewhere and own.kind != event.kind and _FROM_THEN.match(self.text, time.end) is not None

    def _suits(self, time: Stated, event: Span) -> bool:
        """A forecast is not for the time of its issue, nor a report for the time of a forecast."""
        if time.moment is None or time.lean == "future":
            return time.moment is None or event.status == "possible"
        if event.status != "possible":
            return not (time.lean == "past" and self.posted and time.moment.start - self.posted > _SLACK)
        over = self.posted and self.posted - time.moment.end > _SLACK
        return not over and not _FORECASTING.search(self.text, time.end, event.start)
