"""Fuse what the texts say of a cyclone's states into its course, with the forecasts apart."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from msgspec.structs import replace

from extraction.records import CycloneState, Period, Place
from kg.disasters.disaster import Disaster
from kg.fusion.states import Observation, Report, State, by_agency, fixed, likeliest_place
from kg.nesting import above_township, contains, regions
from kg.polls.votes import tally
from kg.sources import Source
from kg.timing import happened, stated_period
from ontology.schema import LANDFALL

_LONGEST_STATE, _LONGEST_FORECAST = timedelta(days=1), timedelta(days=2)
_GENESIS = "genesis"
# Posts use these of any storm that they feel, so with no position or reading they say nothing of its course.
_VAGUE_ACTIONS = {"approach", "departure", "moving", "passing", "striking", "turning", None}
_STRAY_SHARE, _STRAY_DAYS = 0.15, 4


@dataclass(eq=False, slots=True)
class _Step:
    """The reports of one action at one time, whichever agency they come from."""

    period: Period
    reports: list[Report] = field(default_factory=list)
    places: Counter[Place] = field(default_factory=Counter)
    weight: int = 0

    def add(self, report: Report) -> None:
        self.reports.append(report)
        self.weight += len(report.voters)
        if report.said.place:
            self.places[above_township(report.said.place)] += len(report.voters)


def observation(said: CycloneState, source: Source) -> Observation | None:
    """If it says something of a course, at a time narrow enough."""
    telling = said.action not in _VAGUE_ACTIONS or said.place or said.point or said.measures
    if not (telling and (period := stated_period(said))):
        return None
    bare, length = replace(said, span=0, storm=None, time=None, relative_time=False), period.end - period.start
    if happened(said):
        return Observation(bare, period, None) if length <= _LONGEST_STATE else None
    ahead = said.status == "possible" and length <= _LONGEST_FORECAST and (source.time or period.end) <= period.end
    return Observation(bare, period, source.time.date() if source.time else None) if ahead else None


def course(disaster: Disaster, reports: list[Report]) -> list[State]:
    """The states in order. A vaguer report (16日登陆) backs the sharper one that it covers (16日17时登陆)."""
    dated = [(report.ballot.period, report) for report in reports if happened(report.said)]
    counts = tally({report.ballot: report.voters for _, report in dated}, lambda b: [(b.period, b.said.action)])
    dated.sort(key=lambda row: (row[0].end - row[0].start, -counts[row[0], row[1].said.action]))
    by_action: dict[str | None, list[_Step]] = defaultdict(list)
    for period, report in dated:
        alike = by_action[report.said.action]
        covered = (step for step in alike if _covers(period, report.said, step))
        step = max(covered, key=lambda step: step.weight, default=None)
        if not step:
            alike.append(step := _Step(period))
        elif period != step.period and report.said.action != LANDFALL:
            # It weakens and moves all afternoon, so the afternoon's readings need not be those of two o'clock.
            report = report._replace(said=replace(report.said, grade=None, place=None, point=None, measures=()))
        step.add(report)
    landfalls = by_action[LANDFALL]
    by_action[LANDFALL] = [step for step in landfalls if not any(_is_stray(step, other) for other in landfalls)]
    first_landfall = min((step.period.end for step in landfalls), default=datetime.max)
    by_action[_GENESIS] = [step for step in by_action[_GENESIS] if step.period.end < first_landfall]
    steps = (step for alike in by_action.values() for step in alike)
    reported = [state for step in steps for state in by_agency("reported", step.period, step.reports)]
    return sorted([*reported, *map(fixed, disaster.fixes)], key=_order)


def forecasts(reports: list[Report]) -> list[State]:
    """What was expected of it, for each time, action and place, and each day on which that was said."""
    groups: dict[tuple[Period, object], list[Report]] = defaultdict(list)
    for report in reports:
        if not happened(said := report.said):
            place = said.place and above_township(said.place)
            groups[report.ballot.period, (said.action, place, report.ballot.posted)].append(report)
    return sorted(
        (s for (period, _), alike in groups.items() for s in by_agency("forecast", period, alike)), key=_order
    )


def _covers(period: Period, said: CycloneState, step: _Step) -> bool:
    """One cyclone is in one place at one instant, but can land twice in a day."""
    if not (period.start <= step.period.start and step.period.end <= period.end):
        return False
    if period.start == period.end or not (said.place and (place := likeliest_place(step.places))):
        return True
    return contains(place, said.place) or contains(said.place, place)


def _is_stray(landfall: _Step, other: _Step) -> bool:
    """Around a landfall, posts say that the storm has landed wherever and whenever they feel it."""
    if landfall.weight >= _STRAY_SHARE * other.weight:
        return False
    days = abs((landfall.period.start.date() - other.period.start.date()).days)
    same_region = regions(likeliest_place(landfall.places)) in ((), regions(likeliest_place(other.places)))
    return not days or (days <= _STRAY_DAYS and same_region)


def _order(state: State) -> tuple[datetime, datetime, str]:
    return state.period.start, state.period.end, state.action or ""
