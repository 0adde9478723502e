"""A cyclone at one time, as one agency gave it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, NamedTuple, TypeVar

from extraction.grounding.agencies import is_centre
from extraction.records import CycloneState, Period, Place
from kg.disasters.best_tracks import AGENCY, Fix
from kg.keys import content_id
from kg.nesting import above_township, contains
from kg.polls.votes import Ballot, Voter, tally, time_of

_Said = TypeVar("_Said", bound=Hashable)
Basis = Literal["reported", "forecast", "best_track"]


class Observation(Ballot, frozen=True, tag=2):
    said: CycloneState
    period: Period
    posted: date | None  # of a forecast


class Report(NamedTuple):
    """`said` is as much of the ballot as counts for a state."""

    ballot: Observation
    said: CycloneState
    voters: list[Voter]


@dataclass(frozen=True, eq=False, slots=True)
class State:
    basis: Basis
    period: Period
    agency: str | None
    grade: str | None
    point: tuple[float, float] | None
    readings: dict[str, float]
    action: str | None = None
    place: Place | None = None
    issued: datetime | None = None  # when a forecast first appeared
    reports: Sequence[Report] = field(default_factory=tuple)

    def key(self, disaster: str) -> str:
        return content_id(disaster, self.basis, self.period, self.action, self.place, self.agency, self.issued)


def fixed(fix: Fix) -> State:
    return State("best_track", Period(fix.time, fix.time), AGENCY, fix.grade, (fix.lon, fix.lat), fix.readings)


def by_agency(basis: Basis, period: Period, reports: Sequence[Report]) -> list[State]:
    """A state for each centre that makes its own analysis, and for each local office that differs from them all."""
    told: dict[str | None, list[Report]] = {}
    for report in reports:
        told.setdefault(report.said.agency, []).append(report)
    unattributed = told.pop(None, [])
    groups: list[tuple[list[Report], list[Report]]] = []  # an agency's own reports, and those that back them
    for agency, own in sorted(told.items(), key=lambda item: (not is_centre(item[0]), -weight(item[1]))):
        backers = None if is_centre(agency) else next((b for other, b in groups if _agree(own, _readings(other))), None)
        if backers is None:
            groups.append((own, []))
        else:
            backers += own
    differing: list[Report] = []
    standing = [(_readings(own), backers) for own, backers in groups]
    for report in unattributed:
        next((backers for theirs, backers in standing if _agree([report], theirs)), differing).append(report)
    return [_fused(basis, period, *group) for group in (*groups, (differing, [])) if group[0]]


def likeliest_place(places: Counter[Place]) -> Place | None:
    """The narrowest place that is in keeping with the most reports."""
    support = {place: sum(n for other, n in places.items() if contains(other, place)) for place in places}
    return max(support, key=support.__getitem__, default=None)


def _fused(basis: Basis, period: Period, own: list[Report], backers: list[Report]) -> State:
    """Where reports differ in a detail, the agency's own word stands, and then the commonest answer."""
    reports = own + backers
    places = _counts(reports, lambda said: [said.place and above_township(said.place)])  # a cyclone is wider than one
    return State(
        basis,
        period,
        agency=own[0].said.agency,
        grade=_commonest(own, backers, lambda said: said.grade),
        point=_commonest(own, backers, lambda said: said.point),
        readings=dict(sorted((_readings(backers) | _readings(own)).items())),
        action=own[0].said.action,
        place=likeliest_place(places),
        issued=time_of(min(report.voters[0] for report in reports)) if basis == "forecast" else None,
        reports=reports,
    )


def weight(reports: Iterable[Report]) -> int:
    return sum([len(report.voters) for report in reports])


def _counts(reports: Iterable[Report], answers: Callable[[CycloneState], Iterable[_Said | None]]) -> Counter[_Said]:
    votes = {report.ballot: report for report in reports}
    return tally({ballot: r.voters for ballot, r in votes.items()}, lambda ballot: answers(votes[ballot].said))


def _commonest(
    own: list[Report], backers: list[Report], answer: Callable[[CycloneState], _Said | None]
) -> _Said | None:
    counts = _counts(own, lambda said: [answer(said)]) or _counts(backers, lambda said: [answer(said)])
    return counts.most_common(1)[0][0] if counts else None


def _readings(reports: Sequence[Report]) -> dict[str, float]:
    counts = _counts(reports, lambda said: [(measure.property, measure.value) for measure in said.measures])
    return dict(reading for reading, _ in reversed(counts.most_common()))


def _agree(some: Sequence[Report], theirs: dict[str, float]) -> bool:
    return all(theirs.get(name, value) == value for name, value in _readings(some).items())
