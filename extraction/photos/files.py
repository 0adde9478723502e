"""Which files are photos and videos."""

from collections.abc import Iterable
from pathlib import Path

from extraction.reading.files import files_under
from ontology.errors import StormChainError

PHOTOS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".gif", ".tif", ".tiff")
VIDEOS = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".flv")


class UnreadableError(StormChainError):
    """One file is damaged, which need not stop the rest."""

    def __init__(self, file: Path, cause: str) -> None:
        super().__init__(f"{file}: {cause}")


def photos_and_videos(paths: Iterable[Path]) -> list[Path]:
    found: dict[Path, None] = {}
    for path in paths:
        if not path.exists():
            raise StormChainError(f"{path}: no such file or folder. Check the path.")
        files = files_under(path) if path.is_dir() else [path]
        if not (pictures := [file for file in files if file.suffix.lower() in PHOTOS + VIDEOS]):
            raise StormChainError(f"{path}: no photo or video. Give files that end in {', '.join(PHOTOS + VIDEOS)}.")
        found |= dict.fromkeys(pictures)
    return list(found)
