"""Add files to the workspace, or see what is read from one text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import islice
from os import sep
from pathlib import Path
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from app.blocks import reading
from app.language import _, term
from app.reader import Reader
from app.viewer import address
from app.viewer.panel import show
from app.viewer.session import carry_out, may_change, remembered
from app.viewer.settings import settings
from extraction.extractor import extract
from extraction.reading import read
from extraction.reading.columns import Columns
from extraction.reading.documents import named_values
from extraction.reading.files import files_at, sheets_of
from extraction.records import Intake
from extraction.tagging.tagger import Tagger
from kg.workspace.summary import Progress, Summary
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

_FIELDS = ("text", "time", "author")
_LONGEST_TEXT = 20_000


def add_page(reader: Reader) -> None:
    if address.tabs({"files": _("Upload files"), "text": _("Try one text")}) == "text":
        _try_text(reader)
    elif may_change(adding=True):
        _upload()


def _upload() -> None:
    files = st.file_uploader(_("Posts or news: CSV, Excel, JSON, text, HTML or Word"), accept_multiple_files=True)
    with st.container(horizontal=True):
        given = {
            field: st.text_input(_("Column for {field}", field=term(field)), placeholder=_("Found by its name")).strip()
            for field in _FIELDS
        }
        collected = st.date_input(_("Collected on"), None, help=_("Needed only for posting times such as 昨天."))
        disaster = st.text_input(_("Disaster"), placeholder=_("For texts that name none")).strip() or None
    if not files:
        return
    columns, ids = {field: name for field, name in given.items() if name}, tuple(file.file_id for file in files)

    def look() -> tuple[dict[str, dict[str, str | None]], Intake]:
        with _saved(files) as paths:
            return {path.name: _columns(path, columns) for path in paths}, read(
                *paths, columns=columns, collected=collected
            )

    def add(progress: Progress) -> Summary:
        with _saved(files) as paths:
            workspace = Workspace(settings().workspace)
            return workspace.add(*paths, columns=columns, collected=collected, disaster=disaster, progress=progress)

    found, added = remembered("preview", look, ids, columns, collected), st.session_state.setdefault("added", {})
    if st.button(_("Add to the workspace"), type="primary"):
        added[ids] = carry_out(add)
    show("files", reading.built(added[ids]) if ids in added else reading.preview(*found))


@contextmanager
def _saved(files: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Each under its own name, which its documents are cited by, in a folder of its own."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, str(n), Path(file.name).name) for n, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            path.parent.mkdir()
            path.write_bytes(file.getvalue())
        try:
            yield paths
        except StormChainError as error:
            message = str(error)
            for path in paths:
                message = message.replace(f"{path.parent}{sep}", "")
            raise StormChainError(message) from error


def _columns(path: Path, chosen: dict[str, str]) -> dict[str, str | None]:
    """The columns of a file's first record, each with the field that it is read as."""
    columns = Columns(chosen)
    rows = (row for rows in sheets_of(files_at(path)[0], columns).values() for _n, row in rows if isinstance(row, dict))
    header = tuple(name for row in islice(rows, 1) for name in named_values(row))
    return dict.fromkeys(header) | {name: field for field, names in columns.find(header).items() for name in names}


def _try_text(reader: Reader) -> None:
    from pandas import DataFrame

    text = st.text_area(_("A post or a paragraph of news. Nothing is stored."), max_chars=_LONGEST_TEXT, height=120)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        day = st.date_input(_("Posted on"), None, datetime(2000, 1, 1), width=200)
        st.button(_("Read it"), type="primary")
    if text.strip():
        documents = read(DataFrame([{"text": text, "time": day and datetime.combine(day, time(12))}])).documents
        for document, found in zip(documents, extract(documents, _tagger(), reader.schema), strict=True):
            show("text", reading.extracted(document.text, found, reader.schema))


@st.cache_resource(show_spinner=False)
def _tagger() -> Tagger:
    return Tagger()
