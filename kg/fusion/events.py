"""Fuse mentions into events: one for each class, place and episode of a disaster."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from extraction.records import Period, Place
from kg.confidence import confidence
from kg.disasters.disaster import Disaster
from kg.fusion.alerts import Alert, ended_by, with_alerts
from kg.fusion.figures import Figure, figure_history, with_echoes_returned
from kg.fusion.naming import event_name
from kg.keys import content_id
from kg.nesting import is_wide
from kg.sources import Evidence
from kg.timing import happened, occurrence, stated_period
from ontology.schema import CYCLONE, EventClass, Schema

_EPISODE_GAP = timedelta(hours=24)


@dataclass(eq=False, slots=True)
class Event:
    id: str
    disaster: Disaster
    kind: EventClass
    name: str
    place: Place | None
    period: Period | None  # from stated times alone
    evidence: list[Evidence]
    level: str | None = None
    figures: list[Figure] = field(default_factory=list)
    warns_of: str | None = None
    sources: int = field(init=False)
    first_reported: datetime | None = field(init=False)

    def __post_init__(self) -> None:
        self.sources = len({item.source for item in self.evidence})
        self.first_reported = min(filter(None, (item.source.time for item in self.evidence)), default=None)

    @property
    def confidence(self) -> float:
        return confidence(self.sources)

    @property
    def ended_by(self) -> datetime | None:
        return ended_by(self.evidence)


class _Episode(NamedTuple):
    period: Period | None
    evidence: list[Evidence]


def fuse(disaster: Disaster, schema: Schema) -> list[Event]:
    """What occurred in a disaster. Its cyclone is left to `cyclone_event`."""
    groups: dict[tuple[str, Place | None, Alert], list[Evidence]] = defaultdict(list)
    told = with_echoes_returned([item for item in disaster.evidence() if happened(item.mention)])
    for item, alert in with_alerts([i for i in told if not i.mention.topic and i.mention.kind != CYCLONE], schema):
        groups[item.mention.kind, item.mention.place, alert].append(item)
    events = []
    for (name, place, alert), evidence in groups.items():
        kind = schema.classes[name]
        for period, own in _episodes(evidence, kind, place):
            key = content_id(disaster.id, name, place and place.code, alert, period and period.start.date())
            title, figures = event_name(own, kind), figure_history(own, kind)
            events.append(Event(key, disaster, kind, title, place, period, own, alert.level, figures, alert.hazard))
    return events


def cyclone_event(disaster: Disaster, period: Period | None, schema: Schema) -> Event | None:
    """The cyclone as the root of its chain. It moves, so its places and readings belong to its states."""
    told = disaster.evidence() if disaster.kind == "typhoon" else ()
    if not (named := [item for item in told if item.mention.kind == CYCLONE and item.mention.status != "negated"]):
        return None
    evidence = [item for item in named if happened(item.mention) and not item.mention.topic] or named
    return Event(
        content_id(disaster.id, CYCLONE), disaster, schema.classes[CYCLONE], disaster.name, None, period, evidence
    )


def not_occurred(disaster: Disaster, schema: Schema) -> Iterator[Event]:
    """Forecasts and denials, one for each status, class, place and day."""
    groups: dict[tuple[object, ...], list[Evidence]] = defaultdict(list)
    for item in disaster.evidence():
        if not happened(mention := item.mention) and mention.kind != CYCLONE:
            period = stated_period(mention)
            groups[
                mention.status, mention.kind, mention.place and mention.place.code, period and period.start.date()
            ].append(item)
    for key, evidence in groups.items():
        kind, place = schema.classes[evidence[0].mention.kind], evidence[0].mention.place
        period = covering([period for item in evidence if (period := stated_period(item.mention))])
        yield Event(content_id(disaster.id, key), disaster, kind, event_name(evidence, kind), place, period, evidence)


def covering(periods: list[Period]) -> Period | None:
    return Period(min(p.start for p in periods), max(p.end for p in periods)) if periods else None


def _episodes(evidence: list[Evidence], kind: EventClass, place: Place | None) -> list[_Episode]:
    """Stated times make episodes. The rest join the latest earlier one, and never extend or bridge any."""
    timed = [(occurrence(item.mention), item) for item in evidence]
    if not (dated := [(period, item) for period, item in timed if period]):
        return [_Episode(None, evidence)]
    if _has_running_total(evidence, kind, place):
        return [_Episode(covering([period for period, _ in dated]), evidence)]
    episodes: list[_Episode] = []
    for period, item in sorted(dated, key=lambda pair: pair[0].start):
        if episodes and (last := episodes[-1].period) and period.start - last.end <= _EPISODE_GAP:
            episodes[-1] = _Episode(covering([last, period]), episodes[-1].evidence)
            episodes[-1].evidence.append(item)
        else:
            episodes.append(_Episode(period, [item]))
    undated = _Episode(None, [])
    for item in (item for period, item in timed if not period):
        known_by = item.mention.as_of or item.source.time or datetime.max
        earlier = [episode for episode in episodes if episode.period and episode.period.start <= known_by]
        (earlier[-1] if earlier else undated).evidence.append(item)
    return [episode for episode in (*episodes, undated) if episode.evidence]


def _has_running_total(evidence: list[Evidence], kind: EventClass, place: Place | None) -> bool:
    """A place's losses are one growing total, whatever days their reports carry, and so is a province's response."""
    totals = {measured.name for measured in kind.properties if measured.cumulative}
    whole = kind.element == "impact" or (place is not None and is_wide(place))
    return any(measure.property in totals for _, m in evidence if whole or m.as_of for measure in m.measures)
