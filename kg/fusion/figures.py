"""The history of an event's figures. Figures are never added up: each stands as it was reported."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from extraction.records import Measure
from kg.sources import Evidence


@dataclass(eq=False, slots=True)
class Figure:
    measure: Measure
    as_of: datetime | None  # the text's 截至, or else when the figure first appeared
    dated: bool  # whether a text gave that time
    evidence: list[Evidence]
    latest: bool = False


def figure_history(evidence: Iterable[Evidence]) -> list[Figure]:
    """Every distinct figure, oldest first within each property, with the one that stands marked `latest`."""
    reports: dict[str, dict[Measure, list[Evidence]]] = defaultdict(lambda: defaultdict(list))
    for item in evidence:
        for measure in item.mention.measures:
            reports[measure.property][measure].append(item)
    history = []
    for _, by_measure in sorted(reports.items()):
        figures = [figure for measure, items in by_measure.items() for figure in _figures(measure, items)]
        figures.sort(key=lambda figure: (figure.as_of or datetime.min, figure.measure.value))
        if latest := _latest(figures):
            latest.latest = True
        history += figures
    return history


def _figures(measure: Measure, evidence: list[Evidence]) -> list[Figure]:
    """One figure for each as-of time given. Reports that give none repeat the first."""
    by_time: dict[datetime | None, list[Evidence]] = defaultdict(list)
    for item in evidence:
        by_time[item.mention.as_of].append(item)
    bare = by_time.pop(None, [])
    figures = [Figure(measure, time, True, by_time[time]) for time in sorted(filter(None, by_time))]
    if figures:
        figures[0].evidence += bare
    return figures or [
        Figure(measure, min(filter(None, (item.source.time for item in bare)), default=None), False, bare)
    ]


def _latest(figures: list[Figure]) -> Figure | None:
    """Stale tolls are repeated for weeks, so only a stated as-of time lets a smaller figure replace a larger."""
    totals = [figure for figure in figures if not figure.measure.partial]
    # A figure whose sentence does not name the place may be that of some corner of it, or of somewhere else.
    sure = [figure for figure in totals if any(item.mention.place_stated for item in figure.evidence)]
    latest = None
    for figure in totals:
        if not latest or _replaces(figure, latest, figure in sure or latest not in sure):
            latest = figure
    return latest


def _replaces(new: Figure, old: Figure, as_sure: bool) -> bool:
    return as_sure and (new.dated or new.measure.value > old.measure.value)
