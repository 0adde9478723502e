"""What a picture's segments say: where its buildings are, and whether it is a usable street scene."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from extraction.photos.matches import Matches

Labels = NDArray[np.uint8]  # a COCO panoptic category for each pixel, or 0
Segment = Callable[[Image.Image], Labels]

_PARTS = {
    "building": (128, 151, 171, 175, 176, 177, 181, 197, 199),  # house, roof, walls, window, building
    "road": (149, 191, 148, 178),  # road and pavement, and river and water, which is how a flooded road looks
    "sky": (187,),
    "pole": (10, 13, 14, 130),  # COCO has no pole, so what stands on one: traffic light, sign, meter, lamp
}
_PARTS_NEEDED = 3
_LEAST_SHARE = 0.001


def is_street_scene(labels: Labels) -> bool:
    """The paper's filter: at least three of road, sky, building and pole."""
    return sum(bool(np.isin(labels, ids).mean() >= _LEAST_SHARE) for ids in _PARTS.values()) >= _PARTS_NEEDED


def on_buildings(matches: Matches, query: Labels, reference: Labels) -> Matches:
    return matches.where(_is_building(matches.query, query) & _is_building(matches.reference, reference))


def _is_building(points: NDArray[np.float32], labels: Labels) -> NDArray[np.bool_]:
    columns, rows = points.round().astype(int).clip(0, np.subtract(labels.shape[::-1], 1)).T
    return np.isin(labels[rows, columns], _PARTS["building"])
