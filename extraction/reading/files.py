"""Find the files that the user means, and read the rows of each in its format."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from extraction.reading import limits
from extraction.reading.articles import page_article, word_article
from extraction.reading.columns import Columns
from extraction.reading.decoding import Decoder
from extraction.reading.tables import NumberedRows
from extraction.reading.text_files import DELIMITERS, JSON, TextFile
from extraction.reading.workbooks import workbook_sheets
from ontology.errors import StormChainError

_STANDARD_INPUT = Path("-")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_PAGES = (".html", ".htm")
_SUFFIXES = (*JSON, *DELIMITERS, *_WORKBOOKS, *_PAGES, ".txt", ".docx")
# Articles that cannot be read. In a folder they are named, where pictures and the like are passed over.
_OTHER_ARTICLES = (".doc", ".wps", ".rtf", ".pdf", ".mht", ".mhtml")
_BLOCK = 1 << 18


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
    meant = (found for found in paths if is_readable(found) or path.is_fifo())
    if files := [File(found, _storable(found.relative_to(folder).as_posix())) for found in meant]:
        return files
    raise StormChainError(f"{path}: nothing to read. Give files that end in {', '.join(_SUFFIXES)}.")


def sheets_of(file: File, columns: Columns) -> dict[str | None, NumberedRows]:
    """A file's rows, by sheet where it has several."""
    source, suffix = str(file), file.path.suffix.lower()
    if suffix in _OTHER_ARTICLES:
        return {None: [(1, limits.BadRowError(f"{suffix} files are not read. Save it as .docx, .html or .txt."))]}
    if is_in_lines(file.path):
        return {None: _rows(file, text_file(file, columns))}
    data = b"".join(blocks(file, limits.ARTICLE_BYTES if suffix in _PAGES else limits.FILE_BYTES))
    if suffix in _WORKBOOKS:
        return workbook_sheets(data, columns, source)
    if suffix == ".docx":
        return {None: [(1, word_article(data, file.name, source))]}
    return {None: [(1, page_article(decode(data, source), file.name))]}


def is_readable(path: Path) -> bool:
    """Whether it is read, or named as unreadable, when it lies in a folder."""
    return path.suffix.lower() in (*_SUFFIXES, *_OTHER_ARTICLES)


def is_in_lines(path: Path) -> bool:
    """Whether it may have rows that can be read before its end."""
    return path.suffix.lower() not in (*_WORKBOOKS, *_PAGES, *_OTHER_ARTICLES, ".docx")


def text_file(file: File, columns: Columns) -> TextFile:
    return TextFile(file.name, file.path.suffix.lower(), str(file), columns)


def blocks(file: File, most_bytes: int) -> Iterator[bytes]:
    too_big = StormChainError(f"{file}: {limits.over('the file', most_bytes, 'bytes')} Split it.")
    piped, size = file.path == _STANDARD_INPUT, 0
    if not piped and file.path.stat().st_size > most_bytes:
        raise too_big
    with nullcontext(sys.stdin.buffer) if piped else file.path.open("rb") as stream:
        while block := stream.read(_BLOCK):
            if (size := size + len(block)) > most_bytes:
                raise too_big
            yield block


def decode(data: bytes, source: str) -> str:
    return Decoder(source).decode(data, last=True)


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


def _rows(file: File, text: TextFile) -> Iterator[tuple[int, object]]:
    for block in blocks(file, limits.FILE_BYTES):
        yield from text.feed(block)
    yield from text.finish()
