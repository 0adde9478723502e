"""The China Meteorological Administration's best tracks, as in CH2018BST.txt."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

import msgspec

from ontology.errors import StormChainError
from ontology.small_files import read_small

AGENCY = "CMA"
TRACK = "track"  # the kind of attachment that a workspace keeps them as

_FROM_UTC = timedelta(hours=8)
# The international and Chinese numbers are 0000 where there is none, and a storm can have two Chinese ones.
_HEADER = re.compile(r"66666\s+\d{4}\s+(\d+)\s+(\d{4})\s+\d\d(\d\d)\S*\s+\d\s+\d+\s+(?:(\S.*)\s)?\d{8}")
_FIX = re.compile(r"(\d{10})\s+(\d)\s+(\d{1,3})\s+(\d{1,4})\s+(\d{1,4})\s+(\d{1,3})(?:\s+\d+)?")
_GRADES = {
    "1": "tropical_depression",
    "2": "tropical_storm",
    "3": "severe_tropical_storm",
    "4": "typhoon",
    "5": "severe_typhoon",
    "6": "super_typhoon",
}
# The least speed of each force from 1 to 17, in metres a second (GB/T 28591).
_FORCES = (0.3, 1.6, 3.4, 5.5, 8, 10.8, 13.9, 17.2, 20.8, 24.5, 28.5, 32.7, 37, 41.5, 46.2, 51, 56.1)
_NO_SPEED = 9  # the format's code for under 10 metres a second; 0 is missing


class Fix(msgspec.Struct, frozen=True):
    """A cyclone at one instant, in Beijing time."""

    time: datetime
    grade: str | None
    lon: float
    lat: float
    pressure: float
    wind_speed: float | None

    @property
    def readings(self) -> dict[str, float]:
        speed = self.wind_speed
        wind = {"wind_force": float(bisect_right(_FORCES, speed)), "wind_speed": speed} if speed else {}
        return {"pressure": self.pressure} | wind


class Track(msgspec.Struct, frozen=True):
    """`number` is its number in the year, or 0 for a depression that got none."""

    name: str
    number: int
    fixes: tuple[Fix, ...]

    @property
    def years(self) -> set[int]:
        return {self.fixes[0].time.year, self.fixes[-1].time.year}


def encode_tracks(paths: Iterable[Path]) -> dict[str, bytes]:
    """The numbered storms of some files, as a workspace keeps them. A storm given again replaces the earlier one."""
    tracks = (track for path in paths for track in read_tracks(path) if track.number)
    return {f"{track.fixes[-1].time.year} {track.number} {track.name}": msgspec.json.encode(track) for track in tracks}


def decode_tracks(attached: Iterable[bytes]) -> tuple[Track, ...]:
    return tuple(msgspec.json.decode(content, type=Track) for content in attached)


def tracks_meant(given: str, keys: Collection[str]) -> list[str]:
    """Of the keys that `encode_tracks` made, those of a year, of a Latin name, or of both, as in `2018 Mangkhut`."""
    words = set(given.upper().split())
    if found := [key for key in keys if words and words <= {key.split()[0], *key.upper().split()[2:]}]:
        return found
    years = ", ".join(sorted({key.split()[0] for key in keys}))
    advice = f"Give a storm's Latin name, or one of its years: {years}." if keys else "It has none at all."
    raise StormChainError(f"The workspace has no best track {given}. {advice}")


def read_tracks(path: Path) -> list[Track]:
    try:
        content = read_small(path, "track", if_large="All the years since 1949 together take about 3.")
        tracks = list(_tracks(content.decode("utf-8-sig").splitlines()))
    except StormChainError as error:
        raise StormChainError(f"{path}: {error}") from error
    except UnicodeDecodeError as error:
        raise StormChainError(f"{path} is not plain text. Give a CMA best track as it was downloaded.") from error
    except ValueError as error:
        raise StormChainError(f"{path}: {error}. Give a CMA best track, such as CH2018BST.txt.") from error
    if not tracks:
        raise StormChainError(f"{path} is empty. Give a CMA best track, such as CH2018BST.txt.")
    return tracks


def _tracks(lines: list[str]) -> Iterator[Track]:
    rows = ((number, " ".join(line.split())) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in rows:
        if not (header := _HEADER.fullmatch(line)) or not int(header[1]):
            raise ValueError(f"line {number} is not a storm's header, which starts with 66666")
        fixes = tuple(_fix(*row) for _, row in zip(range(int(header[1])), rows, strict=False))
        if len(fixes) < int(header[1]):
            raise ValueError(f"the storm on line {number} is cut short")
        yield Track(header[4] or "", int(header[3]), fixes)


def _fix(number: int, line: str) -> Fix:
    try:
        if fix := _FIX.fullmatch(line):
            time, (lat, lon, pressure, speed) = datetime.strptime(fix[1], "%Y%m%d%H"), map(float, fix.groups()[2:])
            east = lon if lon <= 1800 else lon - 3600
            wind = speed if speed > _NO_SPEED else None
            return Fix(time + _FROM_UTC, _GRADES.get(fix[2]), east / 10, lat / 10, pressure, wind)
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"line {number} is not a time, grade, latitude, longitude, pressure and wind")
