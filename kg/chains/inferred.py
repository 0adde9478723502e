"""Give each event its nearest plausible cause, where no sentence states a direct one."""

from collections import defaultdict
from datetime import timedelta

from kg.chains.gate import Gate, Link
from kg.fusion.events import Event
from kg.fusion.story import Story
from kg.nesting import is_wide, lineage
from ontology.schema import RAIN

_LONGEST_LAG = {"hazard": timedelta(days=5), "impact": timedelta(days=7), "response": timedelta(days=60)}


def infer_links(story: Story, bringer: Event | None, gate: Gate) -> None:
    """`bringer` is the cyclone that brought this story's rain, if one did."""
    by_place: dict[str | None, list[Event]] = defaultdict(list)
    for event in story.events:
        if event.kind.may_cause and event is not story.cyclone:
            by_place[event.place.code if event.place else None].append(event)
    for effect in sorted(story.events, key=lambda event: (-event.sources, event.id)):
        stated = gate.causes.get(effect, [])
        if any(link.typical for link in stated):
            continue
        # From the effect's own place outwards. A cyclone has no place, and lies around them all.
        rings = [by_place[code] for code in (lineage(effect.place.code) if effect.place else [None])]
        cyclone = story.cyclone or (bringer if effect.kind.name == RAIN else None)
        candidates = [
            (distance, Link(cause, effect))
            for distance, ring in enumerate([*rings, [cyclone] if cyclone else []])
            for cause in ring
            if _plausible(cause, effect, only_typical=bool(stated))
        ]
        candidates.sort(key=lambda pair: _remoteness(pair[0], pair[1], story))
        for _, link in candidates:
            if gate.admit(link):
                break


def _plausible(cause: Event, effect: Event, *, only_typical: bool) -> bool:
    if effect.kind.name not in cause.kind.typically_causes and (
        only_typical or cause.kind.element != "hazard" or effect.kind.name not in cause.kind.may_cause
    ):
        return False
    lag = timedelta()
    if effect.period and cause.period:
        lag = effect.period.start - cause.period.end
    elif effect.period and cause.first_reported:
        lag = cause.first_reported - effect.period.end  # first heard of long afterwards, it is likely another matter
    return cause.kind is not effect.kind and lag <= _LONGEST_LAG[effect.kind.element]


def _remoteness(distance: int, link: Link, story: Story) -> tuple[object, ...]:
    # A cyclone's gale is not put down to a local thunderstorm, nor a province's toll to its rain alone.
    # And where no step is typical, the cyclone is a safer guess than whichever hazard is near.
    effect = link.effect
    general = effect.kind.element == "hazard" or (effect.place is not None and is_wide(effect.place))
    preferred = link.cause is story.cyclone and (general or not link.typical)
    return not link.typical, not preferred, distance, -link.cause.sources, link.cause.id
