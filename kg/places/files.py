"""Read the user's own places from CSV, GeoJSON or an OpenStreetMap extract."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from extraction.folding import fold
from extraction.grounding.places import gazetteer
from extraction.grounding.places.addresses import parse
from extraction.grounding.places.extents import may_hold
from extraction.grounding.places.geodesy import Point, System, to_wgs84
from extraction.grounding.places.own import Entry, Line
from extraction.point_tables import Cells, PointTable, cell, degrees
from extraction.reading.files import decode
from kg.places.shapes import joined, outline
from kg.places.systems import Systems
from ontology.errors import StormChainError

_NAME = ("name", "名称", "地名", "地点", "name:zh")
_ALIASES = ("aliases", "alias", "alt_name", "别名")
_DIVISION = ("division", "adcode", "county_code", "行政区", "行政区划", "行政区划代码")
_LEVELS = ("province", "省", "省份", "city", "市", "城市", "county", "district", "区县", "县")
_OSM = (".osm", ".pbf", ".osm.gz", ".osm.bz2")


class _Row(NamedTuple):
    where: str
    cells: Cells
    point: Point | None
    lines: list[Line]


def read_places(path: Path, crs: str | None = None) -> list[Entry]:
    """The entries, in WGS84. A row with no name or no coordinates is passed over. See `Systems` for `crs`."""
    systems = Systems(crs)
    try:
        rows = (row for row in _rows(path) if cell(row.cells, _NAME) and (row.point or row.lines))
        entries = list(joined(_entry(row, systems.of(row.cells, row.where)) for row in rows))
    except OSError as error:
        raise StormChainError(f"{path}: {error.strerror}. Check the path of the places.") from error
    if not entries:
        raise StormChainError(f"{path}: no place has both a name and coordinates. Give the columns name, lon and lat.")
    systems.check_used(str(path))
    return entries


def _rows(path: Path) -> Iterator[_Row]:
    name = path.name.lower()
    if name.endswith((".csv", ".tsv")):
        return (_Row(*row, []) for row in PointTable(path).rows())
    if name.endswith((".geojson", ".json")):
        return _feature_rows(_features(decode(path.read_bytes(), str(path)), path), path)
    if name.endswith(_OSM):
        from kg.places.osm import osm_features

        return _feature_rows(osm_features(path.resolve(strict=True)), path)
    raise StormChainError(f"{path}: not a file of places. Give a .csv, .geojson, .osm or .osm.pbf file.")


def _features(text: str, path: Path) -> list[object]:
    try:
        content = json.loads(text)
        return [content] if content["type"] == "Feature" else list(content["features"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise StormChainError(f"{path}: not a GeoJSON FeatureCollection. Export it again as GeoJSON.") from error


def _feature_rows(features: Iterable[object], path: Path) -> Iterator[_Row]:
    for number, feature in enumerate(features, 1):
        where = f"{path}, feature {number}"
        match feature:
            case {"geometry": dict(geometry), "properties": dict(properties)}:
                try:
                    yield _Row(where, _plain(properties), *outline(geometry))
                except ValueError as error:
                    raise StormChainError(f"{where}: its geometry is not valid. Mend or delete it.") from error


def _plain(properties: Mapping[str, object]) -> Cells:
    texts = {key: ";".join(map(str, value)) if isinstance(value, list) else value for key, value in properties.items()}
    return {key.strip().lower(): "" if value is None else str(value).strip() for key, value in texts.items()}


def _entry(row: _Row, system: System) -> Entry:
    def converted(point: Point) -> Point:
        return to_wgs84(*degrees(*point, row.where), system)

    lines = tuple(tuple(map(converted, line)) for line in row.lines)
    aliases = tuple(filter(None, map(str.strip, re.split("[|;；,，、]", cell(row.cells, _ALIASES)))))
    named = cell(row.cells, _DIVISION) or "".join(dict.fromkeys(row.cells.get(level, "") for level in _LEVELS))
    point = converted(row.point) if row.point else lines[0][0]
    return Entry(cell(row.cells, _NAME), point, aliases, _division(named, point), lines)


def _division(named: str, point: Point) -> str:
    """Of namesakes, the one that the point lies in. An unknown division says nothing, and the point decides."""
    codes = _bearers(named)
    return gazetteer().common([code for code in codes if len(codes) == 1 or may_hold(code, point)]) or ""


@cache
def _bearers(named: str) -> tuple[str, ...]:
    if named[:6].isdigit():
        known = (named[:9], named[:6], named[:4] + "00", named[:2] + "0000")
        return tuple(code for code in known if code in gazetteer().divisions)[:1]
    return tuple(code for code, _ in parse("".join(fold(named).split())).candidates if code in gazetteer().divisions)
