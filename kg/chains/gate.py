"""The one gate that every link passes: the ontology must allow it, and it must keep the chain in order."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Literal

from kg.confidence import confidence
from kg.fusion.events import Event
from kg.sources import Source
from ontology.schema import CYCLONE, Relation, Schema

Reason = Literal[
    "not in the ontology", "effect before its cause", "would close a cycle", "in another disaster", "rejected"
]

# The confidence of an inferred link, which is less than one source gives a stated one.
_TYPICAL, _ALLOWED = 0.4, 0.2


@dataclass(eq=False, slots=True)
class Link:
    cause: Event
    effect: Event
    # The source and the cause's and effect's spans, for each sentence that states it. An inferred link has none.
    statements: list[tuple[Source, int, int]] = field(default_factory=list)

    @property
    def sources(self) -> int:
        return len({source for source, _, _ in self.statements})

    @property
    def typical(self) -> bool:
        return self.effect.kind.name in self.cause.kind.typically_causes

    @property
    def confidence(self) -> float:
        if self.statements:
            return confidence(self.sources)
        return _TYPICAL if self.typical else _ALLOWED


class Gate:
    def __init__(self, schema: Schema, rejected: Container[tuple[Event, Event]] = ()) -> None:
        self._schema, self._rejected = schema, rejected
        self.admitted: list[tuple[Relation, Link]] = []
        self.refusals: list[tuple[Reason, Link]] = []  # of stated links only
        self.causes: dict[Event, list[Link]] = defaultdict(list)

    @property
    def turned_away(self) -> Counter[Reason]:
        return Counter(reason for reason, _ in self.refusals)

    def admit(self, link: Link) -> bool:
        relation = self._schema.relation(link.cause.kind.name, link.effect.kind.name)
        reason = self._objection(link, relation)
        if relation and not reason:
            self.admitted.append((relation, link))
            self.causes[link.effect].append(link)
        elif reason and link.statements:
            self.refusals.append((reason, link))
        return not reason

    def _objection(self, link: Link, relation: Relation | None) -> Reason | None:
        if (link.cause, link.effect) in self._rejected:
            return "rejected"
        if not relation:
            return "not in the ontology"
        if link.cause.disaster not in (link.effect.disaster, link.effect.disaster.brought_by):
            return "in another disaster"
        # A sentence is believed when people act on what they see coming, or feel a cyclone before its course is told.
        foreseen = link.statements and (relation == "PROMPTS" or link.cause.kind.name == CYCLONE)
        if not foreseen and _out_of_order(link):
            return "effect before its cause"
        return "would close a cycle" if self._leads_to(link.effect, link.cause) else None

    def _leads_to(self, start: Event, end: Event) -> bool:
        seen, waiting = {end}, [end]
        while waiting:
            upstream = {link.cause for link in self.causes.get(waiting.pop(), ())} - seen
            seen |= upstream
            waiting += upstream
        return start in seen


def _out_of_order(link: Link) -> bool:
    cause, effect = link.cause.period, link.effect.period
    # An undated effect happened before it was first reported; where a sentence names its cause, that is believed.
    latest = effect.end if effect else None if link.statements else link.effect.first_reported
    return bool(cause and latest and cause.start > latest)
