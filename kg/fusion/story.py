"""A disaster as a whole: how many texts tell of it, when it struck, and a cyclone's course."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime, time
from typing import Literal

from msgspec import Struct

from extraction.records import Period
from kg.case import Case
from kg.disasters.disaster import Disaster
from kg.fusion.course import course, forecasts, observation
from kg.fusion.states import Observation, Report, State
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Voter, Votes, distinct
from kg.timing import Days, busiest_run, covering
from ontology.schema import CYCLONE, LANDFALL, Schema

Phase = Literal["before", "during", "after"]

# A cyclone is born up to this many days before its height, and lingers up to this many after.
_LIFE_BEFORE, _LIFE_AFTER = 14, 3


class Story(Struct, frozen=True):
    disaster: Disaster
    strike: Period | None  # the days when its hazards struck
    stated: Period | None  # those days, with a cyclone's life
    documents: int
    sources: int

    @property
    def period(self) -> Period | None:
        height = None if self.disaster.vague else self.disaster.days
        return self.stated or (_whole_days(height, "posted") if height else None)

    def phase(self, period: Period | None) -> Phase | None:
        if not (period and self.strike):
            return None
        if period.end < self.strike.start:
            return "before"
        return "after" if period.start > self.strike.end else "during"


class Presence(Ballot, frozen=True, tag=0):
    documents: int


class Struck(Ballot, frozen=True, tag=1):
    period: Period


_Testimony = Presence | Struck | Observation


class Telling(Poll[int | None, str, _Testimony, str]):
    """Each story that has changed is `published` with its states, as None if it is gone."""

    def __init__(
        self,
        disasters: Mapping[str, Disaster],
        schema: Schema,
        publish: Callable[[str, Story | None, list[State]], None],
    ) -> None:
        self._disasters, self._publish = disasters, publish
        self._hazards = {name for name, kind in schema.classes.items() if kind.element == "hazard"} - {CYCLONE}

    def ballots(self, case: Case) -> Iterator[tuple[int | None, str, _Testimony]]:
        for disaster in case.disasters:
            yield None, disaster, Presence(1 + len(case.source.copies))
        for told in case.told:
            if told.period and told.dated and told.happened and told.event and told.event.kind in self._hazards:
                yield None, told.disaster, Struck(told.period)
        for disaster, said in case.course:
            if observed := observation(said, case.source):
                yield said.span, disaster, observed

    def decide(self, group: str, votes: Votes[_Testimony]) -> dict[_Testimony, str]:
        if not (disaster := self._disasters.get(group)):
            self._publish(group, None, [])
            return {}
        reports = [Report(b, b.said, voters) for b, voters in votes.items() if isinstance(b, Observation)]
        states, height = course(disaster, reports), disaster.days
        strike = _strike(votes, states)
        life = [
            s.period
            for s in states
            if s.basis == "best_track"
            or (height and height.holds(s.period.start.date(), before=_LIFE_BEFORE, after=_LIFE_AFTER))
        ]
        present = {ballot.documents: voters for ballot, voters in votes.items() if isinstance(ballot, Presence)}
        documents = sum(count * len(voters) for count, voters in present.items())
        stated = covering([*life, strike] if strike else life)
        states += forecasts(reports)
        self._publish(group, Story(disaster, strike, stated, documents, distinct(present.values())), states)
        return {report.ballot: key for state in states for key in [state.key(group)] for report in state.reports}

    def inform(self, case: Case, answers: list[tuple[int | None, str | None]]) -> None:
        case.states = tuple([(span, key) for span, key in answers if span is not None and key])


def _strike(votes: Votes[_Testimony], states: list[State]) -> Period | None:
    witnesses: dict[Period, list[list[Voter]]] = defaultdict(list)
    for ballot, voters in votes.items():
        if isinstance(ballot, Struck):
            witnesses[ballot.period].append(voters)
    for state in states:
        if state.action == LANDFALL:
            witnesses[state.period] += [report.voters for report in state.reports]
    days: Counter[date] = Counter()
    for period, own in witnesses.items():
        sources = distinct(own)
        days[period.start.date()] += sources
        days[period.end.date()] += sources
    run = busiest_run(days)
    return _whole_days(run, "stated") if run else None


def _whole_days(days: Days, basis: Literal["stated", "posted"]) -> Period:
    return Period(datetime.combine(days.first, time.min), datetime.combine(days.last, time(23, 59, 59)), basis)
