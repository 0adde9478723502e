"""Read a text's time phrases in order, each in the light of those before it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from extraction.grounding.times.finding import Phrase, Role
from extraction.grounding.times.layout import Layout
from extraction.grounding.times.moments import DAY, SECOND, Lean, Moment, Setting, midnight
from extraction.grounding.times.resolving import resolve
from extraction.records import Span

# Words with which a text comes back to its own present.
PRESENT = re.compile("目前|现在|如今|当前|眼下|今年|近日|近期|连日|这几天|此次|本次|这次|本轮|这回")
MEMORY = 3  # for how many sentences a reader keeps a time in mind

_EXPECTING = re.compile("预计|预报|预测|将|计划|拟")
_ANNOUNCING = re.compile("^起|^开始|停[课工运航业产]|复[课工航]|关闭|暂停|取消")
_LONG_AGO = timedelta(days=60)


class Stated(Struct, frozen=True):
    """A time that the text gives. `moment` is None where it cannot be put on the calendar."""

    start: int
    end: int
    sentence: int
    clause: int
    role: Role
    lean: Lean
    moment: Moment | None
    recalled: bool  # long before the text was written
    event: Span | None  # the one that it is most likely there for


def read_timeline(
    text: str, phrases: Sequence[Phrase], events: Sequence[Span], posted: datetime | None, layout: Layout
) -> list[Stated]:
    """The times of a text that may date its events, in reading order."""
    now = Moment(posted, posted, "hour", relative=True) if posted else None
    timeline: list[Stated] = []
    last: Stated | None = None
    for phrase in (phrase for phrase in phrases if phrase.role != "yardstick"):
        sentence, clause = layout.sentence(phrase.start), layout.clause(phrase.end - 1)
        event = _event_of(phrase, events, layout)
        lean = _lean(text, phrase, event)
        anchor = last if last and (now is None or _in_mind(text, last, phrase, sentence, lean)) else None
        attached = anchor is not None and anchor.sentence == sentence
        moment = resolve(phrase.points, Setting(now, anchor.moment if anchor else None, lean, attached))
        if moment and now and last and _may_be_of_another_day(phrase, moment, last, anchor, now):
            moment = None
        role = phrase.role
        if moment:
            now = _day_of_writing(phrase, moment, now)
            moment = _as_of(phrase, moment, posted) if role == "as_of" else moment
        if moment and moment.grain == "year":
            if attached and anchor and anchor.moment and anchor.moment.start.year == moment.start.year:
                continue  # 9月16日，2018年第22号台风 adds nothing
            if "的" in text[phrase.end : phrase.end + 4] and not (event and layout.clause(event.start) == clause):
                role = "aside"  # 去年修的路
        recalled = bool(moment and now and now.start - moment.end > _LONG_AGO)
        stated = Stated(phrase.start, phrase.end, sentence, clause, role, lean, moment, recalled, event)
        if moment and role != "aside" and not phrase.points[0].offset:
            last = stated
        if moment and now and moment.grain == "year" and moment.start <= now.start <= moment.end:
            stated = replace(stated, moment=None)  # the present year says less than the posting time does
        if role not in ("dateline", "source"):
            timeline.append(stated)
    return timeline


def _in_mind(text: str, last: Stated, phrase: Phrase, sentence: int, lean: Lean) -> bool:
    """Whether a phrase may take its year, month or day from the last one, rather than from the time of writing."""
    if last.recalled and PRESENT.search(text, max(last.end, phrase.start - 400), phrase.start):
        return False
    if sentence - last.sentence > MEMORY and not any(point.names_day for point in phrase.points):
        return False
    return last.sentence == sentence or last.lean != "future" or lean == "future"


def _may_be_of_another_day(phrase: Phrase, moment: Moment, last: Stated, anchor: Stated | None, now: Moment) -> bool:
    """A time of day with no day, in a story of an earlier day that has dropped from mind or has run on past a night."""
    if not last.moment or last.moment.end >= midnight(now.start) or phrase.role == "as_of":
        return False
    if phrase.points[0].names_day:
        return False
    if last.recalled:
        return anchor is not None and last.moment.grain in ("month", "year")
    if anchor is None:
        return moment.start.date() != last.moment.end.date()
    return last.moment.relative and moment.end < last.moment.start


def _event_of(phrase: Phrase, events: Sequence[Span], layout: Layout) -> Span | None:
    """The event that a phrase is most likely there for: one in its clause, or else the next in its sentence."""
    index = bisect_right(events, phrase.start, key=lambda event: event.start)
    following, preceding = events[index : index + 1], events[max(index - 1, 0) : index]
    clause, sentence = layout.clause(phrase.end - 1), layout.sentence(phrase.start)
    near = [event for event in (*following, *preceding) if layout.clause(event.start) == clause]
    return next(iter(near or [event for event in following if layout.sentence(event.start) == sentence]), None)


def _lean(text: str, phrase: Phrase, event: Span | None) -> Lean:
    """Reports look back and forecasts ahead. A closure may be announced before it starts, or reported after."""
    if phrase.role in ("as_of", "dateline", "source"):
        return "past"
    if event and event.status == "possible":
        return "future"
    if _EXPECTING.search(text, max(0, phrase.start - 3), phrase.end + 1):
        return "either" if event else "future"
    return "either" if _ANNOUNCING.search(text[phrase.end : phrase.end + 16]) else "past"


def _day_of_writing(phrase: Phrase, moment: Moment, now: Moment | None) -> Moment | None:
    """A dateline, or 昨天（9月16日）, tells the day of writing better than the posting time does."""
    point = phrase.points[0]
    shift = 0 if phrase.role == "dateline" else point.days_from_today
    if shift is None or not (point.months and point.days):
        return now
    day = midnight(moment.start) - shift * DAY
    if now and midnight(now.start) == day:
        return replace(now, relative=False)
    return Moment(day, day + DAY - SECOND, "day")


def _as_of(phrase: Phrase, moment: Moment, posted: datetime | None) -> Moment:
    """A count is not taken after it is posted, and one taken at 24时 belongs to the day that ends."""
    if phrase.points[-1].clock == (24, 0) and moment.start == moment.end:
        moment = replace(moment, start=moment.start - SECOND, end=moment.end - SECOND)
    if posted and moment.end > posted:
        return replace(moment, start=min(moment.start, posted), end=posted)
    return moment
