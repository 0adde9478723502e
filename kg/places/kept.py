"""The places and the geocoders' answers that a workspace keeps."""

from collections import defaultdict
from collections.abc import Iterable
from os import PathLike, fsencode
from pathlib import Path

from msgspec import msgpack

from extraction.grounding.places.own import Entry
from kg.places.atlas import Atlas
from kg.places.geocoders.services import Match
from kg.workspace.record_file import RecordFile

PLACES = "places"  # by the file's path, so that a file that was edited replaces itself
ANSWERS = "geocoded"  # by the digest of the place's code and the service, so that no words of a text are kept


def place_files(paths: str | PathLike[str] | Iterable[str | PathLike[str]], crs: str | None) -> dict[str, bytes]:
    """Files of places, ready to attach."""
    if not paths:
        return {}
    from kg.places.files import read_places

    paths = [paths] if isinstance(paths, str | PathLike) else paths
    return {file_key(path): msgpack.encode(read_places(Path(path), crs)) for path in paths}


def file_key(path: str | PathLike[str]) -> str:
    return fsencode(Path(path).resolve()).decode(errors="replace")


def stored_entries(records: RecordFile) -> dict[str, list[Entry]]:
    return {path: msgpack.decode(content, type=list[Entry]) for path, content in records.attached(PLACES).items()}


def stored_atlas(records: RecordFile) -> Atlas:
    answers: dict[str, list[Match]] = defaultdict(list)
    for key, content in records.attached(ANSWERS).items():
        answers[key.partition(" ")[0]] += msgpack.decode(content, type=list[Match])
    return Atlas((entry for entries in stored_entries(records).values() for entry in entries), answers)
