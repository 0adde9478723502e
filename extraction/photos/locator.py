"""Where a picture was taken: narrow the references, shortlist them, match, and judge."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from extraction.grounding.places.geodesy import Point
from extraction.photos.dinov2 import Dinov2, Floats
from extraction.photos.files import VIDEOS
from extraction.photos.index import Index, stamp
from extraction.photos.matches import Matcher, Matches
from extraction.photos.pictures import read_photo
from extraction.photos.references import Reference
from extraction.photos.verdict import Reason, judge
from extraction.photos.video import Frame, stable_frames


class Fix(NamedTuple):
    point: Point
    confidence: float
    reference: Reference
    frame: Frame
    inliers: Matches


class Locator:
    def __init__(
        self,
        index: Index,
        dinov2: Dinov2,
        matcher: Matcher,
        *,
        shortlist: int,
        usable: Callable[[Image.Image], bool] = lambda picture: True,
        progress: Callable[[str, int, int], object] = lambda stage, done, total: None,
    ) -> None:
        self._index, self._dinov2, self._matcher = index, dinov2, matcher
        self._shortlist, self._usable, self._progress = shortlist, usable, progress
        self._summaries: dict[Path, Floats] = {}

    def locate(self, file: Path, references: Sequence[Reference]) -> Fix | Reason:
        """Only the file's pixels are read, never its GPS tags. A video is placed by its most confident frame."""
        frames = stable_frames(file) if file.suffix.lower() in VIDEOS else [Frame(read_photo(file))]
        if not references:
            return "no references there"
        outcomes = [self._locate(frame, references) for frame in frames]
        if fixes := [outcome for outcome in outcomes if isinstance(outcome, Fix)]:
            return max(fixes, key=lambda fix: fix.confidence)
        return max(outcomes, key=outcomes.count, default="no stable frame")

    def indexed(self, references: Sequence[Reference]) -> Floats:
        """A row for each reference. Only those that are new or changed go through the network."""
        kind = f"dinov2 {stamp(self._dinov2.file)}"
        missing = [reference.file for reference in references if reference.file not in self._summaries]
        for done, file in enumerate(missing, 1):
            summary = self._index.fact(kind, file, lambda file: self._dinov2.describe(read_photo(file)).tobytes())
            self._summaries[file] = np.frombuffer(summary, np.float32)
            self._progress("Indexing", done, len(missing))
        return np.array([self._summaries[reference.file] for reference in references])

    def _locate(self, frame: Frame, references: Sequence[Reference]) -> Fix | Reason:
        if not self._usable(frame.picture):
            return "not a street scene"
        if 0 < self._shortlist < len(references):
            likeness = self.indexed(references) @ self._dinov2.describe(frame.picture)
            references = [references[n] for n in np.argsort(-likeness, kind="stable")[: self._shortlist]]
        comparison = self._matcher.compare(frame.picture, [reference.file for reference in references])
        verdict = judge(comparison, [reference.point for reference in references])
        if isinstance(verdict, str):
            return verdict
        return Fix(verdict.point, verdict.confidence, references[verdict.best], frame, comparison.inliers[verdict.best])
