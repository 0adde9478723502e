"""Points that two pictures share, and whether one scene explains them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_FEWEST = 10  # any seven matches fit some pair of cameras
_PIXELS_OFF = 3
_THINNEST = 15  # pixels of deviation, in the direction where the points spread least


class Matches(NamedTuple):
    """Row by row: a pixel of the query, the same point in the reference, and the matcher's confidence."""

    query: NDArray[np.float32]
    reference: NDArray[np.float32]
    confidence: NDArray[np.float32]

    @property
    def total(self) -> int:
        return len(self.query)

    def where(self, kept: NDArray[np.bool_]) -> "Matches":
        return Matches(self.query[kept], self.reference[kept], self.confidence[kept])


class Comparison(NamedTuple):
    """One picture against some references."""

    inliers: Sequence[Matches]
    merits: Sequence[float]  # the reference with the highest is the answer
    chance: float  # so many inliers arise between streets that only look alike


class Matcher(Protocol):
    def compare(self, picture: Image.Image, references: Sequence[Path]) -> Comparison: ...


def verified(matches: Matches) -> Matches:
    """RANSAC's inliers. There are none when they fill only a patch or a strip: a logo, a sign or a caption."""
    nothing = matches.where(np.zeros(matches.total, bool))
    if matches.total < _FEWEST:
        return nothing
    model, kept = cv2.findFundamentalMat(matches.query, matches.reference, cv2.FM_RANSAC, _PIXELS_OFF, 0.999, 1000)
    if model is None:
        return nothing
    inliers = matches.where(kept.ravel() > 0)
    return inliers if inliers.total >= _FEWEST and _spread(inliers.query) >= _THINNEST else nothing


def _spread(points: NDArray[np.float32]) -> float:
    """By the median, so that a few stray points do not widen a patch."""
    centred = points - np.median(points, axis=0)
    angles = np.linspace(0, np.pi, 8, endpoint=False)
    return float(1.48 * np.median(abs(centred @ [np.cos(angles), np.sin(angles)]), axis=0).min())
