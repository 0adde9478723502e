"""Give each event its nearest plausible cause, where no sentence states a direct one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from kg.chains.gate import Gate
from kg.fusion.event import Event
from kg.nesting import lineage
from ontology.schema import CYCLONE, RAIN, EventClass, Schema

_LONGEST_LAG = {"hazard": timedelta(days=5), "impact": timedelta(days=7), "response": timedelta(days=60)}


def infer_links(events: Sequence[Event], bringer: Event | None, gate: Gate, schema: Schema) -> None:
    """`events` are one disaster's, and `bringer` is the cyclone that brought its rain, if one did."""
    events = sorted(events, key=lambda event: (-event.sources, event.id))
    causes = _Causes(events, bringer, schema)
    for effect in events:
        stated = gate.links.get(effect.id)
        if stated and any(link.typical for link in stated):
            continue
        kind = schema.classes[effect.kind]
        for cause in causes.nearest_first(effect, kind, only_typical=bool(stated)):
            if _in_time(cause, effect, _LONGEST_LAG[kind.element]) and not gate.objection(cause, effect):
                break


class _Causes:
    def __init__(self, events: Sequence[Event], bringer: Event | None, schema: Schema) -> None:
        self._schema, self._bringer = schema, bringer
        self._cyclone = next((event for event in events if event.kind == CYCLONE), None)
        self._by_place: dict[str | None, list[Event]] = defaultdict(list)
        for event in events:
            if schema.classes[event.kind].may_cause and event is not self._cyclone:
                self._by_place[event.place].append(event)
        self._fitting: dict[tuple[str | None, str, bool], list[Event]] = {}

    def nearest_first(self, effect: Event, kind: EventClass, *, only_typical: bool) -> Iterator[Event]:
        """From the effect's own place outwards. A cyclone has no place, and lies around them all."""
        cyclone = self._cyclone or (self._bringer if effect.kind == RAIN else None)
        for typical in (True,) if only_typical else (True, False):
            fits = cyclone and self._fits(cyclone, kind, typical)
            # A cyclone's gale is not put down to a local thunderstorm, nor a province's toll to its rain alone.
            # And where no step is typical, the cyclone is a safer guess than whichever hazard is near.
            preferred = self._cyclone and (kind.element == "hazard" or effect.wide or not typical)
            if cyclone and fits and preferred:
                yield cyclone
            for place in lineage(effect.place) if effect.place else (None,):
                if local := self._by_place.get(place):
                    if (key := (place, kind.name, typical)) not in self._fitting:
                        self._fitting[key] = [cause for cause in local if self._fits(cause, kind, typical)]
                    yield from self._fitting[key]
            if cyclone and fits and not preferred:
                yield cyclone

    def _fits(self, cause: Event, effect: EventClass, typical: bool) -> bool:
        kind = self._schema.classes[cause.kind]
        if kind is effect or typical != (effect.name in kind.typically_causes):
            return False
        return typical or (kind.element == "hazard" and effect.name in kind.may_cause)


def _in_time(cause: Event, effect: Event, longest_lag: timedelta) -> bool:
    if effect.period and cause.period:
        return effect.period.start - cause.period.end <= longest_lag
    if effect.period and cause.first_reported:  # first heard of long afterwards, it is likely another matter
        return cause.first_reported - effect.period.end <= longest_lag
    return True
