"""Find the texts that are near copies of each other, without comparing all pairs."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from datetime import datetime, timedelta

import numpy as np

from extraction.folding import fold

_COSINE = 0.9
_DECORATION = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|O?网页链接|展开全文c?|收起全文d?|[\W_]")
# Strangers write the same few words in different storms, and an agency the same bulletin in different years.
SHORT_TEXT = 30
_SHORT_REACH, _LONG_REACH = timedelta(days=2), timedelta(days=180)
# MinHash in 10 bands of 3 misses about one pair in 2,000 at the threshold, and always the same pair.
_BANDS, _ROWS = 10, 3
# Texts from one template crowd the same buckets. Looking only this far back keeps the search linear.
_MOST_COMPARED = 20
_MULTIPLIERS = np.random.RandomState(0).randint(2**62, size=(_BANDS * _ROWS + 3, 1), dtype=np.uint64) * 4 + 1


def copy_groups(texts: Sequence[str], times: Sequence[datetime | None], facts: Sequence[Hashable]) -> list[list[int]]:
    """Groups of indexes, earliest first. Copies have equal `facts`, and are linked by a cosine of 0.9."""
    by_facts: dict[Hashable, list[int]] = defaultdict(list)
    for index, fact in enumerate(facts):
        by_facts[fact].append(index)
    return [group for alike in by_facts.values() for group in _copies_among(alike, texts, times)]


def bare_words(text: str) -> str:
    """A text without the links, names and punctuation that differ between its copies."""
    return _DECORATION.sub("", fold(text)) or text


def _copies_among(alike: list[int], texts: Sequence[str], times: Sequence[datetime | None]) -> list[list[int]]:
    if len(alike) == 1:
        return [alike]
    versions: dict[str, list[int]] = defaultdict(list)
    for index in alike:
        versions[bare_words(texts[index])].append(index)
    groups: list[list[int]] = []
    for component in _components(list(versions)):
        particular = any(len(words) >= SHORT_TEXT or re.search(r"\d", words) for words in component)
        reach = _LONG_REACH if particular else _SHORT_REACH
        members = (index for words in component for index in versions[words])
        last = None
        groups.append([])
        for index in sorted(members, key=lambda i: (times[i] or datetime.max, i)):
            if last and (time := times[index]) and time - last > reach:
                groups.append([])
            groups[-1].append(index)
            last = times[index]
    return groups


def _components(texts: list[str]) -> list[list[str]]:
    """The texts that are joined, directly or through others, by being near."""
    leaders = list(range(len(texts)))

    def leader(n: int) -> int:
        while leaders[n] != n:
            leaders[n] = leaders[leaders[n]]
            n = leaders[n]
        return n

    grams = list(map(_grams, texts))
    buckets: dict[bytes, list[int]] = defaultdict(list)
    for n, own_grams in enumerate(grams):
        hashes = np.fromiter(own_grams, np.uint64) * _MULTIPLIERS[3:]
        own = [buckets[band.tobytes()] for band in hashes.min(1).reshape(_BANDS, _ROWS)]
        for other in {other for bucket in own for other in bucket[-_MOST_COMPARED:]}:
            if leader(other) != leader(n) and _near(own_grams, grams[other]):
                leaders[leader(other)] = leader(n)
        for bucket in own:
            bucket.append(n)
    components: dict[int, list[str]] = defaultdict(list)
    for n, text in enumerate(texts):
        components[leader(n)].append(text)
    return list(components.values())


def _grams(text: str) -> set[int]:
    """The hashes of a text's runs of three characters."""
    codes = np.frombuffer(text.ljust(3).encode("utf-32-le"), np.uint32).astype(np.uint64)
    hashes = codes[:-2] * _MULTIPLIERS[0] + codes[1:-1] * _MULTIPLIERS[1] + codes[2:] * _MULTIPLIERS[2]
    return set((hashes ^ (hashes >> 32)).tolist())


def _near(a: set[int], b: set[int]) -> bool:
    return len(a & b) ** 2 >= _COSINE**2 * len(a) * len(b)
