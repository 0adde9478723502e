"""Word2Vec vectors, by which different wordings of one thing are recognised."""

from functools import cache
from pathlib import Path

import jieba
import numpy as np
from numpy.typing import NDArray

SHIPPED = Path(__file__).parent / "models" / "word_vectors.npz"

# The typhoon paper's threshold for two wordings to mean the same.
SYNONYMOUS = 0.85


class WordVectors:
    def __init__(self, path: Path = SHIPPED) -> None:
        with np.load(path) as file:
            words, self._vectors = file["words"].tolist(), file["vectors"].astype(np.float32)
            counts = dict(zip(words, file["counts"].tolist(), strict=True))
        self.words: list[str] = words
        self._rows = {word: row for row, word in enumerate(words)}
        # jieba gets our vocabulary for its dictionary: its own takes a second to load, and cuts out words we lack.
        self._cutter = jieba.Tokenizer()
        self._cutter.FREQ = {word[:end]: 0 for word in words for end in range(1, len(word))} | counts
        self._cutter.total, self._cutter.initialized = sum(counts.values()), True
        self.vector = cache(self._vector)

    def _vector(self, wording: str) -> NDArray[np.float32]:
        """The mean direction of a wording's words; zero when none is known."""
        words = [wording] if wording in self._rows else self.cut(wording)
        total: NDArray[np.float32] = self._vectors.take([self._rows[word] for word in words], 0).sum(0)
        return total / max(float(np.sqrt(total.dot(total))), 1e-9)

    def cut(self, text: str) -> list[str]:
        """The words of a text that have a vector."""
        return [word for word in self._cutter.cut(text, HMM=False) if word in self._rows]

    def nearest(self, wording: str, candidates: list[str]) -> tuple[str, float]:
        """The candidate that is nearest in meaning, with its cosine."""
        cosine_with = self.vector(wording).dot
        cosines = [float(cosine_with(self.vector(candidate))) for candidate in candidates]
        return candidates[cosines.index(max(cosines))], max(cosines)

    def synonym(self, wording: str, candidates: list[str]) -> str | None:
        """The nearest candidate, if it is near enough."""
        nearest, cosine = self.nearest(wording, candidates) if candidates else (None, 0)
        return nearest if cosine >= SYNONYMOUS else None


@cache
def word_vectors() -> WordVectors:
    return WordVectors()
