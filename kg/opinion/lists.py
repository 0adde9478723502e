"""The word lists in `data`."""

import re
from functools import cache, lru_cache
from pathlib import Path

DATA = Path(__file__).with_name("data")

_CHINESE_OR_CODE = re.compile(r"[一-鿿]|[A-Z]\d{2,4}$")


def word_lines(name: str) -> list[list[str]]:
    return [line.split() for line in (DATA / f"{name}.txt").read_text("utf-8").splitlines() if line[:1] != "#"]


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in word_lines(name) for word in line)


@lru_cache(maxsize=2**17)
def is_telling(word: str) -> bool:
    """Whether a word could tell one subject from another."""
    common = word in word_list("common-words") or word in word_list("stop-words")
    return len(word) > 1 and not common and bool(_CHINESE_OR_CODE.match(word))
