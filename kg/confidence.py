"""How far to believe what several texts say. It is a rule of thumb, not a calibrated probability."""

# Each independent source removes this share of the remaining doubt.
_TRUST_IN_A_SOURCE = 0.7
_MOST = 0.99


def confidence(sources: int) -> float:
    return min(round(1 - (1 - _TRUST_IN_A_SOURCE) ** sources, 2), _MOST)
