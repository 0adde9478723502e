"""Locate files, each near the place of its post, and keep what was found in the workspace."""

from collections.abc import Iterable, Sequence
from hashlib import file_digest
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from extraction.grounding.places.geodesy import Point
from extraction.photos.files import UnreadableError, photos_and_videos
from kg.photos.areas import area_named, area_of, sampling_points
from kg.photos.posts import Posts
from kg.photos.refining import PHOTO, Sighting, scenes
from kg.photos.street_views import AnyPath, StreetViews
from kg.places.atlas import Atlas
from kg.places.files import read_places
from kg.sources import Record
from kg.workspace.building import current_records, rederive
from kg.workspace.folder import Folder
from kg.workspace.summary import Progress, silent

if TYPE_CHECKING:
    from extraction.photos.locator import Fix

Files = AnyPath | Iterable[AnyPath]  # photos, videos, or folders of them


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
    """The photos of a workspace's posts. Where no workspace has been built, files are only located."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def locate(
        self,
        files: Files,
        references: AnyPath | StreetViews,
        *,
        near: str | Point | None = None,
        places: AnyPath | None = None,
        post: str | None = None,
        matches: AnyPath | None = None,
        progress: Progress = silent,
    ) -> list[Answer]:
        """An answer for each file and post of it. The options are those of `stormchain locate`.

        `post` is the id of the post that every file belongs to. Otherwise each file's name says.
        `matches` is a folder for pictures of the matches. Without it, none is drawn.
        """
        posts, atlas = self._stored(required=bool(post))
        chosen = [area_named(near, _with_places(atlas, places))] if near else []
        showings, answers, sightings = _showings(files, posts, post), [], {}
        views = references if isinstance(references, StreetViews) else StreetViews(references, progress=progress)
        for done, (file, record) in enumerate(showings):
            progress("Locating", done, len(showings))
            areas = [area_of(place, atlas) for place in scenes(record.reading)] if record else []
            answer = Answer(_printable(file), record and record.document.id)
            try:
                fix = views.find(file, chosen or areas)
            except UnreadableError as error:
                answers.append(msgspec.structs.replace(answer, declined="unreadable", error=_printable(error)))
                continue
            if isinstance(fix, str):
                answers.append(msgspec.structs.replace(answer, declined=fix))
                continue
            answers.append(_located(answer, fix, _draw(file, fix, Path(matches)) if matches else None))
            if record:
                sightings[_key(record, file)] = msgspec.json.encode(Sighting(fix.confidence, fix.point))
        if sightings:
            rederive(self._folder, lambda records: records.attach(PHOTO, sightings), progress=progress)
        return answers

    def forget(self, files: Files = (), *, post: str | None = None) -> int:
        """Drop the points of these files, or with no files all those of the post. Say how many there were."""
        posts, _ = self._stored(required=True)
        starts = [_key(record, file) for file, record in _showings(files, posts, post) if record]
        wanted = tuple(record.key for record in posts.with_id(post)) if post and not files else tuple(starts)
        with self._folder.reading() as stored:
            keys = [key for key in stored.attached(PHOTO) if key.startswith(wanted)]
        if keys:
            rederive(self._folder, lambda records: records.detach(PHOTO, keys))
        return len(keys)

    def sampling_points(self, near: str | Point, *, places: AnyPath | None = None) -> list[Point]:
        """Points 5 m apart on the roads at a place, where the paper would fetch street views."""
        return sampling_points(near, _with_places(self._stored(required=False)[1], places))

    def _stored(self, *, required: bool) -> tuple[Posts, Atlas]:
        if not (required or self._folder.has_graph()):
            return Posts([]), Atlas()
        records, knowledge = current_records(self._folder)
        return Posts(records), knowledge.atlas


def _with_places(atlas: Atlas, file: AnyPath | None) -> Atlas:
    return Atlas(read_places(Path(file))) if file else atlas


def _showings(files: Files, posts: Posts, post: str | None) -> list[tuple[Path, Record | None]]:
    chosen = posts.with_id(post) if post else []
    found = photos_and_videos(map(Path, [files] if isinstance(files, str | PathLike) else files))
    shown: dict[Path, Sequence[Record | None]] = {file: chosen or posts.showing(file) for file in found}
    return [(file, record) for file, records in shown.items() for record in records or [None]]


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
