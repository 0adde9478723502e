"""How long effects came after their causes."""

from collections import defaultdict
from datetime import datetime, time
from statistics import median
from typing import NamedTuple

from kg.views.chain import Chain
from ontology.schema import CYCLONE, LANDFALL


class Lag(NamedTuple):
    hours: float
    links: int


def class_lags(chain: Chain) -> dict[tuple[str, str], Lag]:
    """The median from start to start, where both are stated. A cyclone counts from its best attested landfall."""
    landfall = max((step for step in chain.course if step.action == LANDFALL), key=lambda s: s.sources, default=None)
    types = {event.id: event.type for event in chain.events}
    starts = {e.id: (landfall and landfall.time) if e.type == CYCLONE else e.start_time for e in chain.events}
    hours = defaultdict(list)
    for link in chain.links:
        if (first := starts[link.cause]) and (second := starts[link.effect]):
            hours[types[link.cause], types[link.effect]].append(_hours(first, second))
    return {pair: Lag(median(each), len(each)) for pair, each in hours.items()}


def _hours(first: datetime, second: datetime) -> float:
    """In whole days where either is known only by its day."""
    if time.min in (first.time(), second.time()):
        return 24 * (second.date() - first.date()).days
    return (second - first).total_seconds() / 3600
