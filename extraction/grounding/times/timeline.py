"""Read a text's time phrases in order, each in the light of those before it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from extraction.grounding.times.finding import Phrase, Role, find_phrases
from extraction.grounding.times.resolving import DAY, Lean, Moment, Setting, midnight, resolve
from extraction.records import Span
from extraction.sentences import sentences

EVENTS = frozenset({"hazard", "impact", "response", "action"})
# Words with which a text comes back to its own present.
PRESENT = re.compile("目前|现在|如今|当前|眼下|今年|近日|近期|连日|这几天|此次|本次|这次|本轮|这回")

_PAUSE = re.compile(r"[，；;。！？!?\n【】#]|(?<![0-9]),|(?<![0-9])[:：]| (?![0-9])")
_EXPECTING = re.compile("预计|预报|预测|将|计划|拟")
_ANNOUNCING = re.compile("^起|^开始|停[课工运航业产]|复[课工航]|关闭|暂停|取消")
_LONG_AGO = timedelta(days=60)


class Layout:
    """Numbers the sentences and the clauses of a text."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _sentence_ends(self) -> list[int]:
        return [end for _, end in sentences(self._text)]

    @cached_property
    def _clause_ends(self) -> list[int]:
        return [pause.end() for pause in _PAUSE.finditer(self._text)]

    def sentence(self, offset: int) -> int:
        return bisect_right(self._sentence_ends, offset)

    def clause(self, offset: int) -> int:
        return bisect_right(self._clause_ends, offset)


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


def read_timeline(text: str, spans: Sequence[Span], posted: datetime | None, layout: Layout) -> list[Stated]:
    """The times of a text that may date its events, in reading order."""
    events = [span for span in spans if span.element in EVENTS]
    event_starts = [span.start for span in events]
    now = Moment(posted, posted, "hour", relative=True) if posted else None
    timeline: list[Stated] = []
    last: Stated | None = None
    for phrase in find_phrases(text, spans):
        if phrase.role == "yardstick":
            continue
        sentence, clause = layout.sentence(phrase.start), layout.clause(phrase.end - 1)
        after = bisect_right(event_starts, phrase.start)
        about = [span for span in events[after : after + 1] if layout.sentence(span.start) == sentence]
        before = [span for span in events[max(after - 1, 0) : after] if layout.clause(span.start) == clause]
        if before and not (about and layout.clause(about[0].start) == clause):
            about = before
        lean = _lean(text, phrase, about[0] if about else None)
        if last and last.recalled and PRESENT.search(text, max(last.end, phrase.start - 400), phrase.start):
            last = None
        attached = last is not None and last.sentence == sentence
        follows = last and (attached or last.lean != "future" or lean == "future" or not now)
        moment = resolve(phrase.points, Setting(now, last.moment if last and follows else None, lean, attached))
        if moment:
            now = _day_of_writing(phrase, moment, now)
            if phrase.role == "as_of":
                moment = _as_of(moment, posted)
        recalled = bool(moment and now and now.start - moment.end > _LONG_AGO)
        stated = Stated(phrase.start, phrase.end, sentence, clause, phrase.role, lean, moment, recalled)
        if moment and phrase.role != "aside" and not phrase.points[0].offset:
            last = stated
        if phrase.role != "dateline":
            timeline.append(stated)
    return timeline


def _lean(text: str, phrase: Phrase, event: Span | None) -> Lean:
    """Reports look back and forecasts ahead. A closure may be announced before it starts, or reported after."""
    if phrase.role in ("as_of", "dateline"):
        return "past"
    if event and event.status == "possible":
        return "future"
    if _EXPECTING.search(text, max(0, phrase.start - 3), phrase.end + 1):
        return "future" if event is None else "either"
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
    return Moment(day, day + DAY - timedelta(seconds=1), "day")


def _as_of(moment: Moment, posted: datetime | None) -> Moment:
    """A count is not taken after it is posted, and one taken at 24时 belongs to the day that ends."""
    if posted and moment.end > posted:
        return replace(moment, start=min(moment.start, posted), end=posted)
    return moment
