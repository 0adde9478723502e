"""The Beijing rainfall paper's themes: each phase's keywords, clustered by k-means."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from math import sqrt
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from extraction.word_vectors import word_vectors
from kg.opinion.keywords import Terms, hourly_keywords
from kg.opinion.texts import Phase, Text

_THEMES, _THEMES_A_TEXT = 10, 2
_LEAST_TEXTS = 5
_MOST_KEYWORDS, _KEYWORDS_KEPT = 150, 8
_USE_WEIGHT = 0.5
_MOST_ROUNDS = 30
# A long text holds many keywords by chance, and a very short one shows little.
_SHORT_POST = 100
_LONGEST_EXAMPLE = 140

Matrix = NDArray[np.float32]


class Theme(NamedTuple):
    """`keywords` begins with its name, and `texts` counts those that use any of them.

    `members` are the texts that have it as one of their strongest themes.
    """

    phase: Phase
    rank: int
    keywords: list[str]
    texts: int
    example: str
    members: list[Text]


def find_themes(phases: Mapping[Text, Phase], terms: Mapping[Text, Terms]) -> Iterator[Theme]:
    """The top themes of each phase, the most frequent first."""
    if len(phases) < _LEAST_TEXTS:
        return
    by_phase: dict[Phase, list[Text]] = defaultdict(list)
    for text, phase in phases.items():
        by_phase[phase].append(text)
    used = {phase: Counter(chain.from_iterable(terms[text] for text in texts)) for phase, texts in by_phase.items()}
    for phase in get_args(Phase):
        if len(texts := by_phase[phase]) >= _LEAST_TEXTS and (hourly := hourly_keywords(texts, terms, used[phase])):
            # What is said in every phase alike counts for less than what marks this one.
            marks = {word: used[phase][word] / sum([each.get(word, 0) for each in used.values()]) for word in hourly}
            yield from _themes(phase, texts, {word: n * sqrt(marks[word]) for word, n in hourly.items()}, terms)


def _themes(
    phase: Phase, texts: Sequence[Text], frequencies: Mapping[str, float], terms: Mapping[Text, Terms]
) -> Iterator[Theme]:
    keywords = sorted(frequencies, key=lambda word: (-frequencies[word], word))[:_MOST_KEYWORDS]
    weights = np.sqrt([frequencies[word] for word in keywords], dtype=np.float32)
    uses = _uses(keywords, texts, terms)
    clusters = [c[:_KEYWORDS_KEPT] for c in _k_means(_vectors(keywords, uses), weights, min(_THEMES, len(texts) // 2))]
    clusters.sort(key=lambda cluster: -uses[cluster].any(axis=0).sum())
    # A keyword that every text uses says little of any one.
    telling = uses * np.log1p(len(texts) / uses.sum(axis=1, keepdims=True))
    strengths = np.array([telling[cluster].sum(axis=0) for cluster in clusters])
    strongest = np.argsort(-strengths, axis=0, kind="stable")[:_THEMES_A_TEXT]
    lengths = np.array([len(text.words) + _SHORT_POST for text in texts])
    for n, cluster in enumerate(clusters):
        members = np.flatnonzero((strongest == n).any(axis=0) & (strengths[n] > 0))
        example = texts[int(((weights[cluster, None] * uses[cluster]).sum(axis=0) / lengths).argmax())]
        named, count = [keywords[k] for k in cluster], int(np.count_nonzero(strengths[n]))
        yield Theme(
            phase, n + 1, named, count, example.words[:_LONGEST_EXAMPLE], [texts[member] for member in members.tolist()]
        )


def _uses(keywords: Sequence[str], texts: Sequence[Text], terms: Mapping[Text, Terms]) -> Matrix:
    """A row for each keyword and a column for each text."""
    rows = {word: row for row, word in enumerate(keywords)}
    uses = np.zeros((len(keywords), len(texts)), dtype=np.float32)
    uses.flat[[rows[w] * len(texts) + n for n, text in enumerate(texts) for w in terms[text] if w in rows]] = 1
    return uses


def _vectors(keywords: Sequence[str], uses: Matrix) -> Matrix:
    """Keywords are near when they mean the same or are used together. Only the second holds for a new name."""
    meanings = np.array([word_vectors().vector(word) for word in keywords])
    known = meanings.any(axis=1)
    if known.sum() > 1:
        meanings[known] -= meanings[known].mean(axis=0)  # all the words of a disaster lean one way
    return _unit(np.hstack([_unit(meanings), _USE_WEIGHT * _unit(uses)]))


def _k_means(vectors: Matrix, weights: Matrix, k: int) -> list[list[int]]:
    """Weighted k-means by cosine, here because importing scikit-learn would add a second to every build.

    It starts as k-means++ does, but always takes the likeliest centre, so it needs no seed.
    """
    cosines = np.einsum("ij,kj->ik", vectors, vectors)  # too small a job for BLAS's threads
    starts = [0]
    while len(starts) < min(k, len(vectors)):
        starts.append(int((weights * (1 - cosines[starts].max(axis=0)) ** 2).argmax()))
    labels = cosines[starts].argmax(axis=0)
    for _ in range(_MOST_ROUNDS):
        members = (labels == np.flatnonzero(np.bincount(labels))[:, None]) * weights
        pulls = np.einsum("ij,jk->ik", members, cosines)
        nearest = (pulls / np.sqrt((pulls * members).sum(axis=1, keepdims=True))).argmax(axis=0)
        if np.array_equal(nearest, labels):
            break
        labels = nearest
    clusters = defaultdict(list)
    for n, label in enumerate(labels.tolist()):
        clusters[label].append(n)
    return list(clusters.values())


def _unit(vectors: Matrix) -> Matrix:
    unit: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return unit
