"""Apply the corrections, each at its stage of a derivation, and note those that no longer apply."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from kg.case import Case, Told
from kg.corrections.anchoring import Holders, Spans
from kg.corrections.mentions import GONE, Mentions
from kg.corrections.records import Change, Correction, EventTarget, Lapsed, Merge, Reject, RejectLink, Rename, Split
from kg.fusion.event import EventKey
from kg.fusion.events import Amendments
from kg.fusion.figures import Figure
from kg.polls.election import Election
from kg.polls.poll import Poll
from kg.polls.votes import Votes, key_of
from kg.sources import Source
from ontology.schema import CYCLONE, Schema


class Corrector:
    """`edits` apply before the texts are filed, `regroupings` after that, and the rest once events are formed."""

    def __init__(self, corrections: Sequence[Correction], anchored: Sequence[Source], schema: Schema) -> None:
        """`anchored` are the sources that the corrections point to."""
        self._actions = actions = {correction.number: correction.action for correction in corrections}
        self._schema = schema
        self.anchored, self.spans = [source.kept.key for source in anchored], Spans(anchored)
        self.edits = {n: a for n, a in actions.items() if isinstance(a, Change | Reject) and not _is_root(a.event)}
        self.regroupings = {n: a for n, a in actions.items() if isinstance(a, Rename | Merge | Split)}
        self.edited: dict[str, tuple[Source, Source]] = {}  # before and after
        self.rejected_links: set[tuple[EventKey, EventKey]] = set()
        self.unlinked: dict[str, tuple[Source, set[tuple[int, int]]]] = {}  # with the spans that state those links
        self.lapsed: dict[int, str] = {}

    def edit(self, uncorrected: Election) -> None:
        """That election has grouped the mentions as they were read, which shows what belongs with an anchored one."""
        whole = (anchor for action in self.edits.values() if action.event.whole for anchor in action.event.anchors)
        spots = set(map(self.spans.find, whole))
        wanted = {
            told.event
            for key in self.anchored
            for told in uncorrected.cases[key].told
            if told.event and (key, told.mention.span) in spots
        }
        uncorrected.hold(roll := _Roll(wanted), again=wanted)
        uncorrected.call(keys := {*self.anchored, *roll.keys})
        cases = sorted((uncorrected.cases[key] for key in keys), key=lambda case: case.voter)
        mentions = Mentions([case.source for case in cases], self.spans, _evidence(cases), self._schema)
        for number, action in self.edits.items():
            with self.applying(number):
                if isinstance(action, Change):
                    mentions.change(action)
                else:
                    mentions.reject(action.event)
        self.edited = {before.kept.key: (before, after) for before, after in mentions.changed()}

    def amendments(self, anchored: Iterable[Case]) -> Amendments:
        """The rejected cyclones, and the user's figures. It also finds `rejected_links`."""
        holders = Holders(
            self.spans, ((e, s, told.mention) for e, s, told in _evidence(anchored) if e.status == "occurred")
        )

        def event_of(target: EventTarget) -> EventKey:
            if event := holders.of_most(target.anchors):
                return event
            raise Lapsed(GONE)

        rejected: set[EventKey] = set()
        figures: dict[tuple[EventKey, str], tuple[float | None, EventTarget]] = {}
        for number, action in self._actions.items():
            if isinstance(action, RejectLink):
                with self.applying(number):
                    self.rejected_links.add((event_of(action.cause), event_of(action.effect)))
            elif isinstance(action, Reject) and _is_root(action.event):
                with self.applying(number):
                    rejected.add(event_of(action.event))
            elif isinstance(action, Change) and number not in self.lapsed:
                for figure in action.figures:
                    if event := holders.of_most(action.event.anchors):
                        figures[event, figure.property] = figure.new, action.event
        shown: dict[EventKey, list[Callable[[list[Figure]], None]]] = defaultdict(list)
        for (event, name), (value, target) in figures.items():
            if target.whole:
                shown[event].append(partial(_show, name=name, value=value, seen=self.spans.sources(target.anchors)))
        return Amendments(rejected, shown)

    def note_unlinked(self, cases: Iterable[Case]) -> None:
        for case in cases if self.rejected_links else ():
            if spans := {said.spans for said in case.statements if said.refusal and said.refusal[0] == "rejected"}:
                self.unlinked[case.source.kept.key] = case.source, spans

    @contextmanager
    def applying(self, number: int) -> Iterator[None]:
        self.lapsed.pop(number, None)
        try:
            yield
        except Lapsed as reason:
            self.lapsed[number] = str(reason)


class _Roll(Poll[None, EventKey, None, None]):
    """Which sources tell of some events."""

    def __init__(self, events: set[EventKey]) -> None:
        self._events = events
        self.keys: list[str] = []

    def ballots(self, case: Case) -> Iterator[tuple[None, EventKey, None]]:
        return ((None, told.event, None) for told in case.told if told.event and told.event.kind != CYCLONE)

    def decide(self, group: EventKey, votes: Votes[None]) -> dict[None, None]:
        self.keys += map(key_of, votes.get(None, ())) if group in self._events else ()
        return {}


def _evidence(cases: Iterable[Case]) -> Iterator[tuple[EventKey, Source, Told]]:
    return ((told.event, case.source, told) for case in cases for told in case.told if told.event)


def _is_root(target: EventTarget) -> bool:
    """A cyclone's mentions also file their texts, so they stay when its event goes."""
    return target.whole and target.kind == CYCLONE


def _show(figures: list[Figure], *, name: str, value: float | None, seen: set[str]) -> None:
    """The user's figure stands above the sources that they had `seen`. Only a later one from a new text replaces it."""
    history = [figure for figure in figures if figure.measure.property == name]
    given = next((figure for figure in reversed(history) if figure.measure.value == value), None)
    behind = {key_of(voter) for figure in history if figure.latest for voter in figure.voters}
    if given and (not behind or behind & seen):
        for figure in history:
            figure.latest = figure is given
