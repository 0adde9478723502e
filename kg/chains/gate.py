"""The one gate that every link passes: the ontology must allow it, and it must keep the chain in order."""

from collections import defaultdict
from collections.abc import Container, Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct

from kg.confidence import confidence
from kg.fusion.event import Event
from ontology.schema import CYCLONE, Relation, Schema

Reason = Literal[
    "not in the ontology", "effect before its cause", "would close a cycle", "in another disaster", "rejected"
]

# The confidence of an inferred link, which is less than one source gives a stated one.
_TYPICAL, _ALLOWED = 0.4, 0.2


class Link(Struct, frozen=True, array_like=True, gc=False):
    """One of an event's causes, by its id. An inferred link has no sources."""

    cause: str
    relation: Relation
    sources: int
    typical: bool

    @property
    def confidence(self) -> float:
        if self.sources:
            return confidence(self.sources)
        return _TYPICAL if self.typical else _ALLOWED


class Gate:
    def __init__(self, schema: Schema, bringers: Mapping[str, str], rejected: Container[tuple[str, str]]) -> None:
        """`bringers` has the id of the disaster that brought each other one."""
        self._schema, self._bringers, self._rejected = schema, bringers, rejected
        self.links: dict[str, list[Link]] = defaultdict(list)  # by their effect's id
        self._causes: set[str] = set()

    def objection(self, cause: Event, effect: Event, sources: int = 0) -> Reason | None:
        """Why a link is turned away. If there is no reason, it is admitted."""
        if (cause.id, effect.id) in self._rejected:
            return "rejected"
        if not (relation := self._schema.relation(cause.kind, effect.kind)):
            return "not in the ontology"
        if cause.disaster != effect.disaster and cause.disaster != self._bringers.get(effect.disaster):
            return "in another disaster"
        # A sentence is believed when people act on what they see coming, or feel a cyclone before its course is told.
        foreseen = sources and (relation == "PROMPTS" or cause.kind == CYCLONE)
        if not foreseen and cause.period and _out_of_order(cause.period.start, effect, stated=bool(sources)):
            return "effect before its cause"
        if effect.id in self._causes and self._leads_to(effect.id, cause.id):
            return "would close a cycle"
        typical = effect.kind in self._schema.classes[cause.kind].typically_causes
        self.links[effect.id].append(Link(cause.id, relation, sources, typical))
        self._causes.add(cause.id)
        return None

    def _leads_to(self, start: str, end: str) -> bool:
        seen, waiting = {end}, [end]
        while waiting:
            upstream = {link.cause for link in self.links.get(waiting.pop(), ())} - seen
            seen |= upstream
            waiting += upstream
        return start in seen


def _out_of_order(start: datetime, effect: Event, *, stated: bool) -> bool:
    # An undated effect happened before it was first reported; where a sentence names its cause, that is believed.
    latest = effect.period.end if effect.period else None if stated else effect.first_reported
    return bool(latest and start > latest)
