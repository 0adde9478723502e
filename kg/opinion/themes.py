"""The Beijing rainfall paper's themes: each phase's keywords, clustered by k-means."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from extraction.word_vectors import word_vectors
from kg.opinion.keywords import Terms, hourly_keywords
from kg.opinion.texts import Phase, Text

_THEMES = 10
_LEAST_TEXTS = 5
_MOST_KEYWORDS, _KEYWORDS_KEPT = 150, 8
_MOST_ROUNDS = 30

Matrix = NDArray[np.float32]


class Theme(NamedTuple):
    """`keywords` begins with its name. `texts` are those that use any of them, the most typical first."""

    phase: Phase
    rank: int
    keywords: list[str]
    texts: list[Text]


def find_themes(phases: Mapping[Text, Phase], terms: Mapping[Text, Terms]) -> Iterator[Theme]:
    """The top themes of each phase, the most frequent first."""
    for phase in get_args(Phase):
        texts = [text for text, own in phases.items() if own == phase]
        if len(texts) >= _LEAST_TEXTS and (frequencies := hourly_keywords(texts, terms)):
            keywords = sorted(frequencies, key=lambda word: (-frequencies[word], word))[:_MOST_KEYWORDS]
            weights = np.array([frequencies[word] for word in keywords], dtype=np.float32)
            uses = _uses(keywords, texts, terms)
            clusters = _k_means(_vectors(keywords, uses), np.sqrt(weights))
            for rank, members in enumerate(sorted(clusters, key=lambda c: -weights[c[:_KEYWORDS_KEPT]].sum()), 1):
                kept = members[:_KEYWORDS_KEPT]
                yield Theme(phase, rank, [keywords[n] for n in kept], _typical(texts, weights[kept] @ uses[kept]))


def _uses(keywords: Sequence[str], texts: Sequence[Text], terms: Mapping[Text, Terms]) -> Matrix:
    """A row for each keyword and a column for each text."""
    rows = {word: row for row, word in enumerate(keywords)}
    uses = np.zeros((len(keywords), len(texts)), dtype=np.float32)
    cells = [(rows[word], column) for column, text in enumerate(texts) for word in rows.keys() & terms[text].keys()]
    uses[*zip(*cells, strict=True)] = 1
    return uses


def _vectors(keywords: Sequence[str], uses: Matrix) -> Matrix:
    """Keywords are near when they mean the same or are used together. Only the second holds for a new name."""
    meanings = np.array([word_vectors().vector(word) for word in keywords])
    known = meanings.any(axis=1)
    if known.sum() > 1:
        meanings[known] -= meanings[known].mean(axis=0)  # all the words of a disaster lean one way
    return _unit(np.hstack([_unit(meanings), _unit(uses)]))


def _k_means(vectors: Matrix, weights: Matrix) -> list[list[int]]:
    """Weighted k-means by cosine, here because importing scikit-learn would add a second to every build.

    It starts as k-means++ does, but always takes the likeliest centre, so it needs no seed.
    """
    cosines = np.einsum("ij,kj->ik", vectors, vectors)  # too small a job for BLAS's threads
    starts = [0]
    while len(starts) < min(_THEMES, len(vectors)):
        starts.append(int((weights * (1 - cosines[starts].max(axis=0)) ** 2).argmax()))
    labels = cosines[starts].argmax(axis=0)
    for _ in range(_MOST_ROUNDS):
        members = (labels == np.unique(labels)[:, None]) * weights
        pulls = members @ cosines
        nearest = (pulls / np.sqrt((pulls * members).sum(axis=1, keepdims=True))).argmax(axis=0)
        if np.array_equal(nearest, labels):
            break
        labels = nearest
    clusters = defaultdict(list)
    for n, label in enumerate(labels.tolist()):
        clusters[label].append(n)
    return list(clusters.values())


def _typical(texts: Sequence[Text], scores: Matrix) -> list[Text]:
    """A long text holds many keywords by chance."""
    scored = [(text, score) for text, score in zip(texts, scores.tolist(), strict=True) if score]
    return [text for text, _ in sorted(scored, key=lambda pair: -pair[1] / (len(pair[0].words) + 40))]


def _unit(vectors: Matrix) -> Matrix:
    unit: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit
