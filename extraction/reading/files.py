"""Find the files that the user means, and read the rows of each in its format."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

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
# Articles that cannot be read. In a folder they are named, where pictures and the like are passed over.
_OTHER_ARTICLES = (".doc", ".wps", ".rtf", ".pdf", ".mht", ".mhtml")
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]
_LIST_OPENS = re.compile(rb"[\s\x00\x80-\xff]{0,100}\[")  # after any byte-order mark


class File(NamedTuple):
    """`name` is what its documents are cited by: its own name, or its path below the folder that was given."""

    path: Path
    name: str

    def __str__(self) -> str:
        return self.name if self.path == _STANDARD_INPUT else _storable(str(self.path))


def check_exists(path: Path) -> None:
    if path != _STANDARD_INPUT and not path.exists():
        raise StormChainError(f"{path}: no such file or folder. Check the path.")


def files_at(path: Path) -> list[File]:
    if path == _STANDARD_INPUT:
        return [File(path, "standard input")]
    check_exists(path)
    folder, paths = (path, files_under(path)) if path.is_dir() else (path.parent, iter([path]))
    meant = (found for found in paths if found.suffix.lower() in (*_SUFFIXES, *_OTHER_ARTICLES) or path.is_fifo())
    if files := [File(found, _storable(found.relative_to(folder).as_posix())) for found in meant]:
        return files
    raise StormChainError(f"{path}: nothing to read. Give files that end in {', '.join(_SUFFIXES)}.")


def sheets_of(file: File, columns: Columns) -> dict[str | None, NumberedRows]:
    """A file's rows, by sheet where it has several."""
    source, suffix = str(file), file.path.suffix.lower()
    if suffix in _OTHER_ARTICLES:
        return {None: [(1, limits.BadRowError(f"{suffix} files are not read. Save it as .docx, .html or .txt."))]}
    data = _contents(
        file,
        limits.ARTICLE_BYTES if suffix in _PAGES else limits.FILE_BYTES,
        in_lines=suffix not in (*_WORKBOOKS, *_PAGES, ".docx", ".json"),
    )
    if suffix in _WORKBOOKS:
        return workbook_sheets(data, columns, source)
    if suffix == ".docx":
        return {None: [(1, word_article(data, file.name, source))]}
    text = decode(data, source)
    if suffix in _PAGES:
        return {None: [(1, page_article(text, file.name))]}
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


def _contents(file: File, most_bytes: int, *, in_lines: bool) -> bytes:
    """A file `in_lines` holds a row a line, unless it is a JSON list."""
    too_big = StormChainError(f"{file}: {limits.over('the file', most_bytes, 'bytes')} Split it.")
    piped = file.path == _STANDARD_INPUT
    if not piped and file.path.stat().st_size > most_bytes:
        raise too_big
    with nullcontext(sys.stdin.buffer) if piped else file.path.open("rb") as stream:
        data, line_start = io.BytesIO(), 0
        while block := stream.read(1 << 16):
            if (line_end := max(block.rfind(b"\n"), block.rfind(b"\r"))) >= 0:
                line_start = data.tell() + line_end
            in_lines = in_lines and bool(data.tell() or not _LIST_OPENS.match(block))
            data.write(block)
            if data.tell() > most_bytes:
                raise too_big
            if in_lines and data.tell() - line_start > limits.LINE_BYTES:
                row = data.getvalue().count(b"\n") + 1
                too_long = limits.over("the line", limits.LINE_BYTES, "bytes")
                raise StormChainError(f"{file}, row {row}: {too_long} Split it up, or delete it.")
    return data.getvalue()


def decode(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    # The library's scores are not used: they turn away posts full of symbols, and take some short UTF-8 for GB18030.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"))
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise StormChainError(f"{source}: not UTF-8, GB18030 or UTF-16 text. Save it again as UTF-8.")
    return str(match)
