"""The history of an event's figures. Figures are never added up: each stands as it was reported."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from math import inf

from msgspec.structs import replace

from extraction.records import Measure, Place
from kg.nesting import contains
from kg.sources import Evidence, Source
from ontology.schema import EventClass

_NEARLY = 0.9
# Totals are revised down by a little. A far smaller one is some single incident, unless more texts give it.
_LEAST_REVISED = 0.5


@dataclass(eq=False, slots=True)
class Figure:
    measure: Measure
    as_of: datetime | None  # the text's 截至, or else when the figure first appeared
    dated: bool  # whether a text gave that time
    evidence: list[Evidence]
    latest: bool = False


def figure_history(evidence: Iterable[Evidence], kind: EventClass) -> list[Figure]:
    """Every distinct figure, oldest first, with the one that stands for each property marked `latest`."""
    if not (counted := [item for item in evidence if item.mention.measures]):
        return []
    totals = {measured.name for measured in kind.properties if measured.cumulative}
    reports: dict[tuple[str, float, bool], list[tuple[Measure, Evidence]]] = defaultdict(list)
    for item in sorted(counted, key=lambda item: _known_by(item) or datetime.max):
        for measure in item.mention.measures:
            reports[measure.property, measure.value, measure.partial].append((measure, item))
    history = [figure for (name, *_), alike in reports.items() for figure in _figures(alike, name in totals)]
    # Totals go first: a report that raises one is fresh, so its other figures (the missing) count even if smaller.
    history.sort(key=lambda f: (f.measure.property not in totals, f.as_of or datetime.max, f.measure.value))
    latest: dict[str, Figure] = {}
    fresh: set[tuple[Source, str]] = set()
    for figure in history:
        name, origin = figure.measure.property, (figure.evidence[0].source, figure.measure.unit)
        if figure.measure.partial or not any(map(_surely_placed, figure.evidence)):
            continue
        if name not in latest:
            latest[name] = figure
        elif name in totals and _replaces_total(figure, latest[name]):
            latest[name] = figure
            fresh.add(origin)
        elif name not in totals and (
            figure.dated or origin in fresh or figure.measure.value > latest[name].measure.value
        ):
            latest[name] = figure
    for figure in latest.values():
        figure.latest = True
    return history


def _figures(reports: list[tuple[Measure, Evidence]], is_total: bool) -> list[Figure]:
    """A figure said again is a repeat unless it has a new as-of time. For a total, 截至今晚 is not enough."""
    figures: list[Figure] = []
    for measure, item in reports:
        as_of = item.mention.as_of
        if figures and (as_of in (None, figures[-1].as_of) or (is_total and item.mention.relative_time)):
            figures[-1].evidence.append(item)
        else:
            figures.append(Figure(measure, _known_by(item), bool(as_of), [item]))
    return figures


def _known_by(item: Evidence) -> datetime | None:
    return item.mention.as_of or item.source.time


def _replaces_total(new: Figure, old: Figure) -> bool:
    """Stale tolls are repeated for weeks, so a smaller total needs an as-of time, or to sharpen a round one."""
    share = new.measure.value / old.measure.value if old.measure.value else inf
    sharpens = old.measure.bound in ("about", "under") and new.measure.bound == "exact" and share > _NEARLY
    revises = new.dated and (share >= _LEAST_REVISED or len(new.evidence) > len(old.evidence))
    return share > 1 or sharpens or revises


def _surely_placed(item: Evidence) -> bool:
    """In a text that ranges over many places, a figure whose sentence names none may be any of theirs."""
    place, home = item.mention.place, item.source.reading.home
    return not place or item.mention.place_stated or bool(home and contains(home, place))


def with_echoes_returned(evidence: list[Evidence]) -> list[Evidence]:
    """A post from one city that quotes the province's toll, without saying whose it is, goes to the province."""
    owners: dict[tuple[str, str, float], dict[Place, None]] = defaultdict(dict)
    for _, mention in evidence:
        if mention.place and mention.place_stated:
            for measure in mention.measures:
                owners[mention.kind, measure.property, measure.value][mention.place] = None

    def returned(item: Evidence) -> Evidence:
        source, mention = item
        if mention.place_stated or mention.corrected or not (mention.measures and mention.place):
            return item
        claims = owners.get((mention.kind, mention.measures[0].property, mention.measures[0].value), {})
        wider = [place for place in claims if contains(place, mention.place)]
        return Evidence(source, replace(mention, place=wider[0])) if wider and mention.place not in wider else item

    return [returned(item) for item in evidence]
