"""The paper's LSGL cascade: match, keep what lies on buildings, and score."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image

from extraction.photos.cascade.equations import scores
from extraction.photos.cascade.scenes import Segment, on_buildings
from extraction.photos.matches import Comparison, Matches, verified
from extraction.photos.pictures import read_photo

_CHANCE = 40  # a cautious guess, since a dense matcher pairs points between any two façades


class CascadeMatcher:
    def __init__(self, match: Callable[[Image.Image, Image.Image], Matches], segment: Segment) -> None:
        self._match, self._segment = match, segment
        self._labels_of = lru_cache(256)(lambda file: segment(read_photo(file)))

    def compare(self, picture: Image.Image, references: Sequence[Path]) -> Comparison:
        """The paper always answers. Here its scores rank the references, and RANSAC says which may be answers."""
        labels = self._segment(picture)
        masked = [on_buildings(self._match(picture, read_photo(f)), labels, self._labels_of(f)) for f in references]
        return Comparison([verified(matches) for matches in masked], scores(masked), _CHANCE)
