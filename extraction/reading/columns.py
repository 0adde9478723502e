"""Tell from the names of a table's columns which of them hold a document's fields."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from ontology.errors import StormChainError

_KNOWN_NAMES: dict[str, list[str]] = tomllib.loads(
    files("extraction.reading").joinpath("columns.toml").read_text(encoding="utf-8")
)
_IGNORED = re.compile(r"[\s\ufeff\u200b]|(?<=\w)[_-]")


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """One spelling for `Created At`, `created_at` and `createdAt`."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", name).casefold())


@lru_cache(maxsize=256)
def find_columns(header: tuple[str, ...]) -> dict[str, list[str]]:
    """The columns of each field that the header has, spelt as in the header."""
    present = {plain_name(name): name for name in reversed(header)}
    found = {}
    for field, choices in _KNOWN_NAMES.items():
        for choice in choices:
            names = plain_name(choice).split("+")
            if all(name in present for name in names):
                found[field] = [present[name] for name in names]
                break
    return found


def no_text_column(where: str, header: Iterable[str]) -> StormChainError:
    found = ", ".join(repr(name[:30]) for name in header if name.strip()) or "none"
    return StormChainError(f"{where}: no text column (found {found[:400]}). Name the column of texts 'text' or '正文'.")
