"""The history of an event's figures. Figures are never added up: each stands as it was reported."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from math import inf

from extraction.records import Measure, Mention
from kg.nesting import contains
from kg.polls.votes import Ballot, Voter, Votes
from kg.sources import Source
from ontology.schema import EventClass

_NEARLY = 0.9
# Totals are revised down by a little. A far smaller one is some single incident, unless more texts give it.
_LEAST_REVISED = 0.5


class Count(Ballot, frozen=True):
    """The figures of one mention."""

    known_by: datetime | None  # the text's 截至, or else its time
    span: int
    measures: tuple[Measure, ...]
    dated: bool  # whether the text gave that time
    relative: bool
    surely_placed: bool


@dataclass(eq=False, slots=True)
class Figure:
    measure: Measure
    as_of: datetime | None
    dated: bool
    counts: list[Count]
    voters: list[Voter]
    latest: bool = False


def count_of(mention: Mention, source: Source) -> Count:
    # In a text that ranges over many places, a figure whose sentence names none may be any of theirs.
    place, home = mention.place, source.reading.home
    sure = not place or mention.place_stated or bool(home and contains(home, place))
    dated = bool(mention.as_of)
    return Count(mention.as_of or source.time, mention.span, mention.measures, dated, mention.relative_time, sure)


def figure_history(counts: Votes[Count], kind: EventClass) -> list[Figure]:
    """Every distinct figure, oldest first, with the one that stands for each property marked `latest`."""
    totals = {measured.name for measured in kind.properties if measured.cumulative}
    figures: dict[tuple[str, float, bool], list[Figure]] = defaultdict(list)
    for count in sorted(counts, key=lambda count: count.known_by or datetime.max):
        for measure in count.measures:
            alike = figures[measure.property, measure.value, measure.partial]
            if not (alike and _repeats(count, alike[-1], is_total=measure.property in totals)):
                alike.append(Figure(measure, count.known_by, count.dated, [], []))
            alike[-1].counts.append(count)
            alike[-1].voters += counts[count]
    history = [figure for alike in figures.values() for figure in alike]
    # Totals go first: a report that raises one is fresh, so its other figures (the missing) count even if smaller.
    history.sort(key=lambda f: (f.measure.property not in totals, f.as_of or datetime.max, f.measure.value))
    latest: dict[str, Figure] = {}
    fresh: set[tuple[Voter, str]] = set()
    for figure in history:
        name, origin = figure.measure.property, (figure.voters[0], figure.measure.unit)
        if figure.measure.partial or not any(count.surely_placed for count in figure.counts):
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


def _repeats(count: Count, figure: Figure, *, is_total: bool) -> bool:
    """A figure said again is a repeat unless it has a new as-of time. For a total, 截至今晚 is not enough."""
    return not count.dated or count.known_by == figure.as_of or (is_total and count.relative)


def _replaces_total(new: Figure, old: Figure) -> bool:
    """Stale tolls are repeated for weeks, so a smaller total needs an as-of time, or to sharpen a round one."""
    share = new.measure.value / old.measure.value if old.measure.value else inf
    sharpens = old.measure.bound in ("about", "under") and new.measure.bound == "exact" and share > _NEARLY
    revises = new.dated and (share >= _LEAST_REVISED or len(new.voters) > len(old.voters))
    return share > 1 or sharpens or revises
