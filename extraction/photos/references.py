"""Street photos whose points are known, from an index CSV or from their own EXIF tags."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from PIL.ExifTags import GPS, IFD

from extraction.grounding.places.geodesy import Point, System, to_wgs84
from extraction.photos.files import PHOTOS, UnreadableError
from extraction.photos.index import Index
from extraction.photos.pictures import opened
from extraction.point_tables import LAT, LON, PointTable, cell
from extraction.reading.files import files_under
from ontology.errors import StormChainError

_FILE = ("file", "filename", "path", "image", "photo", "文件", "文件名", "图片")


class Reference(NamedTuple):
    file: Path
    point: Point


class References(NamedTuple):
    placed: list[Reference]
    left_out: list[str]  # each says which file, and why


def read_references(folder: Path, system: System, index: Index) -> References:
    """A row of a CSV in the folder outranks the photo's tags. `system` is the CSV's: EXIF is always WGS84."""
    files = list(files_under(folder))
    tables = [file for file in files if file.suffix.lower() == ".csv"]
    listed = {file: to_wgs84(*point, system) for table in tables for file, point in _rows(table)}
    found = References([], [])
    for file in sorted({file for file in files if file.suffix.lower() in PHOTOS} | listed.keys()):
        try:
            tagged = msgspec.json.decode(index.fact("point", file, _inspect), type=Point | None)
        except UnreadableError as error:
            found.left_out.append(str(error))
            continue
        if point := listed.get(file, tagged):
            found.placed.append(Reference(file, point))
        else:
            found.left_out.append(f"{file}: it has no GPS tags, and no CSV gives its point.")
    if not found.placed:
        raise StormChainError(
            f"{folder} has no photo with a point. Give photos with GPS tags, or add a CSV with file, lon and lat."
        )
    return found


def _rows(path: Path) -> Iterator[tuple[Path, Point]]:
    """Nothing, for a table that does not name files. A camera with no signal writes zeros."""
    table = PointTable(path)
    if not table.has(_FILE):
        return
    if not (table.has(LON) and table.has(LAT)):
        raise StormChainError(f"{path}: the columns lon and lat must stand beside the files' names.")
    for where, cells, point in table.rows():
        file = path.parent / cell(cells, _FILE).replace("\\", "/")
        if not file.is_file():
            raise StormChainError(f"{where}: there is no file {file}. Mend or delete the row.")
        if any(point):
            yield file, point


def _inspect(file: Path) -> bytes:
    """Its tagged point. It is decoded too, so that a download cut short is left out now and stops no search."""
    with opened(file) as picture:
        picture.draft("L", (1, 1))
        picture.load()
        return msgspec.json.encode(_tagged_point(picture.getexif().get_ifd(IFD.GPSInfo)))


def _tagged_point(tags: Mapping[int, Any]) -> Point | None:
    with suppress(KeyError, TypeError, ValueError, ZeroDivisionError):
        lon = _degrees(*tags[GPS.GPSLongitude]) * (-1 if tags.get(GPS.GPSLongitudeRef) == "W" else 1)
        lat = _degrees(*tags[GPS.GPSLatitude]) * (-1 if tags.get(GPS.GPSLatitudeRef) == "S" else 1)
        return (lon, lat) if (lon or lat) and abs(lon) <= 180 and abs(lat) <= 90 else None
    return None


def _degrees(degrees: float, minutes: float, seconds: float) -> float:
    return round(float(degrees) + float(minutes) / 60 + float(seconds) / 3600, 7)
