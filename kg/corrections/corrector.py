"""Apply the corrections, each at its stage of a derivation, and note those that no longer apply."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from kg.corrections.anchoring import Holders, Spans
from kg.corrections.disasters import regroup
from kg.corrections.mentions import GONE, Mentions
from kg.corrections.records import Change, Correction, EventTarget, Lapsed, Merge, Reject, RejectLink, Rename, Split
from kg.disasters.disaster import Disaster
from kg.fusion.events import Event
from kg.fusion.story import Story
from kg.sources import Source
from ontology.schema import CYCLONE, Schema


class Corrector:
    """Call `edit`, then `regroup` within the telling of the stories, then `amend`. With no correction they are free."""

    def __init__(self, corrections: Sequence[Correction], sources: list[Source], schema: Schema) -> None:
        self._actions = {correction.number: correction.action for correction in corrections}
        self._schema = schema
        self.uncorrected = self.sources = sources
        self.rejected_links: set[tuple[Event, Event]] = set()
        self.lapsed: dict[int, str] = {}

    def edit(self, stories_of: Callable[[list[Source]], list[Story]]) -> list[Source]:
        """The sources with their mentions corrected."""
        edits = {n: a for n, a in self._actions.items() if isinstance(a, Change | Reject) and not _is_root(a.event)}
        if edits:
            events = [event for story in stories_of(self.uncorrected) for event in (*story.events, *story.not_occurred)]
            mentions = Mentions(self.uncorrected, self._spans, events, self._schema)
            for number, action in edits.items():
                with self._applying(number):
                    if isinstance(action, Change):
                        mentions.change(action)
                    else:
                        mentions.reject(action.event)
            self.sources = mentions.sources()
        return self.sources

    def regroup(self, disasters: list[Disaster]) -> list[Disaster]:
        for number, action in self._actions.items():
            if isinstance(action, Rename | Merge | Split):
                with self._applying(number):
                    regroup(action, disasters, self._spans)
        return disasters

    def amend(self, stories: list[Story]) -> list[Story]:
        """The stories without their rejected cyclones, and showing the user's figures. It finds `rejected_links`."""
        if not self._actions:
            return stories
        holders = Holders(self._spans, ((event, event.evidence) for story in stories for event in story.events))

        def event_of(target: EventTarget) -> Event:
            if event := holders.of_most(target.anchors):
                return event
            raise Lapsed(GONE)

        rejected: set[Event] = set()
        figures: dict[tuple[Event, str], tuple[float | None, EventTarget]] = {}
        for number, action in self._actions.items():
            if isinstance(action, RejectLink):
                with self._applying(number):
                    self.rejected_links.add((event_of(action.cause), event_of(action.effect)))
            elif isinstance(action, Reject) and _is_root(action.event):
                with self._applying(number):
                    rejected.add(event_of(action.event))
            elif isinstance(action, Change) and number not in self.lapsed:
                for figure in action.figures:
                    if event := holders.of_most(action.event.anchors):
                        figures[event, figure.property] = figure.new, action.event
        for (event, name), (value, target) in figures.items():
            if target.whole:
                _show(event, name, value, seen={anchor.document for anchor in target.anchors})
        return [_without_root(story) if story.cyclone in rejected else story for story in stories]

    @cached_property
    def _spans(self) -> Spans:
        return Spans(self.uncorrected)

    @contextmanager
    def _applying(self, number: int) -> Iterator[None]:
        self.lapsed.pop(number, None)
        try:
            yield
        except Lapsed as reason:
            self.lapsed[number] = str(reason)


def _is_root(target: EventTarget) -> bool:
    """A cyclone's mentions also file their texts, so they stay when its event goes."""
    return target.whole and target.kind == CYCLONE


def _without_root(story: Story) -> Story:
    return dataclasses.replace(story, cyclone=None, events=[e for e in story.events if e is not story.cyclone])


def _show(event: Event, name: str, value: float | None, *, seen: set[str]) -> None:
    """The user's figure stands above all that they had `seen`. Only a later one from a new text replaces it."""
    history = [figure for figure in event.figures if figure.measure.property == name]
    given = next((figure for figure in reversed(history) if figure.measure.value == value), None)
    sources = (source for figure in history if figure.latest for source, _ in figure.evidence)
    behind = {record.key for source in sources for record in (source.kept, *source.copies, *source.unshown)}
    if given and (not behind or behind & seen):
        for figure in history:
            figure.latest = figure is given
