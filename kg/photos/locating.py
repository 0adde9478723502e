"""Locate files, each near the place of its post, and keep what was found in the workspace."""

from collections.abc import Iterator, Sequence
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from extraction.photos.files import UnreadableError, photos_and_videos
from kg.photos.areas import Area, area_of
from kg.photos.posts import Posts
from kg.photos.refining import PHOTO, Sighting, scenes
from kg.photos.street_views import StreetViews
from kg.places.atlas import Atlas
from kg.sources import Record
from kg.workspace.building import current_records, rederive
from kg.workspace.folder import Folder
from kg.workspace.summary import Progress, silent

if TYPE_CHECKING:
    from extraction.photos.locator import Fix


class Answer(msgspec.Struct, frozen=True):
    """Either a point, or why there is none. `error` says what is wrong with a file that could not be read."""

    file: str
    post: str | None = None
    lon: float | None = None
    lat: float | None = None
    confidence: float | None = None
    inliers: int | None = None
    second: float | None = None
    reference: str | None = None
    picture: str | None = None
    declined: str | None = None
    error: str | None = None


class Photos:
    """The photos of a workspace's posts. With no workspace, files are only located."""

    def __init__(self, workspace: Path | None = None, *, post: str | None = None) -> None:
        """`post` is the id of the post that every file belongs to. Otherwise each file's name says."""
        self._folder = Folder(workspace) if workspace else None
        records, knowledge = current_records(self._folder) if self._folder else ([], None)
        self.atlas = knowledge.atlas if knowledge else Atlas()
        self._posts = Posts(records)
        self._chosen = self._posts.with_id(post) if post else []

    def locate(
        self,
        paths: Sequence[Path],
        views: StreetViews,
        *,
        near: Area | None = None,
        matches: Path | None = None,
        progress: Progress = silent,
    ) -> list[Answer]:
        """An answer for each file and post of it. `matches` is a folder for pictures of the matches."""
        showings, answers, sightings = list(self._showings(paths)), [], {}
        for done, (file, post) in enumerate(showings):
            progress("Locating", done, len(showings))
            areas = [area_of(place, self.atlas) for place in scenes(post.reading)] if post else []
            answer = Answer(_printable(file), post and post.document.id)
            try:
                fix = views.find(file, [near] if near else areas)
            except UnreadableError as error:
                answers.append(msgspec.structs.replace(answer, declined="unreadable", error=_printable(error)))
                continue
            if isinstance(fix, str):
                answers.append(msgspec.structs.replace(answer, declined=fix))
                continue
            answers.append(_located(answer, fix, _draw(file, fix, matches) if matches else None))
            if post:
                sightings[_key(post, file)] = msgspec.json.encode(Sighting(fix.confidence, fix.point))
        if self._folder and sightings:
            rederive(self._folder, lambda records: records.attach(PHOTO, sightings), progress=progress)
        return answers

    def forget(self, paths: Sequence[Path]) -> int:
        """Drop the points of these files, or with no files all those of the chosen post. Say how many there were."""
        if not self._folder:
            return 0
        starts = [_key(post, file) for file, post in self._showings(paths) if post]
        with self._folder.reading() as stored:
            wanted = tuple(starts if paths else (post.key for post in self._chosen))
            keys = [key for key in stored.attached(PHOTO) if key.startswith(wanted)]
        if keys:
            rederive(self._folder, lambda records: records.detach(PHOTO, keys))
        return len(keys)

    def _showings(self, paths: Sequence[Path]) -> Iterator[tuple[Path, Record | None]]:
        for file in photos_and_videos(paths):
            posts: Sequence[Record | None] = self._chosen or self._posts.showing(file)
            yield from ((file, post) for post in posts or [None])


def _located(answer: Answer, fix: "Fix", picture: Path | None) -> Answer:
    reference, drawn = _printable(fix.reference.file), _printable(picture) if picture else None
    return Answer(
        answer.file, answer.post, *fix.point, fix.confidence, fix.inliers.total, fix.frame.second, reference, drawn
    )


def _draw(file: Path, fix: "Fix", folder: Path) -> Path:
    """Named by content too, since two folders may each hold a 1.jpg."""
    from extraction.photos.drawing import draw_match

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{file.stem[:40]}-{_digest(file)[:8]}-{fix.reference.file.stem[:20]}.jpg"
    draw_match(fix).save(path, quality=90)
    return path


def _key(post: Record, file: Path) -> str:
    return f"{post.key}/{_digest(file)}"


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return file_digest(content, "sha256").hexdigest()


def _printable(named: object) -> str:
    return str(named).encode(errors="replace").decode()
