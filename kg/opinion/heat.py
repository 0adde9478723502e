"""The public-opinion paper's heat: posts, reposts and comments by day, and the stages that they fall into."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

_WEIGHTS = {"posts": 0.4, "reposts": 0.35, "comments": 0.25}
# The paper reads its stages off a chart. These heats, out of 100, part its stages' daily figures.
_OUTBREAK, _RECURRENCE = 30, 10


def daily_heat(tallies: pd.DataFrame) -> pd.DataFrame:
    """A row for every day from the first post to the last. Reposts and comments count on their post's day."""
    posted = tallies[tallies["day"].notna() & (tallies["posts"] > 0)]
    days = posted.set_index("day")[list(_WEIGHTS)].resample("D").sum()
    score = days.dot(pd.Series(_WEIGHTS))
    spread = score.max() - score.min()
    heat = 100 * (score - score.min()) / spread if spread else score * 0 + 100
    return days.assign(score=score.round(2), heat=heat.round(1), stage=stages_of(heat.tolist())).reset_index()


def stages_of(heat: Sequence[float]) -> list[str]:
    """The outbreak is the hot run around the peak. If heat then rises again, it recurs until its last warm day."""
    if not heat:
        return []
    first = last = heat.index(max(heat))
    while first and heat[first - 1] >= _OUTBREAK:
        first -= 1
    while last + 1 < len(heat) and heat[last + 1] >= _OUTBREAK:
        last += 1
    warm = max(day for day, value in enumerate(heat) if value >= _RECURRENCE)
    rises = any(before < after and after >= _RECURRENCE for before, after in pairwise(heat[last : warm + 1]))
    recurring = warm - last if rises else 0
    stages = ["beginning"] * first + ["outbreak"] * (last + 1 - first) + ["recurrence"] * recurring
    return stages + ["slowdown"] * (len(heat) - len(stages))


def stage_totals(days: pd.DataFrame) -> pd.DataFrame:
    sums = {name: (name, "sum") for name in _WEIGHTS}
    return days.groupby("stage", sort=False).agg(start=("day", "min"), end=("day", "max"), **sums).reset_index()
