"""A build, stage by stage: store the rows, tag and ground them, derive the graph, write it."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from extraction.records import Document, Unreadable
from kg.corrections.keeping import note_lapsed
from kg.derivation import Derived, Knowledge, derive
from kg.ontology.rejects import keep_rejects
from kg.sources import Record
from kg.stores.embedded import EmbeddedStore
from kg.workspace.erasing import erase_remains
from kg.workspace.folder import Folder
from kg.workspace.format import UNPUBLISHED
from kg.workspace.knowledge import stored_knowledge
from kg.workspace.readings import ground, grounder_for, tag
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress, Summary, silent, summarise

if TYPE_CHECKING:
    from extraction.tagging.tagger import Tagger

# Attaches, detaches or sets something. It stands only once the graph that follows from it is written.
Change = Callable[[RecordFile], object]
Check = Callable[[Derived], object]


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
    unreadable: Sequence[Unreadable] = (),
    disaster: str | None = None,
    tagger: "Tagger | None" = None,
    retag: bool = False,
    change: Change = lambda records: None,
    progress: Progress = silent,
) -> Summary:
    """A `tagger` also tags again those of the documents that another tagged, and with `retag` all that are stored."""
    known = records.count()
    with records.transaction(keep=False):  # a trial, since new texts are grounded as they are tagged
        earlier, knowledge = _make(change, records)
    with records.transaction():
        records.add([*documents, *unreadable], disaster=disaster, model=tagger.fingerprint if tagger else None)
        if tagger and retag:
            records.retag(tagger.fingerprint)
    tag(records, tagger, knowledge, progress)
    with _publishing(records, store):
        change(records)
        derived = _derive(records, knowledge, earlier, progress)
        _write(derived, records, store, progress)
    return summarise(documents, unreadable, derived, records, known=known)


@_without_cycle_collection()
def rederive(
    folder: Folder, change: Change, *, check: Check = lambda derived: None, progress: Progress = silent
) -> Summary:
    """Make a change and derive the graph again, with no tagging. If anything raises, `check` too, nothing changes."""
    store = EmbeddedStore(folder.graph_file)
    with folder.writing(create=False) as records:
        with _publishing(records, store):
            earlier, knowledge = _make(change, records)
            check(derived := _derive(records, knowledge, earlier, progress))
            _write(derived, records, store, progress)
        return summarise([], [], derived, records, known=records.count())


@_without_cycle_collection()
def preview(folder: Folder, vary: Callable[[Knowledge], Knowledge] = lambda knowledge: knowledge) -> Derived:
    """What the stored texts would give under other knowledge, less opinion. It stores nothing, and needs no lock."""
    return derive(*current_records(folder, vary), opinion=False)


def current_records(
    folder: Folder, vary: Callable[[Knowledge], Knowledge] = lambda knowledge: knowledge
) -> tuple[list[Record], Knowledge]:
    with folder.reading() as records, records.transaction():
        knowledge = vary(stored := stored_knowledge(records))
        return ground(records, knowledge, stored)[0], knowledge


def _make(change: Change, records: RecordFile) -> tuple[Knowledge, Knowledge]:
    """The knowledge before a change, and after it."""
    earlier, count = stored_knowledge(records), records.changes()
    change(records)
    return earlier, earlier if records.changes() == count else stored_knowledge(records)


@contextmanager
def _publishing(records: RecordFile, store: EmbeddedStore) -> Iterator[None]:
    with records.transaction():
        yield
    erase_remains(records, store)


def _derive(records: RecordFile, knowledge: Knowledge, earlier: Knowledge, progress: Progress) -> Derived:
    progress("Linking", 0, 3)
    current, renewed = ground(records, knowledge, earlier)
    records.save_readings(renewed.items(), grounder=grounder_for(knowledge).fingerprint)
    progress("Linking", 1, 3)
    return derive(current, knowledge)


def _write(derived: Derived, records: RecordFile, store: EmbeddedStore, progress: Progress) -> None:
    progress("Linking", 2, 3)
    note_lapsed(records, derived.corrector.lapsed)
    keep_rejects(records, derived)
    records.set(UNPUBLISHED, False)
    records.flush()
    store.write(derived.graph)
