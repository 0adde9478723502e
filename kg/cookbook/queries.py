"""The named queries, read from the TOML files beside this one."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ontology.errors import StormChainError

Kind = Literal["disaster", "place", "class", "property", "level", "emotion", "integer", "text"]

TOPICS = ("chains", "losses", "times", "responses", "opinion", "evidence")


class Parameter(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: Kind
    default: str | int | None = None

    def __str__(self) -> str:
        return self.name if self.default is None else f"{self.name}={self.default}"


class Query(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    topic: str
    question: str
    parameters: tuple[Parameter, ...]
    cypher: str
    note: str = ""


@cache
def cookbook() -> dict[str, Query]:
    return {
        name: msgspec.convert({"name": name, "topic": topic, **fields}, Query)
        for topic in TOPICS
        for name, fields in msgspec.toml.decode(Path(__file__).with_name(f"{topic}.toml").read_bytes()).items()
    }


def is_name(text: str) -> bool:
    """One word is never a whole Cypher query."""
    return bool(re.fullmatch(r"[\w-]+", text.strip()))


def find_query(name: str) -> Query:
    wanted = name.strip().lower().replace("_", "-")
    if wanted not in cookbook():
        hint = suggestion(wanted, cookbook())
        raise StormChainError(f"No query is called {name}. {hint}`stormchain query --list` lists them.")
    return cookbook()[wanted]


def suggestion(wanted: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest name, if any is near."""
    names = list(known)
    near = [name for name in names if wanted.lower() in name.lower()] + get_close_matches(wanted, names, n=1)
    return f"Did you mean {near[0]}? " if near else ""
