"""Tell from the names of a table's columns which of them hold a document's fields."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from importlib.resources import files

from extraction.folding import fold
from ontology.errors import StormChainError

_KNOWN_NAMES: dict[str, list[str]] = tomllib.loads(
    files("extraction.reading").joinpath("columns.toml").read_text(encoding="utf-8")
)
_IGNORED = re.compile(r"\s|(?<=\w)[_-]|:$")
_LONGEST_NAME = 200


def plain_name(name: str) -> str:
    """One spelling for `Created At`, `created_at` and `createdAt`, and for 內容 and 内容."""
    return _plain_name(name[:_LONGEST_NAME])


@lru_cache(maxsize=1024)
def _plain_name(name: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKC", fold(name)).casefold())


class Columns:
    """The known names of each field's column, after any that the user has `chosen`."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        if unknown := sorted(chosen.keys() - _KNOWN_NAMES.keys()):
            raise StormChainError(f"There is no field {unknown[0]!r}. Choose from {', '.join(_KNOWN_NAMES)}.")
        self._chosen = dict(chosen)
        self._unseen = dict(chosen)
        self.find = lru_cache(maxsize=256)(self._find)

    def check_all_seen(self) -> None:
        """A chosen column may be missing from some files. Missing from all, it is mistyped."""
        for field, name in self._unseen.items():
            raise StormChainError(f"No input has a column {name!r} to read {field} from. Check its spelling.")

    def _find(self, header: tuple[str, ...]) -> dict[str, list[str]]:
        """The columns of each field that the header has, spelt as in the header."""
        present = {plain_name(name): name for name in reversed(header)}
        chosen = {field: found for field, name in self._chosen.items() if (found := _first([name], present))}
        for field, names in chosen.items():
            self._unseen.pop(field, None)
            present = {plain: name for plain, name in present.items() if name not in names}
        known = {field: found for field, names in _KNOWN_NAMES.items() if (found := _first(names, present))}
        columns = known | chosen
        if "text" in chosen and "comment" not in chosen:
            columns.pop("comment", None)
        for field, rival in (("parent_id", "id"), ("comment", "text"), ("title", "text")):
            if set(columns.get(field, ())) <= set(columns.get(rival, ())):
                columns.pop(field, None)
        return columns


def _first(choices: list[str], present: Mapping[str, str]) -> list[str] | None:
    for choice in choices:
        names = plain_name(choice).split("+")
        if all(name in present for name in names):
            return [present[name] for name in names]
    return None


def no_text_column(header: Iterable[str]) -> str:
    found = ", ".join(repr(name[:30]) for name in header if name.strip()) or "none"
    return f"no text column (found {found[:400]}). Say which it is with --column text=NAME."
