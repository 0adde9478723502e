"""Decide which of a text's times belongs to which event."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from extraction.grounding.times.timeline import EVENTS, PRESENT, Layout, Stated, read_timeline
from extraction.records import Period, Span

_LOOK_BACK = 6  # phrases
_CARRY_SENTENCES = 3
_SLACK = timedelta(hours=1)  # posting times and stated times are both rounded
_CAUSING = re.compile("致|造成|引发|带来|影响|使得?|过后")
_FORECASTING = re.compile("预计|预报|预测|未来")
_BYGONE = re.compile("当年|那年|那一年|往年|曾经|历史上|上一?次|此前|之前|以前|前期")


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
    events = {index: span for index, span in enumerate(spans) if span.element in EVENTS}
    layout = Layout(text)
    timeline = read_timeline(text, spans, posted, layout) if events else []
    if not timeline:
        return dict.fromkeys(events, _UNDATED)
    binder = _Binder(text, layout, timeline, [span.start for span in events.values()], posted)
    return {index: binder.dating(span) for index, span in events.items()}


class _Binder:
    def __init__(
        self, text: str, layout: Layout, timeline: list[Stated], event_starts: list[int], posted: datetime | None
    ) -> None:
        self.text, self.layout, self.timeline, self.event_starts, self.posted = (
            text,
            layout,
            timeline,
            event_starts,
            posted,
        )
        self.starts = [time.start for time in timeline]

    def dating(self, event: Span) -> Dating:
        after = bisect_left(self.starts, event.end)
        earlier = self._earlier(event, after)
        time = self._following(event, after, earlier) or earlier
        if time is None or time.moment is None:
            return _UNDATED
        period = Period(time.moment.start, time.moment.end)
        return Dating(period, period.end if time.role == "as_of" else None, time.moment.relative)

    def _following(self, event: Span, after: int, earlier: Stated | None) -> Stated | None:
        """A time later in the event's own clause (暴雨将于明天来袭), unless it is there for another event."""
        clause = self.layout.clause(event.start)
        if after == len(self.timeline) or (time := self.timeline[after]).clause != clause:
            return None
        if (earlier and earlier.clause == clause) or _CAUSING.search(self.text, event.end, time.start):
            return None
        next_event = bisect_right(self.event_starts, time.start)
        taken = next_event < len(self.event_starts) and self.layout.clause(self.event_starts[next_event]) == clause
        return None if taken and earlier and earlier.sentence == time.sentence else time

    def _earlier(self, event: Span, after: int) -> Stated | None:
        """The latest time before the event that still holds where the event stands."""
        clause, sentence = self.layout.clause(event.start), self.layout.sentence(event.start)
        for time in reversed(self.timeline[max(0, after - _LOOK_BACK) : after]):
            if time.clause == clause and not (time.recalled and PRESENT.search(self.text, time.end, event.start)):
                return time
            if sentence - time.sentence > _CARRY_SENTENCES or event.start - time.end > 400:
                return None
            if time.role == "aside" or not self._suits(time, event):
                continue
            return time if self._holds(time, event, time.sentence == sentence) else None
        return None

    def _suits(self, time: Stated, event: Span) -> bool:
        """A forecast is not for the time of its issue, nor a report for the time of a forecast."""
        if time.moment is None:
            return True
        if event.status != "possible":
            return time.lean != "future" and not (
                time.lean == "past" and self.posted and time.moment.start > self.posted + _SLACK
            )
        if time.lean == "future":
            return True
        return not _FORECASTING.search(self.text, time.end, event.start) and not (
            self.posted and time.moment.end < self.posted - _SLACK
        )

    def _holds(self, time: Stated, event: Span, same_sentence: bool) -> bool:
        between = self.text[time.end : event.start]
        if not time.recalled and _BYGONE.search(between):
            return False
        if PRESENT.search(between) and (time.recalled or not same_sentence):
            return False
        return same_sentence or "\n" not in between
