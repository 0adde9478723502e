"""Find the texts that are near copies of each other, without comparing all pairs."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.folding import fold

SHORT_TEXT = 30
_COSINE = 0.9
_DECORATION = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|O?网页链接|展开全文c?|收起全文d?|[\W_]")
_DIGIT = re.compile(r"\d")
# MinHash in 10 bands of 3 misses about one pair in 2,000 at the threshold, and always the same pair.
_BANDS, _ROWS = 10, 3
_AGREEING = 15  # of the 30 hashes. At the threshold 24 agree, and fewer than these once in 50,000
# Texts from one template crowd the same buckets. Looking only this far along one keeps the search linear.
_MOST_COMPARED = 10
_MULTIPLIERS = np.random.RandomState(0).randint(2**62, size=_BANDS * _ROWS + 3, dtype=np.uint64) * 4 + 1

Mask = NDArray[np.bool_]
Indexes = NDArray[np.int64]


class Versions(NamedTuple):
    """Distinct wordings, in an order that follows from their content. Only those of one kind can be copies."""

    kinds: Indexes
    signatures: bytes
    were: Mask
    are: Mask
    leaders: Indexes  # of those that were, the first that each was joined to
    words: Callable[[int], str]


def bare_words(text: str) -> str:
    """A text without the links, names and punctuation that differ between its copies."""
    return _DECORATION.sub("", fold(text)) or text


def is_particular(words: str) -> bool:
    """Whether strangers are unlikely to write the same."""
    return len(words) >= SHORT_TEXT or bool(_DIGIT.search(words))


def signatures(texts: Sequence[str]) -> list[bytes]:
    """The MinHash of each text's runs of three characters."""
    if not texts:
        return []
    padded = [text.ljust(3) for text in texts]
    ends = np.cumsum([len(text) for text in padded])
    # Every other stretch is the two runs that reach from one text into the next.
    bounds = np.column_stack([np.r_[0, ends[:-1]], ends - 2]).ravel()[:-1]
    grams = (_grams("".join(padded)) >> np.uint64(32)).astype(np.uint32)
    least = [np.minimum.reduceat(grams * factor, bounds)[::2] for factor in _MULTIPLIERS[3:].astype(np.uint32)]
    return [row.tobytes() for row in np.column_stack(least).astype("<u2")]


def join_copies(versions: Versions) -> tuple[list[int], Mask]:
    """The first version that each is now joined to, directly or through others, and which may have lost a partner.

    Only the pairs that are new are compared, and those of a group that has lost one.
    """
    were, are, former, count = versions.were, versions.are, versions.leaders, len(versions.kinds)
    old, new = (_pairs(versions, among, were != are) for among in (were, are))
    lost = np.setdiff1d(old, new, assume_unique=True)
    parted = former[lost // count][former[lost // count] == former[lost % count]]
    broken = np.isin(former, np.r_[parted, former[were & ~are]]) & were
    inside = _pairs(versions, are, broken)
    inside = inside[broken[inside // count] & (former[inside // count] == former[inside % count])]
    leaders: list[int] = np.where(broken, np.arange(count), former).tolist()

    def leader(n: int) -> int:
        while leaders[n] != n:
            leaders[n] = leaders[leaders[n]]
            n = leaders[n]
        return n

    @lru_cache(maxsize=512)
    def grams(n: int) -> set[int]:
        return set(_grams(versions.words(n).ljust(3)).tolist())

    for pair in np.union1d(np.setdiff1d(new, old, assume_unique=True), inside).tolist():
        a, b = divmod(pair, count)
        if leader(a) != leader(b) and _near(grams(a), grams(b)):
            first, second = sorted((leader(a), leader(b)))
            leaders[second] = first
    return list(map(leader, range(count))), broken


def _pairs(versions: Versions, among: Mask, around: Mask) -> Indexes:
    """The pairs worth comparing in the buckets that some versions fall in, each as one number."""
    if not (among.any() and around.any()):
        return np.empty(0, np.int64)
    hashes = np.frombuffer(versions.signatures, "<u2").reshape(-1, _BANDS * _ROWS)
    bands = (hashes.reshape(-1, _BANDS, _ROWS) @ (1 << 16 * np.arange(_ROWS, dtype=np.int64))).T
    found = [np.empty(0, np.int64)]
    for n, band in enumerate(bands):
        buckets = band ^ versions.kinds
        rows = np.flatnonzero(among & np.isin(buckets, buckets[around]))
        # In a crowded bucket, those that agree in the next bands too lie side by side.
        rows = rows[np.lexsort((*(bands[n - further][rows] for further in (3, 2, 1)), buckets[rows]))]
        for apart in range(1, _MOST_COMPARED + 1):
            together = buckets[rows[:-apart]] == buckets[rows[apart:]]
            if not together.any():
                break
            a, b = rows[:-apart][together], rows[apart:][together]
            alike = (hashes[a] == hashes[b]).sum(1) >= _AGREEING
            found.append((np.minimum(a, b) * len(hashes) + np.maximum(a, b))[alike])
    return np.unique(np.concatenate(found))


def _grams(text: str) -> NDArray[np.uint64]:
    """The hashes of a text's runs of three characters."""
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32).astype(np.uint64)
    hashes = codes[:-2] * _MULTIPLIERS[0] + codes[1:-1] * _MULTIPLIERS[1] + codes[2:] * _MULTIPLIERS[2]
    mixed: NDArray[np.uint64] = (hashes ^ (hashes >> np.uint64(32))) * _MULTIPLIERS[0]
    return mixed


def _near(a: set[int], b: set[int]) -> bool:
    return len(a & b) ** 2 >= _COSINE**2 * len(a) * len(b)
