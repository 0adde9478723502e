"""`Workspace.texts`: what became of each row, and the removal of files, posts and authors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from os import PathLike, fspath
from typing import Literal, get_args

from msgspec import Struct

from extraction.records import Document
from kg.stores.embedded import EmbeddedStore
from kg.workspace.folder import Folder
from kg.workspace.holding import document_key
from kg.workspace.removal import Removal, remove_rows
from kg.workspace.summary import Progress, silent
from ontology.errors import StormChainError

Group = Literal["kept", "copy", "irrelevant", "repeated", "unreadable", "waiting"]
GROUPS: tuple[Group, ...] = get_args(Group)


class TextRow(Struct, frozen=True):
    """`copy_of` is the key of the text that was kept in its place, and `reason` says why it is unreadable."""

    group: Group
    file: str | None
    sheet: str | None
    row: int | None
    key: str | None = None
    id: str | None = None
    time: datetime | None = None
    author: str | None = None
    text: str | None = None
    copy_of: str | None = None
    reason: str | None = None


class Texts:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def list(self, group: Group | None = None) -> Sequence[TextRow]:
        """Every row, or those of one group, in the order of their files. Numbers are masked as in the graph."""
        if group not in (None, *GROUPS):
            raise StormChainError(f"There is no group {group}. Give one of {', '.join(GROUPS)}.")
        return sorted(self._rows(group), key=lambda row: (row.file or "", row.sheet or "", row.row or 0, row.key or ""))

    def counts(self) -> dict[str, dict[Group, int]]:
        """For each file, how many of its rows are in each group."""
        counts = Counter((row.file or "", row.group) for row in self._rows(None, masked=False))
        return {file: {group: counts[file, group] for group in GROUPS} for file, _ in sorted(counts)}

    def remove(
        self,
        *,
        files: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        posts: str | Iterable[str] = (),
        authors: str | Iterable[str] = (),
        copies: bool = False,
        progress: Progress = silent,
    ) -> Removal:
        """Take rows out of the workspace's files for good. `copies` also takes other posts with the same words."""
        from kg.workspace.building import build

        given = [[each] if isinstance(each, str | PathLike) else each for each in (files, posts, authors)]
        with self._folder.writing(create=False) as records:
            removal = remove_rows(records, *([fspath(one) for one in each] for each in given), copies=copies)
            build([], records, EmbeddedStore(self._folder.graph_file), progress=progress)
        return removal

    def _rows(self, wanted: Group | None, *, masked: bool = True) -> Iterator[TextRow]:
        from kg.masking import mask

        with self._folder.reading() as records, records.transaction():
            documents, repeats, unreadable = records.documents(), records.repeats(), records.unreadable()
            irrelevant, hide = records.irrelevant(), mask if masked and records.setting("masked") != 0 else str
        shown, originals = self._in_the_graph()

        def row(group: Group, key: str, d: Document, copy_of: str | None) -> TextRow:
            author = d.author and hide(d.author)
            return TextRow(group, d.file, d.sheet, d.row, key, d.id, d.time, author, hide(d.text), copy_of)

        for key, document in documents.items():
            group: Group = "copy" if key in originals else "kept" if key in shown else "waiting"
            group = "irrelevant" if key in irrelevant and key not in shown else group
            if wanted in (None, group) and not document.quoted:
                yield row(group, key, document, originals.get(key))
        for document in repeats if wanted in (None, "repeated") else ():
            yield row("repeated", key := document_key(document), document, key)
        for bad in unreadable if wanted in (None, "unreadable") else ():
            yield TextRow("unreadable", bad.file, bad.sheet, bad.row, reason=hide(bad.reason))

    def _in_the_graph(self) -> tuple[set[str], dict[str, str]]:
        if not self._folder.has_graph():
            return set(), {}
        store = self._folder.store()
        shown = store.query("MATCH (d:Document) RETURN d.key AS key").rows
        copies = store.query("MATCH (c:Document)-[:COPY_OF]->(d:Document) RETURN c.key AS copy, d.key AS kept").rows
        return {row["key"] for row in shown}, {row["copy"]: row["kept"] for row in copies}
