"""A build, stage by stage: store the documents, tag and ground them, derive the graph, write it."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from extraction.grounding.grounder import Grounder
from extraction.records import Document
from extraction.tagging.tagger import Post, Tagger
from kg.derivation import derive
from kg.sources import Record
from kg.stores.embedded import EmbeddedStore
from kg.workspace.knowledge import stored_knowledge
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress, Summary, summarise

_SAVE_EVERY = 500


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A build makes millions of records that all stay alive, and Python would search them again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_without_cycle_collection()
def build(
    documents: Sequence[Document],
    records: RecordFile,
    store: EmbeddedStore,
    *,
    disaster: str | None,
    tagger: Tagger | None,
    progress: Progress,
) -> Summary:
    knowledge, known = stored_knowledge(records), records.count()
    grounder = Grounder(knowledge.schema)
    records.add(documents, filed_under=disaster, model=tagger.fingerprint if tagger else None)
    _tag(records, tagger, grounder, progress)
    stale = records.stale(grounder.fingerprint)
    readings = ((key, grounder.ground(document, tagging)) for key, document, tagging in stale)
    records.save_readings(readings, grounder=grounder.fingerprint)
    progress("Linking", 0, 2)
    derived = derive(records.relevant(), knowledge)
    progress("Linking", 1, 2)
    store.write(derived.graph)
    progress("Linking", 2, 2)
    return summarise(documents, derived, known=known, stored=records.count())


def _tag(records: RecordFile, tagger: Tagger | None, grounder: Grounder, progress: Progress) -> None:
    """Tag each distinct text once, saving as it goes, so that an interrupted build carries on where it stopped."""
    by_text: dict[Post, list[tuple[str, Document]]] = defaultdict(list)
    for key, document in records.untagged().items():
        by_text[Post(document.text, document.parent_text)].append((key, document))
    if not by_text:
        return
    tagger, done, total = tagger or Tagger(), 0, sum(map(len, by_text.values()))
    progress("Tagging", done, total)
    tagged = (
        Record(key, document, tagging, grounder.ground(document, tagging))
        for tagging, alike in zip(tagger.tag(by_text), by_text.values(), strict=True)
        for key, document in alike
    )
    while batch := list(islice(tagged, _SAVE_EVERY)):
        records.save_tags(batch, model=tagger.fingerprint, grounder=grounder.fingerprint)
        progress("Tagging", done := done + len(batch), total)
