"""Bring a workspace's documents as far as their readings: tag those that wait, and ground those that are stale."""

from collections.abc import Iterator
from itertools import islice, tee
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.grounding.edits import untouched
from extraction.grounding.grounder import Grounder
from extraction.records import Reading
from extraction.reposts import own_part
from extraction.workers.job import Job, Task, Workers
from extraction.workers.local import on_this_machine
from kg.knowledge import Knowledge
from kg.workspace.record_file import RecordFile, Tagged
from kg.workspace.summary import Progress

if TYPE_CHECKING:
    from extraction.tagging.tagger import Tagger

_SAVE_EVERY = 500


def grounder_for(knowledge: Knowledge) -> Grounder:
    return Grounder(knowledge.schema, knowledge.atlas.own)


def load_tagger(model: str | PathLike[str] | None = None) -> "Tagger":
    """ONNX Runtime is slow to import, and most changes need no tagging."""
    from extraction.tagging.tagger import Tagger, shipped_tagger

    return Tagger(Path(model)) if model else shipped_tagger()


def tag(
    records: RecordFile,
    tagger: "Tagger | None",
    knowledge: Knowledge,
    progress: Progress,
    workers: Workers = on_this_machine,
) -> None:
    """Tag and ground the documents that wait, saving as it goes, so that an interrupted build carries on."""
    if not (count := records.count_waiting()):
        return
    tagger, grounder = tagger or load_tagger(), grounder_for(knowledge).fingerprint
    waiting, ahead = tee(records.waiting())
    results = workers(Job(tagger, knowledge.schema, knowledge.atlas.own), (Task(w.document, w.parent) for w in ahead))
    tagged = (
        Tagged(key, document, tagging, grounder, reading)
        for (key, document, _), (tagging, reading) in zip(waiting, results, strict=True)
    )
    progress("Tagging", done := 0, count)
    while batch := list(islice(tagged, _SAVE_EVERY)):
        records.save_tags(batch, model=tagger.fingerprint)
        progress("Tagging", done := done + len(batch), count)


def renewed(
    records: RecordFile, knowledge: Knowledge, earlier: Knowledge, workers: Workers = on_this_machine
) -> Iterator[tuple[str, Reading]]:
    """The key and new reading of each document whose stored reading no longer holds.

    Where only the ontology differs from the `earlier` one, the readings that its edit cannot touch still hold.
    """
    schema = knowledge.schema
    grounder = grounder_for(knowledge).fingerprint
    edited = earlier.schema != schema
    former = grounder_for(knowledge._replace(schema=earlier.schema)).fingerprint if edited else grounder
    widened = any(kind.is_new for kind in schema.classes.values())  # an irrelevant text may tell of one
    stale = records.stale(grounder, former, or_not=widened)
    if edited:
        holds = untouched(earlier.schema, schema)
        stale = (t for t in stale if not (t.reading and holds(*own_part(t.document, t.tagging), t.reading)))
    stale, ahead = tee(stale)
    results = workers(Job(None, schema, knowledge.atlas.own), (Task(t.document, tagging=t.tagging) for t in ahead))
    return ((each.key, reading) for each, (_, reading) in zip(stale, results, strict=True))
