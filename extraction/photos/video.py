"""The frames of a video in which the camera is steadiest, by optical flow."""

from collections.abc import Iterable, Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from PIL import Image

from extraction.photos.files import UnreadableError
from extraction.photos.pictures import fitted

_STRETCHES, _PROBES = 5, 8  # one frame comes from each stretch, the best of so many tried
_SMALL = (320, 240)
_FEWEST_CORNERS = 10


class Frame(NamedTuple):
    picture: Image.Image
    second: float | None = None


def stable_frames(path: Path) -> list[Frame]:
    """The cost does not grow with the video's length."""
    # From an open file, the decoder can follow no playlist to the network, and needs no ASCII path.
    with path.open("rb") as file:
        video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload, unused-ignore]
        try:
            count = int(video.get(cv2.CAP_PROP_FRAME_COUNT))
            if count <= 0:  # a live recording's header has no length
                count = sum(iter(video.grab, False))
            starts = np.unique(np.linspace(0, max(count - 2, 0), _STRETCHES * _PROBES, dtype=int))
            stretches = (list(_probes(video, part.tolist())) for part in np.array_split(starts, _STRETCHES))
            steadiest = [min(probes, key=lambda probe: probe[0]) for probes in stretches if probes]
        finally:
            video.release()
    if not steadiest:
        raise UnreadableError(path, "not a readable video. Save it again as MP4.")
    return [frame for motion, frame in steadiest if motion < inf]


def _probes(video: cv2.VideoCapture, starts: Iterable[int]) -> Iterator[tuple[float, Frame]]:
    for start in starts:
        video.set(cv2.CAP_PROP_POS_FRAMES, start)
        (_, first), second = video.read(), video.get(cv2.CAP_PROP_POS_MSEC) / 1000
        has_next, following = video.read()
        if has_next:
            picture = fitted(Image.fromarray(cv2.cvtColor(first, cv2.COLOR_BGR2RGB)))
            yield _motion(first, following), Frame(picture, round(second, 2))


def _motion(*frames: MatLike) -> float:
    """How far corners move, in the median, which rain and traffic do not sway. A blank frame is still, but useless."""
    before, after = (
        cv2.resize(cv2.cvtColor(f, cv2.COLOR_BGR2GRAY), _SMALL, None, 0, 0, cv2.INTER_AREA) for f in frames
    )
    corners = cv2.goodFeaturesToTrack(before, 200, 0.01, 8)
    if corners is None:
        return inf
    moved, tracked, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy())
    flow = np.linalg.norm((moved - corners).reshape(-1, 2), axis=1)[tracked.ravel() > 0]
    return float(np.median(flow)) if len(flow) >= _FEWEST_CORNERS else inf
