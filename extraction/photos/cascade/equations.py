"""Equations 1 to 7 of MIST-SMMD, which rank the references of one round."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extraction.photos.matches import Matches


def matching_degree(matches: Matches) -> float:
    """R (1): the mean confidence."""
    return float(matches.confidence.mean())


def spatial_discrepancy(matches: Matches) -> float:
    """SM (4): the product of the RMSEs of the shifts' lengths (2) and directions (3), each about its mean."""
    across, down = (matches.query - matches.reference).T
    # The paper's arctangent of a ratio, written so that a vertical shift divides nothing by zero.
    directions = np.arctan2(np.where(across < 0, -down, down), abs(across))
    return float(np.hypot(across, down).std() * directions.std())


def scores(round_: Sequence[Matches]) -> list[float]:
    """M (7) for each reference. One with under two matches has no discrepancy to measure, and scores 0."""
    ranked, result = [n for n, matches in enumerate(round_) if matches.total > 1], np.zeros(len(round_))
    if ranked:
        degrees = _standardised([matching_degree(round_[n]) for n in ranked])
        discrepancies = _standardised([spatial_discrepancy(round_[n]) for n in ranked])
        with np.errstate(divide="ignore"):
            result[ranked] = degrees / discrepancies
    return [float(score) for score in result]


def _standardised(values: Sequence[float]) -> NDArray[np.float64]:
    """(5) and (6): each value over the round's range."""
    return np.asarray(np.divide(values, max(values) - min(values) or 1))
