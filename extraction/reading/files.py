"""Find the files that the user means, and read each in its format."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from extraction.reading.documents import documents_from_numbered_rows
from extraction.reading.tables import NumberedRows, delimited_rows, workbook_sheets
from extraction.records import Document
from ontology.errors import StormChainError

_STANDARD_INPUT = Path("-")
_JSON = (".jsonl", ".ndjson", ".json")
_DELIMITERS = {".csv": ",\t;", ".tsv": "\t,;"}
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SUFFIXES = (*_JSON, *_DELIMITERS, *_WORKBOOKS)
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]
_BETWEEN_RECORDS = re.compile(r"[\s\ufeff,\[\]]*")


def read_documents(paths: Iterable[Path]) -> Iterator[Document]:
    """The documents of files and folders, in order. `-` is JSON Lines on standard input."""
    try:
        # Every path is checked first, so that a mistyped last one does not waste a long run.
        for file in [file for path in paths for file in _files_at(path)]:
            yield from _read(file)
    except OSError as error:
        raise StormChainError(f"{error.filename or '-'}: {error.strerror}. Check that it can be opened.") from error


def _files_at(path: Path) -> list[Path]:
    if path == _STANDARD_INPUT:
        return [path]
    if not path.exists():
        raise StormChainError(f"{path}: no such file or folder. Check the path.")
    files = list(_files_under(path)) if path.is_dir() else [path]
    if readable := [file for file in files if file.suffix.lower() in _SUFFIXES]:
        return readable
    raise StormChainError(f"{path}: nothing to read. Give files that end in {', '.join(_SUFFIXES)}.")


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if not path.is_dir():
            yield path
        elif not path.is_symlink():  # a link can lead back to its own folder
            yield from _files_under(path)


def _read(path: Path) -> Iterator[Document]:
    if path == _STANDARD_INPUT:
        source = name = "standard input"
        data = sys.stdin.buffer.read()
    else:
        # A name from an archive made on Windows may not be valid Unicode, and could then not be stored.
        source, name = str(path), path.name.encode(errors="replace").decode()
        data = path.read_bytes()
    suffix = path.suffix.lower()
    if suffix in _WORKBOOKS:
        parts = workbook_sheets(data, source)
    elif suffix in _DELIMITERS:
        parts = [(source, delimited_rows(_decode(data, source), source, delimiters=_DELIMITERS[suffix]))]
    else:
        parts = [(source, _json_rows(_decode(data, source), source))]
    for part, rows in parts:
        yield from documents_from_numbered_rows(rows, part, file=name)


def _decode(data: bytes, source: str) -> str:
    # The library's scores are not used: they turn away posts full of symbols, and take some short UTF-8 for GB18030.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"))
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise StormChainError(f"{source}: not UTF-8, GB18030 or UTF-16 text. Save it again as UTF-8.")
    return str(match)


def _json_rows(text: str, source: str) -> NumberedRows:
    """Records by the line they start on, whether they come one a line or in an array."""
    decoder = json.JSONDecoder(strict=False)
    number, start, end = 1, 0, 0
    while (gap := _BETWEEN_RECORDS.match(text, end)) and gap.end() < len(text):
        number += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise StormChainError(f"{source}, row {number}: invalid JSON ({error}). Mend or delete it.") from error
        yield number, record
    if text.lstrip().startswith("[") and "]" not in text[end:]:
        raise StormChainError(f"{source}, row {number}: the JSON array is cut short after this row. Export it again.")
