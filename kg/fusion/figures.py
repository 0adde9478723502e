"""The history of an event's figures. Figures are never added up: each stands as it was reported."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from extraction.records import Measure, Place
from kg.nesting import contains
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
    """A figure said again is a repeat, even with 截至今晚, unless the text gives it a new date in full."""
    figures: list[Figure] = []
    for item in sorted(evidence, key=lambda item: _known_by(item) or datetime.max):
        as_of = item.mention.as_of
        if figures and (not as_of or item.mention.relative_time or as_of == figures[-1].as_of):
            figures[-1].evidence.append(item)
        else:
            figures.append(Figure(measure, _known_by(item), bool(as_of), [item]))
    return figures


def _known_by(item: Evidence) -> datetime | None:
    return item.mention.as_of or item.source.time


def _latest(figures: list[Figure]) -> Figure | None:
    """Stale tolls are repeated for weeks, so only a stated as-of time lets a smaller figure replace a larger."""
    latest = None
    for figure in figures:
        counts = not figure.measure.partial and any(map(_surely_placed, figure.evidence))
        if counts and (not latest or figure.dated or figure.measure.value > latest.measure.value):
            latest = figure
    return latest


def _surely_placed(item: Evidence) -> bool:
    """In a text that ranges over many places, a figure whose sentence names none may be any of theirs."""
    place, home = item.mention.place, item.source.reading.home
    return not place or item.mention.place_stated or bool(home and contains(home, place))


def with_echoes_returned(evidence: list[Evidence]) -> list[Evidence]:
    """A post from one city that quotes the province's toll, without saying whose it is, goes to the province."""
    owners: dict[tuple[str, Measure], list[Place]] = defaultdict(list)
    for _, mention in evidence:
        if mention.place and mention.place_stated:
            for measure in mention.measures:
                owners[mention.kind, measure].append(mention.place)

    def returned(item: Evidence) -> Evidence:
        source, mention = item
        if mention.place_stated or not (mention.measures and mention.place):
            return item
        claims = owners.get((mention.kind, mention.measures[0]), [])
        wider = [place for place in claims if contains(place, mention.place)]
        return Evidence(source, replace(mention, place=wider[0])) if wider and mention.place not in wider else item

    return [returned(item) for item in evidence]
