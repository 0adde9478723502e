"""A build, stage by stage: store the documents, tag and ground them, derive the graph, write it."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from extraction.grounding.grounder import Grounder
from extraction.records import Document
from extraction.tagging.tagger import Post, Tagger
from kg.derivation import Derived, Knowledge, derive
from kg.sources import Record
from kg.stores.embedded import EmbeddedStore
from kg.workspace.folder import Folder
from kg.workspace.knowledge import stored_knowledge
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress, Summary, silent, summarise

# Attaches, detaches or sets something, and is undone if it raises or leaves what cannot be read.
Change = Callable[[RecordFile], object]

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
    change: Change = lambda records: None,
) -> Summary:
    known = records.count()
    with records.transaction():
        change(records)
        knowledge = stored_knowledge(records)
        records.add(documents, filed_under=disaster, model=tagger.fingerprint if tagger else None)
    _tag(records, tagger, _grounder(knowledge), progress)
    with records.transaction():
        derived = _derive(records, knowledge, progress)
        _publish(derived, records, store, progress)
    return summarise(documents, derived, known=known, stored=records.count())


@_without_cycle_collection()
def rederive(
    folder: Folder, change: Change, *, check: Callable[[Derived], object] = bool, progress: Progress = silent
) -> Summary:
    """Make a change and derive the graph again, with no tagging. If anything raises, `check` too, nothing changes."""
    with folder.writing(create=False) as records, records.transaction():
        change(records)
        derived = _derive(records, stored_knowledge(records), progress)
        check(derived)
        _publish(derived, records, EmbeddedStore(folder.graph_file), progress)
        return summarise([], derived, known=records.count(), stored=records.count())


@_without_cycle_collection()
def preview(folder: Folder, vary: Callable[[Knowledge], Knowledge] = lambda knowledge: knowledge) -> Derived:
    """What the stored texts would give under other knowledge. It stores nothing, and needs no lock."""
    with folder.reading() as records, records.transaction():
        knowledge = vary(stored_knowledge(records))
        current, _ = _grounded(records, _grounder(knowledge))
    return derive(current, knowledge)


def _grounder(knowledge: Knowledge) -> Grounder:
    return Grounder(knowledge.schema)


def _grounded(records: RecordFile, grounder: Grounder) -> tuple[list[Record], list[Record]]:
    """The relevant records, and those of them whose cached reading had to be made again."""
    stale = records.stale(grounder.fingerprint)
    renewed = [record._replace(reading=grounder.ground(record.document, record.tagging)) for record in stale]
    return records.fresh(grounder.fingerprint) + renewed, renewed


def _derive(records: RecordFile, knowledge: Knowledge, progress: Progress) -> Derived:
    grounder = _grounder(knowledge)
    progress("Linking", 0, 3)
    current, renewed = _grounded(records, grounder)
    records.save_readings(renewed, grounder=grounder.fingerprint)
    progress("Linking", 1, 3)
    return derive(current, knowledge)


def _publish(derived: Derived, records: RecordFile, store: EmbeddedStore, progress: Progress) -> None:
    progress("Linking", 2, 3)
    records.flush()
    store.write(derived.graph)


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
