"""Group mentions into events: one for each class, place and episode of a disaster."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from extraction.records import Mention, Period
from kg.case import Case, Told
from kg.fusion.event import EventKey, event_key
from kg.nesting import is_wide
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes
from kg.sources import Source
from ontology.schema import CYCLONE, Schema

_EPISODE_GAP = timedelta(hours=24)


class Timing(Ballot, frozen=True):
    """When it happened, or else the day by which it was known."""

    period: Period | None
    day: date | None
    total: bool  # it gives a running total


class Episode(Ballot, frozen=True):
    """An undated mention that was known by `since` is of the episode that began on `day`."""

    day: date
    since: datetime | None = None


class Grouping(Poll[Told, EventKey, Timing, tuple[Episode, ...]]):
    """Stated times make episodes. The rest join the latest earlier one, and never extend or bridge any."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema

    def ballots(self, case: Case) -> Iterator[tuple[Told, EventKey, Timing]]:
        for told in case.told:
            if told.happened and not (mention := told.mention).topic and mention.kind != CYCLONE:
                total = bool(mention.measures) and self._gives_a_total(mention)
                if told.dated:
                    timing = Timing(told.period, None, total)
                else:
                    timing = Timing(None, _known_by(mention, case.source).date(), total)
                yield told, _key(told), timing

    def decide(self, group: EventKey, votes: Votes[Timing]) -> dict[Timing, tuple[Episode, ...]]:
        if not (periods := sorted([(t.period.start, t.period.end) for t in votes if t.period])):
            return {}
        if any(timing.total for timing in votes):
            return dict.fromkeys(votes, (Episode(periods[0][0].date()),))
        starts, last = [periods[0][0]], periods[0][1]
        for start, end in periods:
            if start - last > _EPISODE_GAP:
                starts.append(start)
            last = max(last, end)

        def episodes(timing: Timing) -> tuple[Episode, ...]:
            time_ = timing.period.start if timing.period else datetime.combine(timing.day or date.max, time.min)
            begun = bisect_right(starts, time_)
            current = [Episode(start.date()) for start in starts[max(begun - 1, 0) : begun]]
            return *current, *(Episode(s.date(), s) for s in starts[begun : begun + 1] if s.date() == timing.day)

        return {timing: episodes(timing) for timing in votes}

    def inform(self, case: Case, answers: list[tuple[Told, tuple[Episode, ...] | None]]) -> None:
        for told, episodes in answers:
            day = None
            for episode in episodes or ():
                if not episode.since or episode.since <= _known_by(told.mention, case.source):
                    day = episode.day
            told.event = _key(told, day)
        for told in case.told:
            mention = told.mention
            if mention.kind == CYCLONE:
                told.event = None if mention.status == "negated" else event_key(told.disaster, CYCLONE)
            elif not told.happened:
                day = told.period.start.date() if told.period else None
                place = mention.place and mention.place.code
                told.event = event_key(told.disaster, mention.kind, place, day=day, status=mention.status)

    def _gives_a_total(self, mention: Mention) -> bool:
        """A place's losses are one growing total, whatever days their reports carry, as is a province's response."""
        kind = self._schema.classes[mention.kind]
        totals = {measured.name for measured in kind.properties if measured.cumulative}
        whole = kind.element == "impact" or mention.as_of or (mention.place and is_wide(mention.place))
        return bool(whole) and any(measure.property in totals for measure in mention.measures)


def _key(told: Told, day: date | None = None) -> EventKey:
    mention = told.mention
    return event_key(told.disaster, mention.kind, mention.place and mention.place.code, told.alert, day)


def _known_by(mention: Mention, source: Source) -> datetime:
    return mention.as_of or source.time or datetime.max
