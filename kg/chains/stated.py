"""The links that sentences state, carried from their spans to the fused events."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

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
        placed = {mention.span for mention in source.reading.mentions if mention.place_stated}
        for cause_span, effect_span in source.reading.causes:
            for cause, effect in _pairs(by_span[cause_span], by_span[effect_span], placed=cause_span in placed):
                link = links.setdefault((cause, effect), Link(cause, effect))
                link.statements.append((source, cause_span, effect_span))
    return sorted(links.values(), key=lambda link: (-link.sources, link.cause.id, link.effect.id))


def _pairs(causes: list[Event], effects: list[Event], *, placed: bool) -> Iterator[tuple[Event, Event]]:
    """Where a sentence lists several places, each place's cause goes with its own effect, and a shared toll gets one.

    A cause may lie elsewhere, as upstream rain does, but only if it is `placed` there by its own sentence.
    """
    for effect in effects:
        others = [cause for cause in causes if cause is not effect]
        around = [cause for cause in others if _lies_in(effect, cause)]
        inside = [cause for cause in others if _lies_in(cause, effect) or (placed and len(causes) == 1)]
        best = sorted(inside, key=lambda cause: (-cause.sources, cause.id))[:1]
        yield from ((cause, effect) for cause in around or best)


def _lies_in(inner: Event, outer: Event) -> bool:
    return not (inner.place and outer.place) or contains(outer.place, inner.place)
