"""The second half of a derivation: fuse and link the grouped mentions, and write the pieces that have changed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import apsw

from kg.assembly.disasters import course_piece, disasters_piece
from kg.assembly.events import event_piece, links_piece
from kg.assembly.pieces import Pieces
from kg.assembly.texts import source_piece
from kg.case import Case
from kg.chains.gate import Gate, Link
from kg.chains.linking import Linking
from kg.chains.refusals import Refusals
from kg.corrections.corrector import Corrector
from kg.disasters.disaster import Disaster
from kg.fusion.event import Event, EventKey
from kg.fusion.events import Fused, Fusion
from kg.fusion.states import State
from kg.fusion.story import Story, Telling
from kg.graph import Patch
from kg.keys import content_id
from kg.knowledge import Stale
from kg.ontology.rejects import Reject
from kg.opinion.graphing import OpinionGraph
from kg.opinion.phases import as_times, chain_days
from kg.polls.election import Election
from kg.polls.memo import Memo
from ontology.schema import CYCLONE, Schema


class Totals(NamedTuple):
    disasters: int
    events: int
    stated_links: int
    inferred_links: int
    rejects: list[Reject]


class Narration:
    def __init__(self, db: apsw.Connection, pieces: Pieces, schema: Schema) -> None:
        self._db, self._pieces, self._schema = db, pieces, schema
        self._stories = Memo(db, "stories", dict[str, Story])
        self._events = Memo(db, "events", dict[str, Event])

    def tell(self, election: Election, disasters: Sequence[Disaster], corrector: Corrector, stale: Stale) -> Totals:
        retold = self._tell_stories(election, {disaster.id: disaster for disaster in disasters}, stale)
        self._fuse(election, retold, corrector, stale)
        links = self._link(election, {d.id: d.brought_by.id for d in disasters if d.brought_by}, corrector)
        election.hold(refusals := Refusals(self._schema, self._pieces.mask), again=[None])
        return Totals(len(self._stories.now), len(self._events.now), links[True], links[False], refusals.rejects)

    def write(self, cases: dict[str, Case], gone: Iterable[str], opinion: OpinionGraph | None, patch: Patch) -> None:
        """The sources' pieces and the disasters', which opinion is drawn from. It empties `cases`, to save memory."""
        for key in gone:
            self._pieces.put("source", key, None)
            if opinion:
                opinion.forget(key)
        for key in list(cases):
            case = cases.pop(key)
            piece = source_piece(case, self._pieces, opinion.voice if opinion else lambda document: None)
            self._pieces.put("source", key, piece)
            if opinion:
                opinion.note(case.source, piece)
        disasters = disasters_piece(self._stories.now, self._events.now.values())
        if opinion:
            during = chain_days(self._stories.now.values()) | opinion.kept_days(disasters)
            for node in disasters.nodes:
                node.properties.update(as_times(during[node.key]) if node.key in during else {})
            opinion.write(disasters, patch)
        self._pieces.put("disasters", "", disasters)

    def _tell_stories(self, election: Election, disasters: Mapping[str, Disaster], stale: Stale) -> list[str]:
        """Returns the ids of those that were told again."""

        def publish(id_: str, story: Story | None, states: list[State]) -> None:
            self._stories.set(id_, story)
            self._pieces.put("course", content_id(id_), course_piece(id_, states, self._pieces) if states else None)

        before = {id_: story.disaster for id_, story in self._stories.before.items()}
        ids = sorted(before.keys() | disasters.keys())
        again = [
            id_ for id_ in ids if stale.everything or content_id(before.get(id_)) != content_id(disasters.get(id_))
        ]
        election.hold(Telling(disasters, self._schema, publish), again)
        return self._stories.save()

    def _fuse(self, election: Election, retold: list[str], corrector: Corrector, stale: Stale) -> None:
        def publish(key: EventKey, fused: Fused | None) -> None:
            id_ = fused.event.id if fused else key.id
            self._events.set(id_, fused.event if fused and key.status == "occurred" else None)
            self._pieces.put("event", id_, fused and event_piece(key, fused, self._pieces, self._schema))

        amendments = corrector.amendments([election.cases[key] for key in corrector.anchored])
        amended = Memo(self._db, "amended", dict[str, EventKey])
        amended.save({key.id: key for key in (*amendments.rejected, *amendments.figures)})
        before, now = self._stories.before, self._stories.now
        fusion = Fusion(now, amendments, self._schema, publish)
        again = [*amended.before.values(), *amended.now.values(), *(EventKey(id_, CYCLONE) for id_ in retold)]
        shifted = {id_ for id_ in retold if id_ in before and id_ in now and before[id_].strike != now[id_].strike}
        if stale.everything or stale.classes or shifted:
            groups = election.groups(fusion)
            again += (key for key in groups if stale.everything or key.kind in stale.classes or key.disaster in shifted)
        election.hold(fusion, again)
        self._events.save()

    def _link(self, election: Election, bringers: Mapping[str, str], corrector: Corrector) -> Counter[bool]:
        """How many links are stated, and how many are not."""
        gate = Gate(self._schema, bringers, {(cause.id, effect.id) for cause, effect in corrector.rejected_links})
        election.hold(Linking(self._events.now, bringers, gate, self._schema), again=[None])
        for effect in Memo(self._db, "links", dict[str, list[Link]]).save(gate.links):
            self._pieces.put("links", effect, links_piece(effect, gate.links[effect]) if effect in gate.links else None)
        return Counter([link.sources > 0 for own in gate.links.values() for link in own])
