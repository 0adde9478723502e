"""The user's street photos, ready to be searched."""

from collections.abc import Sequence
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from extraction.photos.extras import needing
from kg.workspace.summary import Progress, silent
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from extraction.photos.locator import Fix
    from extraction.photos.verdict import Reason
    from kg.photos.areas import Area

Method = Literal["sift", "paper"]
AnyPath = str | PathLike[str]


class StreetViews:
    """A folder of references. `references` has those with a point, and `left_out` says why the others have none."""

    def __init__(
        self,
        folder: AnyPath,
        *,
        crs: str = "wgs84",
        method: Method = "sift",
        street_scenes: bool = False,
        shortlist: int = 16,
        index: AnyPath | None = None,
        models: AnyPath | None = None,
        progress: Progress = silent,
    ) -> None:
        """The options are those of `stormchain locate`."""
        from kg.places.systems import system_named

        if not Path(folder).is_dir():
            raise StormChainError(f"{folder}: no such folder. Give a folder of street photos as the references.")
        if method not in get_args(Method) or shortlist < 0:
            raise StormChainError("Give sift or paper as the method, and a shortlist of 0 or more.")
        if not (system := system_named(crs)):
            raise StormChainError(f"{crs!r} is no coordinate system. Give wgs84, gcj02 or bd09.")
        with needing("photos"):
            from platformdirs import user_cache_path

            from extraction.photos.dinov2 import Dinov2
            from extraction.photos.index import Index
            from extraction.photos.locator import Locator
            from extraction.photos.methods import chosen_method
            from extraction.photos.references import read_references

        known = Index(Path(index) if index else user_cache_path("stormchain") / "photos.sqlite")
        self.references, self.left_out = read_references(Path(folder), system, known)
        models = Path(models) if models else None
        matcher, usable = chosen_method(paper=method == "paper", street_scenes=street_scenes, models=models)
        self._locator = Locator(known, Dinov2(models), matcher, shortlist=shortlist, usable=usable, progress=progress)

    def index(self) -> None:
        """Index every reference now. A search otherwise indexes those that it needs."""
        self._locator.indexed(self.references)

    def find(self, file: Path, areas: Sequence["Area"] = ()) -> "Fix | Reason":
        """Search the references in any of the areas, or all of them. A file is never its own reference."""
        points = [reference.point for reference in self.references]
        inside = map(any, zip(*(area.holds(points) for area in areas), strict=True))
        near = compress(self.references, inside) if areas else self.references
        others = [other for other in near if not (other.file.name == file.name and other.file.samefile(file))]
        return self._locator.locate(file, others)
