"""The Beijing rainfall paper's themes: each phase's keywords, clustered by k-means."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.word_vectors import word_vectors
from kg.opinion.columns import PHASES, Columns, Ints, Uses, phases_on
from kg.opinion.hourly import hourly_keywords
from kg.opinion.texts import Phase

_THEMES, _THEMES_A_TEXT = 10, 2
_LEAST_TEXTS = 5
_MOST_KEYWORDS, _KEYWORDS_KEPT = 150, 8
_USE_WEIGHT = 0.5
_MOST_ROUNDS = 30
# A long text holds many keywords by chance, and a very short one shows little.
_SHORT_POST = 100

Matrix = NDArray[np.float64]


class Theme(NamedTuple):
    """`keywords` begins with its name, and `texts` counts those that use any of them.

    `example` is a text's key, and `members` are the rows of the texts that have it as one of their strongest themes.
    """

    phase: Phase
    rank: int
    keywords: list[str]
    texts: int
    example: str
    members: Ints


def find_themes(texts: Columns, rows: Ints, during: Ints) -> Iterator[Theme]:
    """The top themes of each phase, the most frequent first. `during` has the first and last day for each row."""
    if len(rows) < _LEAST_TEXTS:
        return
    order = np.argsort(texts.hours[rows])
    rows, phases = rows[order], phases_on(texts.days(rows), during)[order]
    by_phase = {phase: rows[phases == n] for n, phase in enumerate(PHASES)}
    uses = {phase: texts.uses(own) for phase, own in by_phase.items()}
    used = {phase: np.bincount(own.terms, minlength=len(texts.names)) for phase, own in uses.items()}
    for phase, own in by_phase.items():
        if len(own) >= _LEAST_TEXTS:
            keywords, frequencies = hourly_keywords(texts, own, uses[phase])
            # What is said in every phase alike counts for less than what marks this one.
            marked = frequencies * np.sqrt(used[phase][keywords] / sum(each[keywords] for each in used.values()))
            if len(leading := np.argsort(-marked, kind="stable")[:_MOST_KEYWORDS]):
                yield from _themes(phase, texts, own, uses[phase], keywords[leading], np.sqrt(marked[leading]))


def _themes(phase: Phase, texts: Columns, rows: Ints, uses: Uses, keywords: Ints, weights: Matrix) -> Iterator[Theme]:
    names = [texts.names[keyword] for keyword in keywords.tolist()]
    places = np.full(len(texts.names), len(keywords))
    places[keywords] = np.arange(len(keywords))
    users = np.zeros((len(keywords) + 1, len(rows)), bool)  # the last row takes all the other terms
    users[places[uses.terms], uses.texts] = True
    together = _together(users[:-1])
    clusters = [c[:_KEYWORDS_KEPT] for c in _k_means(_cosines(names, together), weights, min(_THEMES, len(rows) // 2))]
    clusters.sort(key=lambda cluster: -np.count_nonzero(users[cluster].any(axis=0)))
    # A keyword that every text uses says little of any one.
    telling = np.log1p(len(rows) / together.diagonal())
    strengths = np.array([(telling[cluster, None] * users[cluster]).sum(axis=0) for cluster in clusters])
    strongest = np.argsort(-strengths, axis=0, kind="stable")[:_THEMES_A_TEXT]
    for n, cluster in enumerate(clusters):
        members = rows[(strongest == n).any(axis=0) & (strengths[n] > 0)]
        density = (weights[cluster, None] * users[cluster]).sum(axis=0) / (texts.lengths[rows] + _SHORT_POST)
        example = min(rows[density == density.max()].tolist(), key=texts.words_hashes.item)
        count = int(np.count_nonzero(strengths[n]))
        yield Theme(phase, n + 1, [names[k] for k in cluster], count, texts.keys[example], members)


def _together(users: NDArray[np.bool_]) -> Ints:
    """How many texts use each pair of keywords."""
    bits = np.packbits(users, axis=1)
    words = np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)
    together = np.empty((len(users), len(users)), np.int64)
    for n, own in enumerate(words):
        together[n, n:] = together[n:, n] = np.bitwise_count(words[n:] & own).sum(axis=1, dtype=np.uint32)
    return together


def _cosines(keywords: Sequence[str], together: Ints) -> Matrix:
    """Keywords are near when they mean the same or are used together. Only the second holds for a new name."""
    meanings = np.array([word_vectors().vector(word) for word in keywords], dtype=float)
    known = meanings.any(axis=1)
    if known.sum() > 1:
        meanings[known] -= meanings[known].mean(axis=0)  # all the words of a disaster lean one way
    alike = np.einsum("ij,kj->ik", meanings, meanings)  # too small a job for BLAS's threads
    return _normalised(_normalised(alike) + _USE_WEIGHT**2 * _normalised(together))


def _k_means(cosines: Matrix, weights: Matrix, k: int) -> list[list[int]]:
    """Weighted k-means by cosine, here because importing scikit-learn would add a second to every build.

    It starts as k-means++ does, but always takes the likeliest centre, so it needs no seed.
    """
    starts = [0]
    while len(starts) < min(k, len(cosines)):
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


def _normalised(products: Matrix | Ints) -> Matrix:
    """The cosines of some vectors, from their dot products."""
    lengths = np.maximum(np.sqrt(products.diagonal()), 1e-6)
    cosines: Matrix = products / np.outer(lengths, lengths)
    return cosines
