"""The official names of cyclones. A storm need not be listed here: the list only joins spellings and dates names."""

import re
from pathlib import Path
from typing import NamedTuple

_NUMBER = re.compile(r"\d{1,2}号")


class OfficialName(NamedTuple):
    chinese: str
    retired: int | None  # the last year in which a storm bore it


def spelling(name: str) -> str:
    """KONG-REY, Kong-rey and Kongrey are one name."""
    return re.sub("[- ]", "", name).capitalize() if name.isascii() else name


def _read(path: Path) -> dict[str, OfficialName]:
    names: dict[str, OfficialName] = {}
    for words in (line.split() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")):
        retired = int(words.pop()) if words[-1].isdigit() else None
        names |= dict.fromkeys(map(spelling, words), OfficialName(words[1], retired))
    return names


OFFICIAL_NAMES = _read(Path(__file__).with_suffix(".txt"))


def standard_name(name: str) -> str:
    """The mainland's Chinese name, where the list has one."""
    official = OFFICIAL_NAMES.get(spelling(name))
    return official.chinese if official else spelling(name)


def number_name(number: int) -> str:
    """What a cyclone is called by a text that gives only its number in the year."""
    return f"{number}号"


def is_number(name: str) -> bool:
    return bool(_NUMBER.fullmatch(name))
