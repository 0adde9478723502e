"""A build, stage by stage: store the rows, tag and ground them, derive the graph, write it."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from extraction.records import Document, Unreadable
from extraction.workers.job import Workers
from extraction.workers.local import on_this_machine
from kg.corrections.keeping import note_lapsed
from kg.derivation import Derived, derive, derive_in_memory
from kg.graph import Graph
from kg.knowledge import Knowledge
from kg.ontology.rejects import keep_rejects
from kg.sources import Record
from kg.stores.embedded import EmbeddedStore
from kg.workspace.caches import patching
from kg.workspace.erasing import erase_remains
from kg.workspace.folder import Folder
from kg.workspace.format import UNPUBLISHED
from kg.workspace.knowledge import stored_knowledge
from kg.workspace.readings import grounder_for, renewed, tag
from kg.workspace.record_file import RecordFile
from kg.workspace.shelf import RecordShelf
from kg.workspace.storing import Added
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
    rows: Iterable[Document | Unreadable],
    records: RecordFile,
    store: EmbeddedStore,
    *,
    withdrawn: Iterable[Document] = (),
    disaster: str | None = None,
    tagger: "Tagger | None" = None,
    retag: bool = False,
    change: Change = lambda records: None,
    progress: Progress = silent,
    workers: Workers = on_this_machine,
) -> Summary:
    """A `tagger` also tags again those of the rows that another tagged, and with `retag` all that are stored."""
    with records.transaction(keep=False):  # a trial, since new texts are grounded as they are tagged
        earlier, knowledge = _make(change, records)
    with records.transaction():
        added = records.add(rows, withdrawn=withdrawn, disaster=disaster, model=tagger.fingerprint if tagger else None)
        if tagger and retag:
            records.retag(tagger.fingerprint)
    tag(records, tagger, knowledge, progress, workers)
    with records.transaction():
        change(records)
        derived = _publish(records, store, knowledge, earlier, progress=progress, workers=workers)
    erase_remains(records, store)
    return summarise(added, derived, records)


@_without_cycle_collection()
def rederive(
    folder: Folder, change: Change, *, check: Check = lambda derived: None, progress: Progress = silent
) -> Summary:
    """Make a change and update the graph, with no tagging. If anything raises, `check` too, nothing changes."""
    store = EmbeddedStore(folder.graph_file)
    with folder.writing(create=False) as records:
        with records.transaction():
            earlier, knowledge = _make(change, records)
            derived = _publish(records, store, knowledge, earlier, progress=progress, check=check)
        erase_remains(records, store)
        return summarise(Added(0, 0, 0, []), derived, records)


@_without_cycle_collection()
def preview(
    folder: Folder, vary: Callable[[Knowledge], Knowledge] = lambda knowledge: knowledge
) -> tuple[Graph, Derived]:
    """What the stored texts would give under other knowledge, less opinion. It stores nothing, and needs no lock."""
    with _shelf(folder, vary) as (shelf, knowledge):
        return derive_in_memory(shelf, knowledge, opinion=False)


def current_records(folder: Folder) -> tuple[list[Record], Knowledge]:
    with _shelf(folder, lambda knowledge: knowledge) as (shelf, knowledge):
        return list(shelf.records(shelf.keys())), knowledge


@contextmanager
def _shelf(folder: Folder, vary: Callable[[Knowledge], Knowledge]) -> Iterator[tuple[RecordShelf, Knowledge]]:
    with folder.reading() as records, records.transaction():
        knowledge = vary(stored := stored_knowledge(records))
        yield RecordShelf(records, dict(renewed(records, knowledge, stored))), knowledge


def _make(change: Change, records: RecordFile) -> tuple[Knowledge, Knowledge]:
    """The knowledge before a change, and after it."""
    earlier, count = stored_knowledge(records), records.changes()
    change(records)
    return earlier, earlier if records.changes() == count else stored_knowledge(records)


def _publish(
    records: RecordFile,
    store: EmbeddedStore,
    knowledge: Knowledge,
    earlier: Knowledge,
    *,
    progress: Progress,
    workers: Workers = on_this_machine,
    check: Check = lambda derived: None,
) -> Derived:
    progress("Linking", 0, 3)
    records.save_readings(renewed(records, knowledge, earlier, workers), grounder=grounder_for(knowledge).fingerprint)
    progress("Linking", 1, 3)
    with patching(records, store) as patch:
        check(derived := derive(records.db, RecordShelf(records), knowledge, patch))
        progress("Linking", 2, 3)
        note_lapsed(records, derived.corrector.lapsed)
        keep_rejects(records, derived.totals.rejects)
        records.set(UNPUBLISHED, False)
    return derived
