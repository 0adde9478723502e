"""Keep the texts that a model is measured on, and their near copies, out of its training."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from extraction.folding import fold

_GRAM = 6
_MOST_SHARED = 0.5
_NOISE = re.compile(r"[\W_]+")


class HeldOut:
    """Holds any text that shares half of its six-character runs, or half of a held-out text's."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._sizes: list[int] = []
        self._owners: dict[str, list[int]] = defaultdict(list)
        for n, grams in enumerate(map(_grams, texts)):
            self._sizes.append(len(grams))
            for gram in grams:
                self._owners[gram].append(n)

    def __contains__(self, text: str) -> bool:
        grams = _grams(text)
        shared = Counter(n for gram in grams for n in self._owners.get(gram, ()))
        return any(count >= _MOST_SHARED * min(len(grams), self._sizes[n]) for n, count in shared.items())


def _grams(text: str) -> set[str]:
    bare = _NOISE.sub("", fold(text))
    return {bare[n : n + _GRAM] for n in range(max(len(bare) - _GRAM + 1, 1))}
