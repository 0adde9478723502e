"""A cyclone at one time, as one agency gave it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, TypeVar

from extraction.grounding.agencies import is_centre
from extraction.records import CycloneState, Period, Place
from kg.disasters.best_tracks import AGENCY, Fix
from kg.nesting import above_township, contains
from kg.sources import Source

_Said = TypeVar("_Said", bound=Hashable)
Basis = Literal["reported", "forecast", "best_track"]


class Report(NamedTuple):
    source: Source
    said: CycloneState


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

    @property
    def position(self) -> dict[str, float | str | None]:
        """Its coordinates, or else the centre of its place, and which of them that is."""
        if self.point:
            return {"lon": self.point[0], "lat": self.point[1], "precision": "coordinates"}
        return {"lon": self.place.lon, "lat": self.place.lat, "precision": self.place.precision} if self.place else {}


def fixed(fix: Fix) -> State:
    return State("best_track", Period(fix.time, fix.time), AGENCY, fix.grade, (fix.lon, fix.lat), fix.readings)


def by_agency(basis: Basis, period: Period, reports: Sequence[Report]) -> list[State]:
    """A state for each centre that makes its own analysis, and for each local office that differs from them all."""
    told: dict[str | None, list[Report]] = {}
    for report in reports:
        told.setdefault(report.said.agency, []).append(report)
    unattributed = told.pop(None, [])
    groups: list[tuple[list[Report], list[Report]]] = []  # an agency's own reports, and those that back them
    for agency, own in sorted(told.items(), key=lambda item: (not is_centre(item[0]), -len(item[1]))):
        backers = None if is_centre(agency) else next((b for other, b in groups if _agree(own, other)), None)
        if backers is None:
            groups.append((own, []))
        else:
            backers += own
    differing: list[Report] = []
    for report in unattributed:
        next((backers for own, backers in groups if _agree([report], own)), differing).append(report)
    return [_fused(basis, period, *group) for group in (*groups, (differing, [])) if group[0]]


def likeliest_place(places: Counter[Place]) -> Place | None:
    """The narrowest place that is in keeping with the most reports."""
    support = {place: sum(n for other, n in places.items() if contains(other, place)) for place in places}
    return max(support, key=support.__getitem__, default=None)


def _fused(basis: Basis, period: Period, own: list[Report], backers: list[Report]) -> State:
    """Where reports differ in a detail, the agency's own word stands, and then the commonest answer."""
    reports = own + backers
    places = Counter(above_township(said.place) for _, said in reports if said.place)  # a cyclone is wider than one
    times = filter(None, (source.time for source, _ in reports))
    return State(
        basis,
        period,
        agency=own[0].said.agency,
        grade=commonest(said.grade for _, said in own) or commonest(said.grade for _, said in backers),
        point=commonest(said.point for _, said in own) or commonest(said.point for _, said in backers),
        readings=dict(sorted((_readings(backers) | _readings(own)).items())),
        action=own[0].said.action,
        place=likeliest_place(places),
        issued=min(times, default=None) if basis == "forecast" else None,
        reports=reports,
    )


def commonest(answers: Iterable[_Said | None]) -> _Said | None:
    counts = Counter(answer for answer in answers if answer is not None)
    return counts.most_common(1)[0][0] if counts else None


def _readings(reports: Sequence[Report]) -> dict[str, float]:
    counts = Counter((measure.property, measure.value) for _, said in reports for measure in said.measures)
    return dict(reading for reading, _ in reversed(counts.most_common()))


def _agree(some: Sequence[Report], others: Sequence[Report]) -> bool:
    theirs = _readings(others)
    return all(theirs.get(name, value) == value for name, value in _readings(some).items())
