"""The interface's two languages. The code is written in English, and chinese.toml translates it."""

import locale
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Protocol

import msgspec

LANGUAGES = {"zh": "中文", "en": "English"}

_current = ContextVar("language", default="en")


class Labelled(Protocol):
    @property
    def label_zh(self) -> str: ...
    @property
    def label_en(self) -> str: ...


@contextmanager
def speaking(code: str) -> Iterator[None]:
    token = _current.set(code)
    try:
        yield
    finally:
        _current.reset(token)


def language() -> str:
    return _current.get()


def preferred(tag: str | None = None) -> str:
    """The language of a browser's tag, such as zh-CN, or else of this computer."""
    return "zh" if (tag or locale.getlocale()[0] or "").lower().startswith(("zh", "chinese")) else "en"


@cache
def chinese() -> dict[str, dict[str, str]]:
    return msgspec.toml.decode(Path(__file__).with_name("chinese.toml").read_bytes(), type=dict[str, dict[str, str]])


def translated(section: str, key: str, english: str) -> str:
    return chinese()[section].get(key, english) if language() == "zh" else english


def _(phrase: str, /, **values: object) -> str:
    return translated("phrases", phrase, phrase).format(**values)


def term(name: str) -> str:
    """A word of the graph's own vocabulary, such as `end_of_numbering` or `anxiety`."""
    return translated("terms", name, name.replace("_", " "))


def label(thing: Labelled) -> str:
    """Of a class or property of the ontology."""
    return thing.label_zh if language() == "zh" else thing.label_en
