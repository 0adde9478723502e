"""The word lists in `data`."""

from functools import cache
from pathlib import Path

DATA = Path(__file__).with_name("data")


@cache
def word_list(name: str) -> frozenset[str]:
    lines = (DATA / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def is_telling(word: str) -> bool:
    """Whether a word could tell one subject from another."""
    common = word in word_list("common-words") or word in word_list("stop-words")
    return len(word) > 1 and not common and word[0].isalpha() and not (word.isascii() and word.isalpha())
