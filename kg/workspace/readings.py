"""Bring a workspace's documents as far as their readings: tag those that wait, and ground those that are stale."""

from collections import defaultdict
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.grounding.edits import untouched
from extraction.grounding.grounder import Grounder
from extraction.records import Reading
from extraction.reposts import own_part, parent_texts
from kg.derivation import Knowledge
from kg.sources import Record
from kg.workspace.record_file import RecordFile, Tagged
from kg.workspace.summary import Progress

if TYPE_CHECKING:
    from extraction.tagging.tagger import Tagger

_SAVE_EVERY = 500


def grounder_for(knowledge: Knowledge) -> Grounder:
    return Grounder(knowledge.schema, knowledge.atlas.own)


def load_tagger(model: str | PathLike[str] | None = None) -> "Tagger":
    """ONNX Runtime is slow to import, and most changes need no tagging."""
    from extraction.tagging.tagger import Tagger

    return Tagger(Path(model) if model else None)


def tag(records: RecordFile, tagger: "Tagger | None", knowledge: Knowledge, progress: Progress) -> None:
    """Tag each distinct text once, saving as it goes, so that an interrupted build carries on where it stopped."""
    if not (waiting := records.untagged()):
        return
    from extraction.tagging.tagger import Post

    documents, tagger, grounder = records.documents(), tagger or load_tagger(), grounder_for(knowledge)
    by_text: dict[Post, list[str]] = defaultdict(list)
    for (key, document), parent in zip(documents.items(), parent_texts(list(documents.values())), strict=True):
        if key in waiting:
            by_text[Post(document.text, parent)].append(key)
    tagged = (
        Tagged(key, documents[key], tagging, grounder.fingerprint, grounder.ground(*own_part(documents[key], tagging)))
        for tagging, keys in zip(tagger.tag(by_text), by_text.values(), strict=True)
        for key in keys
    )
    progress("Tagging", done := 0, len(waiting))
    while batch := list(islice(tagged, _SAVE_EVERY)):
        records.save_tags(batch, model=tagger.fingerprint)
        progress("Tagging", done := done + len(batch), len(waiting))


def ground(records: RecordFile, knowledge: Knowledge, earlier: Knowledge) -> tuple[list[Record], dict[str, Reading]]:
    """The relevant records, and the readings that had to be made again.

    Where only the ontology differs from the `earlier` one, the readings that its edit cannot touch are kept.
    """
    grounder = former = grounder_for(knowledge)
    still_holds = None
    if earlier.schema != knowledge.schema:
        former = grounder_for(knowledge._replace(schema=earlier.schema))
        still_holds = untouched(earlier.schema, knowledge.schema)
    current, renewed = [], {}
    widened = any(kind.is_new for kind in knowledge.schema.classes.values())  # an irrelevant text may tell of one
    stored = records.relevant(grounder.fingerprint, former.fingerprint, or_not=widened)
    for key, document, tagging, by, reading, filed_under in stored:
        if (
            reading
            and still_holds
            and by != grounder.fingerprint
            and not still_holds(*own_part(document, tagging), reading)
        ):
            reading = None
        if not reading:
            reading = renewed[key] = grounder.ground(*own_part(document, tagging))
        if reading.relevant:
            current.append(Record(key, document, tagging, reading, filed_under))
    return current, renewed
