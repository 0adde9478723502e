"""The user's street photos, ready to be searched."""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from extraction.grounding.places.geodesy import System
from extraction.photos.extras import needing
from kg.photos.areas import Area
from kg.workspace.summary import Progress, silent

if TYPE_CHECKING:
    from extraction.photos.locator import Fix
    from extraction.photos.verdict import Reason

Method = Literal["sift", "paper"]


class StreetViews:
    def __init__(
        self,
        folder: Path,
        *,
        crs: System = "wgs84",
        method: Method = "sift",
        street_scenes: bool = False,
        shortlist: int = 16,
        index: Path | None = None,
        models: Path | None = None,
        progress: Progress = silent,
    ) -> None:
        """The options are those of `stormchain locate`."""
        with needing("photos"):
            from platformdirs import user_cache_path

            from extraction.photos.dinov2 import Dinov2
            from extraction.photos.index import Index
            from extraction.photos.locator import Locator
            from extraction.photos.methods import chosen_method
            from extraction.photos.references import read_references

        known = Index(index or user_cache_path("stormchain") / "photos.sqlite")
        self.references, self.left_out = read_references(folder, crs, known)
        matcher, usable = chosen_method(paper=method == "paper", street_scenes=street_scenes, models=models)
        self._locator = Locator(known, Dinov2(models), matcher, shortlist=shortlist, usable=usable, progress=progress)

    def index(self) -> None:
        """Index every reference now. A search otherwise indexes those that it needs."""
        self._locator.indexed(self.references)

    def find(self, file: Path, areas: Sequence[Area] = ()) -> "Fix | Reason":
        """Search the references in any of the areas, or all of them. A file is never its own reference."""
        points = [reference.point for reference in self.references]
        inside = map(any, zip(*(area.holds(points) for area in areas), strict=True))
        near = compress(self.references, inside) if areas else self.references
        others = [other for other in near if not (other.file.name == file.name and other.file.samefile(file))]
        return self._locator.locate(file, others)
