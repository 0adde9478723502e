"""How much one text, row or file may hold. Each limit is well above what collectors and spreadsheets write."""

import io
import zlib
from zipfile import BadZipFile, ZipFile, is_zipfile

from ontology.errors import StormChainError

TEXT_CHARACTERS = 200_000
ROW_CHARACTERS = 2_000_000
LINE_BYTES = 10_000_000  # a longer line is not even read to its end
NESTING = 50
FILE_BYTES = 1_000_000_000  # also what a workbook may unpack to
ARTICLE_BYTES = 20_000_000  # of a page, or of the text in a Word file
SHEET_CELLS = 50_000_000
PACKING = 200  # how many times its own size a file may unpack to, once that is over ARTICLE_BYTES

# What a damaged archive raises. An encrypted one raises RuntimeError.
ARCHIVE_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class BadRowError(Exception):
    """Why one row cannot be read, and how to mend it. The rest of its file is kept."""


def over(what: str, limit: int, unit: str) -> str:
    return f"{what} is over the limit of {limit:,} {unit}."


def row_too_long() -> BadRowError:
    return BadRowError(f"{over('the row', ROW_CHARACTERS, 'characters')} Split it up.")


def check_unpacked_size(data: bytes, source: str, limit: int, suffixes: tuple[str, ...] = ("",)) -> None:
    """Refuse an archive whose parts with those suffixes would fill the memory."""
    limit = min(limit, max(PACKING * len(data), ARTICLE_BYTES))
    if is_zipfile(io.BytesIO(data)):
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist() if part.filename.endswith(suffixes)) > limit:
                raise StormChainError(f"{source}: {over('its unpacked size', limit, 'bytes')} Split it.")
