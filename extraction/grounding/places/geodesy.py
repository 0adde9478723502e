"""Points on the earth, as (longitude, latitude)."""

from math import cos, hypot, radians
from typing import Literal

from coordTransform import bd09_to_wgs84, gcj02_to_wgs84

Point = tuple[float, float]
System = Literal["wgs84", "gcj02", "bd09"]

METRES_A_DEGREE = 111_195


def to_wgs84(lon: float, lat: float, system: System) -> Point:
    """Amap and Tencent give GCJ-02, and Baidu BD-09. Both lie hundreds of metres off WGS84."""
    if system != "wgs84":
        lon, lat = (gcj02_to_wgs84 if system == "gcj02" else bd09_to_wgs84)(lon, lat)
    return round(lon, 7), round(lat, 7)


def metres(a: Point, b: Point) -> float:
    """The distance on a flat map, which is true enough within a province."""
    return METRES_A_DEGREE * hypot((a[0] - b[0]) * cos(radians(a[1] + b[1]) / 2), a[1] - b[1])
