"""The keywords that lead in each hour."""

from math import sqrt

import numpy as np

from kg.opinion.columns import Columns, Ints, Uses

_EACH_HOUR = 5


def quota(texts: int) -> int:
    """The paper takes five keywords an hour. A busy hour gets more, as does a whole day whose texts have no clock."""
    return round(_EACH_HOUR * sqrt(texts))


def hourly_keywords(texts: Columns, rows: Ints, uses: Uses) -> tuple[Ints, Ints]:
    """The keywords of rows that are in order of time, with the weighted frequency of each over the hours that it leads.

    A text that was copied counts double. Of two terms that tie in an hour, the commoner in all the hours leads.
    """
    times = (1.0 + texts.copied[rows])[uses.texts]
    overall = np.bincount(uses.terms, times)
    recurring = np.flatnonzero(overall > 1)
    ranked = recurring[np.argsort(-overall[recurring], kind="stable")]
    ranks = np.full(len(overall), len(ranked))
    ranks[ranked] = np.arange(len(ranked))
    used, weights = ranks[uses.terms], times * uses.weights
    _, firsts, sizes = np.unique(texts.hours[rows], return_index=True, return_counts=True)
    frequencies = np.zeros(len(overall), np.int64)
    for start, end, size in zip(*uses.texts.searchsorted([firsts, firsts + sizes]), sizes, strict=True):
        scores = np.bincount(used[start:end], weights[start:end])[: len(ranked)].astype(np.int64)
        found = np.flatnonzero(scores)
        leading = found[np.argsort(found - scores[found] * len(ranked))[: quota(size)]]
        frequencies[ranked[leading]] += scores[leading]
    return np.flatnonzero(frequencies), frequencies[frequencies > 0]
