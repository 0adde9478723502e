"""Which coordinate system each row of a file is in."""

import re
from collections.abc import Mapping

from extraction.grounding.places.geodesy import System
from ontology.errors import StormChainError

_NAMES: dict[System, tuple[str, ...]] = {
    "wgs84": ("wgs84", "wgs1984", "epsg4326", "cgcs2000", "gps", "osm", "天地图"),
    "gcj02": ("gcj02", "gcj02ll", "gcj", "amap", "gaode", "tencent", "高德", "腾讯", "火星"),
    "bd09": ("bd09", "bd09ll", "baidu", "百度"),
}
_COLUMNS = ("crs", "coordinates", "coordtype", "datum", "坐标系")


class Systems:
    """`crs` is a system (gcj02), a column that names one in each row, or COLUMN:VALUE=SYSTEM with WGS84 for the rest.

    Without it, a column called crs is read if there is one.
    """

    def __init__(self, crs: str | None) -> None:
        column, _, pairs = (crs or "").partition(":")
        self._whole = system_named(crs or "")
        self._column = None if self._whole else column.strip().lower() or None
        self._values = {
            value.strip(): _required(system, "--crs")
            for value, _, system in (pair.rpartition("=") for pair in pairs.split(",") if pair and not self._whole)
        }
        self._unused = set(self._values)

    def of(self, row: Mapping[str, str], where: str) -> System:
        if self._whole:
            return self._whole
        if self._column and self._column not in row:
            raise StormChainError(f"{where}: no column {self._column!r}. Give --crs wgs84, gcj02, bd09 or a column.")
        value = row.get(self._column or next((column for column in _COLUMNS if column in row), ""), "")
        self._unused.discard(value)
        if self._values:
            return self._values.get(value) or system_named(value) or "wgs84"
        return _required(value, where) if value else "wgs84"

    def check_used(self, source: str) -> None:
        """A mistyped value would leave its rows hundreds of metres off, unnoticed."""
        if self._unused:
            raise StormChainError(f"{source}: no row has {min(self._unused)!r} as its {self._column}. Mend --crs.")


def system_named(name: str) -> System | None:
    plain = re.sub(r"[\W_]|坐标系?", "", name.lower())
    return next((system for system, names in _NAMES.items() if plain in names), None)


def _required(name: str, where: str) -> System:
    if system := system_named(name):
        return system
    raise StormChainError(
        f"{where}: {name!r} is not wgs84, gcj02 or bd09. Name one, or give --crs COLUMN:VALUE=gcj02 for such rows."
    )
