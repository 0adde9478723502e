"""The links that sentences state, carried from their spans to the fused events."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from kg.chains.gate import Link
from kg.fusion.events import Event
from kg.fusion.story import Story
from kg.nesting import contains
from kg.sources import Source
from ontology.schema import CYCLONE


def stated_links(stories: Sequence[Story]) -> list[Link]:
    """The best attested first, so that it is the weaker of two opposed links that would close a cycle."""
    events: dict[Source, dict[int, list[Event]]] = defaultdict(lambda: defaultdict(list))
    for story in stories:
        for event in story.events:
            # A cyclone can be given as a cause by its bare name, or while it is still on its way.
            evidence = story.disaster.evidence() if event is story.cyclone else event.evidence
            for source, mention in evidence:
                if source.reading.causes and (event is not story.cyclone or mention.kind == CYCLONE):
                    events[source][mention.span].append(event)
    links: dict[tuple[Event, Event], Link] = {}
    for source, by_span in events.items():
        for cause_span, effect_span in source.reading.causes:
            for cause, effect in _pairs(by_span[cause_span], by_span[effect_span]):
                link = links.setdefault((cause, effect), Link(cause, effect))
                link.statements.append((source, cause_span, effect_span))
    return sorted(links.values(), key=lambda link: (-link.sources, link.cause.id, link.effect.id))


def _pairs(causes: list[Event], effects: list[Event]) -> list[tuple[Event, Event]]:
    """Where a sentence lists several places, each place's cause goes with its own effect."""
    return [
        (cause, effect)
        for cause, effect in product(causes, effects)
        if cause is not effect and (len(causes) == 1 or _nested(cause, effect))
    ]


def _nested(a: Event, b: Event) -> bool:
    return not (a.place and b.place) or contains(a.place, b.place) or contains(b.place, a.place)
