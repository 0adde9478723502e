"""Whether a text is an official voice or the public's."""

from typing import Literal

from extraction.folding import fold
from extraction.records import Document
from kg.opinion.lists import DATA

Voice = Literal["official", "public", "unknown"]


def shipped_accounts() -> str:
    return (DATA / "accounts.txt").read_text("utf-8")


class Accounts:
    """A list of accounts, in the form that data/accounts.txt describes."""

    def __init__(self, listing: str) -> None:
        entries = [entry for line in listing.splitlines() if (entry := _plain(line.partition("#")[0]))]
        self._endings = tuple(entry[1:] for entry in entries if entry.startswith("*"))
        self._public = {entry[1:] for entry in entries if entry.startswith("!")}
        self._official = set(entries)

    def voice(self, document: Document) -> Voice:
        """A listed name outranks the file's verification field, which outranks the look of a name."""
        name = _plain(document.author or "")
        if name in self._public:
            return "public"
        if name in self._official:
            return "official"
        if document.official is not None:
            return "official" if document.official else "public"
        return "official" if name and name.endswith(self._endings) else "unknown"


def _plain(name: str) -> str:
    return fold(name).strip().removeprefix("@").lower()
