"""Link the events: first as sentences state, carried from their spans to the fused events, and then by inference."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from kg.case import Case, Statement
from kg.chains.gate import Gate
from kg.chains.inferred import infer_links
from kg.fusion.event import Event, EventKey
from kg.nesting import lies_in
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Voter, Votes, distinct
from ontology.schema import CYCLONE, Schema


class Claim(Ballot, frozen=True):
    """A span has an event at each place that it lists."""

    causes: tuple[str, ...]
    effect: str
    placed: bool  # its own sentence says where the cause is


class Verdict(Ballot, frozen=True):
    cause: str
    refusal: tuple[str, str, str] | None


class Linking(Poll[tuple[str, tuple[int, int]], None, Claim, tuple[Verdict, ...]]):
    """It leaves the links in the gate."""

    def __init__(self, events: Mapping[str, Event], bringers: Mapping[str, str], gate: Gate, schema: Schema) -> None:
        self._events, self._bringers, self._gate, self._schema = events, bringers, gate, schema

    def ballots(self, case: Case) -> Iterator[tuple[tuple[str, tuple[int, int]], None, Claim]]:
        if not (reading := case.source.reading).causes:
            return
        events: dict[int, list[str]] = defaultdict(list)
        for told in case.told:
            if told.mention.kind == CYCLONE:  # it can be a cause by its bare name, or while it is still on its way
                events[told.mention.span].append(EventKey(told.disaster, CYCLONE).id)
            elif told.reports and told.happened:
                events[told.mention.span].append(told.reports)
        placed = {mention.span for mention in reading.mentions if mention.place_stated}
        for spans in reading.causes:
            causes = tuple(sorted(events[spans[0]]))
            for effect in events[spans[1]] if causes else ():
                yield (effect, spans), None, Claim(causes, effect, spans[0] in placed)

    def decide(self, group: None, votes: Votes[Claim]) -> dict[Claim, tuple[Verdict, ...]]:
        events, meant = self._events, {claim: self._causes(claim) for claim in votes}
        stating: dict[tuple[str, str], list[list[Voter]]] = defaultdict(list)
        for claim, causes in meant.items():
            for cause in causes:
                stating[cause, claim.effect].append(votes[claim])
        verdicts = {}
        # The best attested first, so that it is the weaker of two opposed links that would close a cycle.
        for weight, (cause, effect) in sorted([(-distinct(voters), pair) for pair, voters in stating.items()]):
            reason = self._gate.objection(events[cause], events[effect], -weight)
            verdicts[cause, effect] = Verdict(cause, reason and (reason, events[cause].kind, events[effect].kind))
        self._infer()
        return {claim: tuple([verdicts[cause, claim.effect] for cause in causes]) for claim, causes in meant.items()}

    def inform(self, case: Case, answers: list[tuple[tuple[str, tuple[int, int]], tuple[Verdict, ...] | None]]) -> None:
        case.statements = tuple(
            [Statement(v.cause, effect, spans, v.refusal) for (effect, spans), given in answers for v in given or ()]
        )

    def _causes(self, claim: Claim) -> list[str]:
        """In a list of places, each place's cause goes with its own effect, and a shared toll gets one.

        A cause may lie elsewhere, as upstream rain does, but only if it is placed there by its own sentence.
        """
        if not (effect := self._events.get(claim.effect)):
            return []
        causes = [cause for id_ in claim.causes if (cause := self._events.get(id_))]
        others = [cause for cause in causes if cause is not effect]
        if around := [cause.id for cause in others if _lies_in(effect, cause)]:
            return around
        inside = [(-c.sources, c.id) for c in others if _lies_in(c, effect) or (claim.placed and len(causes) == 1)]
        return [min(inside)[1]] if inside else []

    def _infer(self) -> None:
        by_disaster: dict[str, list[Event]] = defaultdict(list)
        for event in self._events.values():
            by_disaster[event.disaster].append(event)
        for disaster in sorted(by_disaster):
            bringer = self._bringers.get(disaster)
            cyclone = self._events.get(EventKey(bringer, CYCLONE).id) if bringer else None
            infer_links(by_disaster[disaster], cyclone, self._gate, self._schema)


def _lies_in(inner: Event, outer: Event) -> bool:
    return not (inner.place and outer.place) or lies_in(inner.place, outer.place)
