"""Fuse what the texts say of a cyclone's states into its course."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import TypeVar

from extraction.records import CycloneState, Period, Place
from kg.disasters.disaster import Disaster
from kg.nesting import above_township, contains, regions
from kg.sources import Source
from kg.timing import happened, stated_period
from ontology.schema import LANDFALL

_Said = TypeVar("_Said", bound=Hashable)
_LONGEST_STATE = timedelta(days=1)
_STRAY_SHARE, _STRAY_DAYS = 0.15, 4


@dataclass(eq=False, slots=True)
class State:
    """One step of the course. Where its reports differ in a detail, the commonest answer stands."""

    period: Period
    action: str | None
    reports: list[tuple[Source, CycloneState]] = field(default_factory=list)
    _places: Counter[Place] = field(default_factory=Counter)

    def add(self, source: Source, report: CycloneState) -> None:
        self.reports.append((source, report))
        if report.place:
            self._places[above_township(report.place)] += 1  # a cyclone is wider than any township

    @property
    def place(self) -> Place | None:
        """The narrowest place that is in keeping with the most reports."""
        places = self._places
        support = {place: sum(n for other, n in places.items() if contains(other, place)) for place in places}
        return max(support, key=support.__getitem__, default=None)


def course(disaster: Disaster) -> list[State]:
    """The states in order. A vaguer report (16日登陆) backs the sharper one that it covers (16日17时登陆)."""
    reports = [(part.source, state) for part in disaster.parts for state in part.states if happened(state)]
    counts = Counter((stated_period(state), state.action) for _, state in reports)
    dated = [
        (p, *report) for report in reports if (p := stated_period(report[1])) and p.end - p.start <= _LONGEST_STATE
    ]
    dated.sort(key=lambda row: (row[0].end - row[0].start, -counts[row[0], row[2].action]))
    by_action: dict[str | None, list[State]] = {}
    for period, source, report in dated:
        alike = by_action.setdefault(report.action, [])
        covered = (
            s for s in alike if period.start <= s.period.start and s.period.end <= period.end and _agrees(s, report)
        )
        state = max(covered, key=lambda state: len(state.reports), default=None)
        if not state:
            alike.append(state := State(period, report.action))
        state.add(source, report)
    landfalls = by_action.get(LANDFALL, [])
    by_action[LANDFALL] = [state for state in landfalls if not any(_is_stray(state, other) for other in landfalls)]
    return sorted((state for alike in by_action.values() for state in alike), key=_order)


def commonest(answers: Iterable[_Said | None]) -> _Said | None:
    counts = Counter(answer for answer in answers if answer is not None)
    return counts.most_common(1)[0][0] if counts else None


def _agrees(state: State, report: CycloneState) -> bool:
    """One cyclone is in one place at one instant, but can land twice in a day."""
    if report.time and report.time.start == report.time.end:
        return True
    place = state.place
    return not (place and report.place) or contains(place, report.place) or contains(report.place, place)


def _is_stray(landfall: State, other: State) -> bool:
    """Around a landfall, posts say that the storm has landed wherever and whenever they feel it."""
    if len(landfall.reports) >= _STRAY_SHARE * len(other.reports):
        return False
    days = abs((landfall.period.start.date() - other.period.start.date()).days)
    return not days or (days <= _STRAY_DAYS and regions(landfall.place) in ((), regions(other.place)))


def _order(state: State) -> tuple[datetime, datetime, str]:
    return state.period.start, state.period.end, state.action or ""
