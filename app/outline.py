"""What to show of a chain that is too large to show whole. The terminal, the charts and the report share it."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from itertools import accumulate
from typing import NamedTuple, TypeVar

from kg.views.chain import Chain, ChainEvent, CourseStep, Figure
from kg.views.places import outwards
from ontology.schema import CYCLONE, LANDFALL, Schema

T = TypeVar("T", float, date)

LANES = ("typhoon", "hazard", "impact", "response")

_MILESTONES = ("genesis", LANDFALL, "end_of_numbering")
# The units of an official report of losses, in its order.
_LOSS_UNITS = ("人", "元", "间", "公顷")
_WIDEST_FIRST = ("country", "provinces", "province", "scope", "city", "county", "township")
_MOST_PLACES, _LEAST_SHARE = 6, 0.03


class Branch(NamedTuple):
    cause: str
    effect: str
    stated: bool


class Loss(NamedTuple):
    event: ChainEvent
    figure: Figure


def milestones(chain: Chain) -> list[CourseStep]:
    """The best attested genesis, landfall and end, and any landfall at another time and place."""
    shown: list[CourseStep] = []
    for step in sorted(chain.course, key=lambda step: -step.sources):
        alike = [other for other in shown if other.action == step.action]
        lands_again = step.action == LANDFALL and all(_is_another(step, other) for other in alike)
        if lands_again or (step.action in _MILESTONES and not alike):
            shown.append(step)
    return sorted(shown, key=lambda step: step.time)


def _is_another(step: CourseStep, other: CourseStep) -> bool:
    return (step.end_time < other.time or step.time > other.end_time) and step.place not in (None, other.place)


def main_losses(chain: Chain, schema: Schema, most: int = _MOST_PLACES) -> dict[str, list[Loss]]:
    """The standing totals of the best reported places, the widest first and those abroad last. Nothing is added up."""
    by_place: dict[str, list[Loss]] = defaultdict(list)
    for event in chain.events:
        kind = schema.classes[event.type]
        if kind.element == "impact" and event.place and event.place_level in _WIDEST_FIRST:
            units = {p.unit for p in kind.properties if p.cumulative and p.unit in _LOSS_UNITS}
            for figure in (figure for figure in event.figures if figure.unit in units):
                by_place[event.place].append(Loss(event, figure))
    for losses in by_place.values():
        # Within a unit the smaller counts are the graver: the dead come before the affected.
        losses.sort(key=lambda loss: (_LOSS_UNITS.index(loss.figure.unit), max(f.value for f in loss.event.figures)))

    def rank(place: str) -> tuple[bool, int]:
        event = by_place[place][0].event
        provinces = event.place_level == "scope" and not chain.places[event.place_id or ""].within
        return event.abroad, _WIDEST_FIRST.index("provinces" if provinces else event.place_level or "")

    def weight(place: str) -> int:
        wide = rank(place)[1] <= _WIDEST_FIRST.index("scope")
        return sum(loss.figure.sources for loss in by_place[place]) * (3 if wide else 1)

    best = sorted(by_place, key=weight, reverse=True)[:most]
    return {place: by_place[place] for place in sorted(best, key=rank)}


def events_by_class(chain: Chain) -> dict[str, list[ChainEvent]]:
    classes: dict[str, list[ChainEvent]] = defaultdict(list)
    for event in chain.events:
        classes[event.type].append(event)
    return classes


def lane(name: str, schema: Schema) -> str:
    return "typhoon" if name == CYCLONE else schema.classes[name].element


def lanes(chain: Chain, schema: Schema) -> dict[str, str]:
    return {event.id: lane(event.type, schema) for event in chain.events}


def in_lanes(classes: Mapping[str, list[ChainEvent]], schema: Schema) -> list[str]:
    """Lane by lane: responses by phase, and the rest by their reports."""

    def rank(name: str) -> tuple[int, int, int]:
        phase = ("before", "during", "after", None).index(schema.classes[name].phase)
        return LANES.index(lane(name, schema)), phase, -sum(event.sources for event in classes[name])

    return sorted(classes, key=rank)


def bulk(weighted: list[tuple[T, int]], stray: float = 0.04) -> tuple[T, T]:
    """The range of some values, without a share of the weight at either end."""
    values, weights = zip(*sorted(weighted), strict=True)
    totals = list(accumulate(weights))
    low, high = (values[bisect_left(totals, totals[-1] * share)] for share in (stray, 1 - stray))
    return low, high


def busy_days(chain: Chain) -> tuple[date, date] | None:
    """The days on which most events began, and a day on either side. A cyclone begins long before it matters."""
    dated = [(e.start_time.date(), 0 if e.type == CYCLONE else e.sources) for e in chain.events if e.start_time]
    if not dated:
        return None
    first, last = bulk(dated)
    return first - timedelta(1), last + timedelta(1)


def regions(chain: Chain) -> list[str]:
    """The main provinces and countries of its events, the most reported first."""
    reports: Counter[str] = Counter()
    for event in chain.events:
        if (around := outwards(chain.places, event.place_id)) and around[-1].level in ("province", "country"):
            reports[around[-1].name] += event.sources
    return [name for name, count in reports.most_common() if count >= reports.total() * _LEAST_SHARE]


def class_causes(chain: Chain, schema: Schema) -> dict[str, Branch]:
    """Each class's main cause. The direct step wins: a storm that is said to cause everything makes a flat tree."""
    links = sorted(
        chain.class_links, key=lambda k: (not _is_direct(k.cause, k.effect, schema), -k.sources - k.inferred)
    )
    return _first_causes(Branch(link.cause, link.effect, link.stated > 0) for link in links)


def event_causes(chain: Chain, schema: Schema) -> dict[str, Branch]:
    types = {event.id: event.type for event in chain.events}
    links = sorted(chain.links, key=lambda link: not _is_direct(types[link.cause], types[link.effect], schema))
    return _first_causes(Branch(link.cause, link.effect, link.basis == "stated") for link in links)


def path_to_root(node: str, causes: dict[str, Branch]) -> list[str]:
    path = [node]
    while path[-1] in causes:
        path.append(causes[path[-1]].cause)
    return path


def _is_direct(cause: str, effect: str, schema: Schema) -> bool:
    return effect in schema.classes[cause].typically_causes


def _first_causes(branches: Iterable[Branch]) -> dict[str, Branch]:
    """Each effect's first branch that closes no loop. Classes can induce each other, though events cannot."""
    chosen: dict[str, Branch] = {}
    for branch in branches:
        if branch.effect not in chosen and branch.effect not in path_to_root(branch.cause, chosen):
            chosen[branch.effect] = branch
    return chosen
