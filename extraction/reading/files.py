"""Find the files that the user means, and read the rows of each in its format."""

import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from extraction.reading import limits
from extraction.reading.articles import page_article, text_article, word_article
from extraction.reading.columns import Columns
from extraction.reading.delimited import delimited_rows, is_table
from extraction.reading.json_records import is_json, json_rows
from extraction.reading.tables import NumberedRows
from extraction.reading.workbooks import workbook_sheets
from ontology.errors import StormChainError

_STANDARD_INPUT = Path("-")
_JSON = (".jsonl", ".ndjson", ".json")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PAGES = (".html", ".htm")
_SUFFIXES = (*_JSON, *_DELIMITERS, *_WORKBOOKS, *_PAGES, ".txt", ".docx")
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]


class File(NamedTuple):
    """`name` is what its documents are cited by: its own name, or its path below the folder that was given."""

    path: Path
    name: str

    def __str__(self) -> str:
        return self.name if self.path == _STANDARD_INPUT else _storable(str(self.path))


def files_at(path: Path) -> list[File]:
    if path == _STANDARD_INPUT:
        return [File(path, "standard input")]
    if not path.exists():
        raise StormChainError(f"{path}: no such file or folder. Check the path.")
    folder, paths = (path, files_under(path)) if path.is_dir() else (path.parent, iter([path]))
    readable = (found for found in paths if found.suffix.lower() in _SUFFIXES or path.is_fifo())
    if files := [File(found, _storable(found.relative_to(folder).as_posix())) for found in readable]:
        return files
    raise StormChainError(f"{path}: nothing to read. Give files that end in {', '.join(_SUFFIXES)}.")


def sheets_of(file: File, columns: Columns) -> dict[str | None, NumberedRows]:
    """A file's rows, by sheet where it has several."""
    data, source, suffix = _contents(file), str(file), file.path.suffix.lower()
    if suffix in _WORKBOOKS:
        return workbook_sheets(data, columns, source)
    if suffix == ".docx":
        return {None: [(1, word_article(data, file.name, source))]}
    text = decode(data, source)
    if suffix in _PAGES:
        return {None: [(1, page_article(text, file.name, source))]}
    # Standard input has no suffix, and Excel saves its "Unicode text" tables as .txt.
    if suffix in _JSON or (suffix not in _DELIMITERS and is_json(text)):
        return {None: json_rows(text, columns, source)}
    if suffix in _DELIMITERS or is_table(text, columns):
        return {None: delimited_rows(text, columns, source, usual=_DELIMITERS.get(suffix, "\t"))}
    return {None: [(1, text_article(text, file.name))]}


def files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink() and not _holds_parts_of_a_page(path):  # a link can lead back to its own folder
            yield from files_under(path)


def _holds_parts_of_a_page(folder: Path) -> bool:
    """A browser saves a page's frames and scripts beside it."""
    page = folder.name.removesuffix("_files")
    return page != folder.name and any((folder.parent / f"{page}{suffix}").exists() for suffix in _PAGES)


def _storable(name: str) -> str:
    """A name from an archive made on Windows may not be valid Unicode."""
    return name.encode(errors="replace").decode()


def _contents(file: File) -> bytes:
    too_big = StormChainError(f"{file}: {limits.over('the file', limits.FILE_BYTES, 'bytes')} Split it.")
    piped = file.path == _STANDARD_INPUT
    if not piped and file.path.stat().st_size > limits.FILE_BYTES:
        raise too_big
    with nullcontext(sys.stdin.buffer) if piped else file.path.open("rb") as stream:
        data = io.BytesIO()
        while block := stream.read(1 << 20):
            data.write(block)
            if data.tell() > limits.FILE_BYTES:
                raise too_big
    return data.getvalue()


def decode(data: bytes, source: str) -> str:
    # The library's scores are not used: they turn away posts full of symbols, and take some short UTF-8 for GB18030.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"))
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise StormChainError(f"{source}: not UTF-8, GB18030 or UTF-16 text. Save it again as UTF-8.")
    return str(match)
