"""Choose between the default matcher and the paper's, loading torch only for the paper's."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image

from extraction.photos.cascade.matcher import CascadeMatcher
from extraction.photos.cascade.scenes import is_street_scene
from extraction.photos.extras import needing
from extraction.photos.matches import Matcher
from extraction.photos.sift import SiftMatcher


def chosen_method(
    *, paper: bool, street_scenes: bool, models: Path | None
) -> tuple[Matcher, Callable[[Image.Image], bool]]:
    """The matcher, and the test of whether a picture is worth matching."""
    if not (paper or street_scenes):
        return SiftMatcher(), lambda picture: True
    with needing("photos-paper"):
        from extraction.photos.cascade.networks import Detr, Loftr

        segment = Detr(models)
    matcher = CascadeMatcher(Loftr(models), segment) if paper else SiftMatcher()
    return matcher, lambda picture: not street_scenes or is_street_scene(segment(picture))
