"""The shipped outlines of land and of China's divisions. data/CREDITS names their sources."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FILE = Path(__file__).parent / "data" / "boundaries.npz"
STEPS_PER_DEGREE = 500

Box = tuple[float, float, float, float]  # west, south, east, north


class Ring(NamedTuple):
    code: str
    points: NDArray[np.float64]  # longitude and latitude
    box: Box


@cache
def boundaries() -> dict[str, list[Ring]]:
    """By layer: land, province, city, county, and the maritime boundary's dashes."""
    with np.load(FILE) as file:
        points = file["steps"].T.cumsum(axis=0) / STEPS_PER_DEGREE
        starts = np.concatenate([[0], file["sizes"].cumsum()[:-1]])
        boxes = np.hstack([np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)])
        rings = zip(file["codes"].tolist(), np.split(points, starts[1:]), map(tuple, boxes.tolist()), strict=True)
        layers: dict[str, list[Ring]] = {}
        for layer, ring in zip(file["layers"].tolist(), rings, strict=True):
            layers.setdefault(layer, []).append(Ring(*ring))
    return layers


def extent(code: str) -> Box | None:
    """Of a division's largest piece, so that Hainan is not framed with all of its reefs."""
    boxes = [ring.box for layer in ("province", "city", "county") for ring in boundaries()[layer] if ring.code == code]
    return max(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=None)
