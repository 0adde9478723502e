"""Kleinberg's burst automaton, in its form for texts that arrive in batches.

A state is a term's share of a batch: its usual share, times `_SCALE` for each level. The form that works on the gaps
between texts would take many posts in one minute for an infinite rate.
"""

import numpy as np
from numpy.typing import NDArray

_SCALE = 2
_MOST_SHARE = 0.999

Counts = NDArray[np.int64]
Costs = NDArray[np.float64]


def state_costs(hits: Counts, totals: Counts, *, infinite: bool) -> Costs:
    """The negative log-likelihood of `hits` (batch × term) in each state, as batch × state × term.

    The infinite automaton never needs a level above the highest share that any batch has.
    """
    usual = hits.sum(axis=0) / totals.sum()
    highest = float((hits / totals[:, None] / usual).max())
    states = max(2, int(np.ceil(np.log(highest) / np.log(_SCALE))) + 1) if infinite else 2
    shares = np.minimum(usual * float(_SCALE) ** np.arange(states)[:, None], np.maximum(usual, _MOST_SHARE))
    misses = totals[:, None] - hits
    costs: Costs = -hits[:, None] * np.log(shares) - misses[:, None] * np.log(np.maximum(1 - shares, 1e-12))
    return costs


def cheapest_levels(costs: Costs, step_cost: float) -> Counts:
    """Each term's best sequence of levels (batch × term) by Viterbi. It starts at 0, and going down is free."""
    batches, states, terms = costs.shape
    climb = step_cost * np.arange(states)[:, None]
    totals = np.empty_like(costs)
    totals[0] = costs[0] + climb
    for batch in range(1, batches):
        from_above = np.minimum.accumulate(totals[batch - 1, ::-1])[::-1]
        from_below = np.minimum.accumulate(totals[batch - 1] - climb) + climb
        totals[batch] = costs[batch] + np.minimum(from_above, from_below)
    levels = np.empty((batches, terms), dtype=np.int64)
    levels[-1] = totals[-1].argmin(axis=0)
    for batch in range(batches - 2, -1, -1):
        levels[batch] = (totals[batch] + np.maximum(step_cost * levels[batch + 1] - climb, 0)).argmin(axis=0)
    return levels
