"""Local features that survive blur and shrinking: upright RootSIFT, the coarse and strong ones first."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extraction.photos.matches import Comparison, Matches, verified
from extraction.photos.pictures import read_photo

_MOST = 2000
_MARGIN = 0.07  # of the height, at the top and the foot, where watermarks and time stamps stand
_RATIO = 0.85
_NEAR, _SLACK, _BACKERS = 100, 0.35, 3
_CHANCE, _CHANCE_A_FEATURE = 10, 0.01


class Features(NamedTuple):
    points: NDArray[np.float32]
    sizes: NDArray[np.float32]
    descriptors: NDArray[np.float32]


class SiftMatcher:
    def __init__(self) -> None:
        self._features_of = lru_cache(256)(lambda file: _features(read_photo(file)))

    def compare(self, picture: Image.Image, references: Sequence[Path]) -> Comparison:
        query = _features(picture)
        inliers = [verified(_match(query, self._features_of(file))) for file in references]
        chance = max(_CHANCE, _CHANCE_A_FEATURE * len(query.points))
        return Comparison(inliers, [matches.total for matches in inliers], chance)


def _features(picture: Image.Image) -> Features:
    grey, margin = np.asarray(picture.convert("L")), _MARGIN * picture.height
    sift = cv2.SIFT.create(contrastThreshold=0.008, edgeThreshold=15)
    distinct = {key.pt: key for key in sift.detect(grey) if margin < key.pt[1] < picture.height - margin}
    keys = sorted(distinct.values(), key=lambda key: (-key.response * key.size, key.pt))[:_MOST]
    for key in keys:
        key.angle = 0  # streets are photographed upright, and a free angle confuses a window's four corners
    described = np.asarray(sift.compute(grey, keys)[1] if keys else np.empty((0, 128)), np.float32)
    return Features(
        np.array([key.pt for key in keys], np.float32).reshape(-1, 2),
        np.array([key.size for key in keys], np.float32),
        np.sqrt(described / described.sum(1, keepdims=True).clip(1)),
    )


def _match(query: Features, reference: Features) -> Matches:
    """Mutual nearest neighbours that are well ahead of the next nearest, and agree with the matches around them."""
    likeness = query.descriptors @ reference.descriptors.T
    if not likeness.size:
        return Matches(query.points[:0], reference.points[:0], query.sizes[:0])
    rows, nearest = np.arange(len(likeness)), likeness.argmax(1)
    best = likeness[rows, nearest]
    mutual = best == likeness.max(0)[nearest]
    likeness[rows, nearest] = 0
    kept = mutual & (abs(1 - best) < _RATIO**2 * (1 - likeness.max(1)))
    matches = Matches(query.points, reference.points[nearest], best).where(kept)
    return matches.where(_backed(matches, (reference.sizes[nearest] / query.sizes)[kept]))


def _backed(matches: Matches, zoom: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Whether nearby matches lie where each match's own shift and zoom put them.

    RANSAC alone passes dozens of matches between unrelated rows of windows, which all lie along epipolar lines.
    """
    here, there = (points[None] - points[:, None] for points in (matches.query, matches.reference))
    apart = np.linalg.norm(here, axis=2)
    missed = np.linalg.norm(there / zoom[:, None, None] - here, axis=2)
    alike = abs(np.log(zoom[:, None] / zoom)) < _SLACK
    return np.asarray((alike & (apart > 4) & (apart < _NEAR) & (missed < _SLACK * apart)).sum(1) >= _BACKERS)
