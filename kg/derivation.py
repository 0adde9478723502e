"""From records to the graph. It is a pure function: the order in which texts arrived makes no difference.

A derivation does only what follows from the changes since the last. With nothing kept, that is everything.
"""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import apsw

from extraction.grounding.grounder import Grounder
from kg.assembly.pieces import Pieces
from kg.corrections.corrector import Corrector
from kg.corrections.disasters import Regrouping
from kg.disasters.cyclones import Storms
from kg.disasters.disaster import Disaster
from kg.disasters.filing import Filing
from kg.disasters.substance import Substance, Unfiled
from kg.fusion.alerts import Alerts
from kg.fusion.grouping import Grouping
from kg.fusion.tolls import Tolls
from kg.graph import Graph, MemoryPatch, Patch
from kg.knowledge import Knowledge, Stale, stale
from kg.narration import Narration, Totals
from kg.opinion.graphing import OpinionGraph
from kg.opinion.quoted_events import with_quoted_events
from kg.photos.refining import refine
from kg.places.settling import Namesakes, Spots
from kg.polls.election import Election
from kg.polls.memo import Memo
from kg.sources import Shelf, Source, Sources


class Derived(NamedTuple):
    kept: int
    copies: int
    unfiled: int
    totals: Totals
    corrector: Corrector
    reread: int  # how many sources this derivation had to read


def derive(db: apsw.Connection, shelf: Shelf, knowledge: Knowledge, patch: Patch, *, opinion: bool = True) -> Derived:
    """Copies become one source, sources are filed under disasters, and their mentions are fused and linked.

    `db` has what the last derivation kept, and `patch` changes the graph that it made.
    """
    grounder, outdated = Grounder(knowledge.schema, knowledge.atlas.own), stale(knowledge, db)
    sources = Sources(db, shelf, grounder)
    changed, gone = sources.update()
    changed = sources.keys() if outdated.everything else [*changed, *sources.holding(outdated.documents).values()]

    def read(keys: Iterable[str]) -> list[Source]:
        """Each with what a language model and its photos add to it."""
        quoting = with_quoted_events(list(sources.load(keys)), knowledge.opinion.events, grounder, knowledge.schema)
        return refine(quoting, knowledge.sightings, knowledge.atlas)

    def corrected(keys: Iterable[str]) -> Iterator[Source]:
        wanted = list(keys)
        yield from (corrector.edited[key][1] for key in wanted if key in corrector.edited)
        yield from read(key for key in wanted if key not in corrector.edited)

    anchors = chain.from_iterable(correction.documents() for correction in knowledge.corrections)
    corrector = Corrector(knowledge.corrections, read(set(sources.holding(set(anchors)).values())), knowledge.schema)
    uncorrected = Election(db, "uncorrected", read)
    if corrector.edits:
        uncorrected.call([*(sources.keys() if uncorrected.is_empty() else changed), *corrector.anchored])
        uncorrected.withdraw(gone)
        _group(uncorrected, knowledge, corrector, outdated)
        corrector.edit(uncorrected)
        uncorrected.close()
    else:
        uncorrected.forget()
    del uncorrected

    edited = Memo(db, "edited", dict[str, bool])
    edited.save(dict.fromkeys(corrector.edited, True))
    election = Election(db, "corrected", corrected)
    election.withdraw(gone)
    election.call([*changed, *corrector.anchored, *edited.before, *edited.now])
    disasters = _group(election, knowledge, corrector, outdated)
    election.hold(unfiled := Unfiled(), again=[None])
    narration = Narration(db, Pieces(patch, knowledge.atlas, knowledge.mask), knowledge.schema)
    totals = narration.tell(election, disasters, corrector, outdated)
    election.close()
    corrector.note_unlinked(election.cases.values())
    reread = len(election.cases)
    narration.write(election.cases, gone, OpinionGraph(db, knowledge.opinion) if opinion else None, patch)
    return Derived(*sources.counts(), unfiled.count, totals, corrector, reread)


def derive_in_memory(shelf: Shelf, knowledge: Knowledge, *, opinion: bool = True) -> tuple[Graph, Derived]:
    derived = derive(apsw.Connection(":memory:"), shelf, knowledge, patch := MemoryPatch(), opinion=opinion)
    return patch.graph(), derived


def _group(election: Election, knowledge: Knowledge, corrector: Corrector, outdated: Stale) -> list[Disaster]:
    """File the sources under disasters, settle their places, and find the event of each mention."""
    schema = knowledge.schema
    election.hold(storms := Storms(schema, knowledge.tracks), again=[None])
    election.hold(filing := Filing(storms.cyclones, schema), again=[None])
    election.hold(substance := Substance(filing.disasters, schema), again=[None])
    anchored = [election.cases[key] for key in corrector.anchored]
    election.hold(regrouping := Regrouping(substance.disasters, corrector, anchored), again=[None])
    election.hold(Namesakes())
    election.hold(Spots())
    election.hold(Tolls())
    election.hold(alerts := Alerts(schema), again=election.groups(alerts) if outdated.classes else ())
    election.hold(Grouping(schema))
    return regrouping.disasters
