"""What Amap's and Baidu's geocoders are asked, and what their replies mean."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from extraction.grounding.places.geodesy import Point, to_wgs84


class Match(Struct, frozen=True, array_like=True):
    """A point in WGS84, and what the service found there. An `area` is a division or a district of shops."""

    point: Point
    found: Literal["area", "village", "road", "spot"]


class Trouble(Enum):
    BUSY = auto()  # too many requests at once, or a passing fault
    QUOTA = auto()
    REFUSED = auto()  # the key, or what it may do


class Service(NamedTuple):
    title: str
    url: str
    key_variable: str
    query: Callable[[str, str, str], dict[str, str]]  # from the address, its city and the key
    read: Callable[[Mapping[str, Any]], list[Match] | tuple[Trouble, str]]


_AMAP_LEVELS: dict[str, Literal["village", "road", "spot"]] = {
    "村庄": "village",
    "道路": "road",
    **dict.fromkeys(
        ("兴趣点", "门牌号", "门址", "单元号", "住宅区", "道路交叉路口", "公交站台、地铁站", "公交地铁站点"), "spot"
    ),
}
_AMAP_BUSY = ("10004", "10014", "10015", "10016", "10019", "10020", "10021")
_AMAP_QUOTA = ("10003", "10010", "10029", "10044", "10045", "40000", "40002", "40003")
_AMAP_NO_SUCH_ADDRESS = ("20011", "20012", "30001")

_BAIDU_AREAS = ("UNKNOWN", "国家", "省", "城市", "区县", "乡镇", "商圈")
_BAIDU_BUSY, _BAIDU_QUOTA = (1, 401, 402), (4, 301, 302)
# By Baidu's own tables: within 500 m, and more than nine times in ten.
_LEAST_CONFIDENCE, _LEAST_COMPREHENSION = 60, 70


def _read_amap(reply: Mapping[str, Any]) -> list[Match] | tuple[Trouble, str]:
    code = str(reply["infocode"])
    if str(reply["status"]) == "1":
        return [_amap_match(found) for found in reply["geocodes"] if found["location"]]  # a missing field is []
    if code in _AMAP_NO_SUCH_ADDRESS:
        return []
    return Trouble.BUSY if code in _AMAP_BUSY else Trouble.QUOTA if code in _AMAP_QUOTA else Trouble.REFUSED, code


def _amap_match(found: Mapping[str, Any]) -> Match:
    lon, lat = map(float, found["location"].split(","))
    return Match(to_wgs84(lon, lat, "gcj02"), _AMAP_LEVELS.get(str(found["level"]), "area"))


def _read_baidu(reply: Mapping[str, Any]) -> list[Match] | tuple[Trouble, str]:
    status = int(reply["status"])
    if status == 0:
        return [_baidu_match(reply["result"])]
    if status == 2 or (status == 1 and "无相关结果" in str(reply.get("msg"))):  # 1 is also how it says "not found"
        return []
    trouble = Trouble.BUSY if status in _BAIDU_BUSY else Trouble.QUOTA if status in _BAIDU_QUOTA else Trouble.REFUSED
    return trouble, str(status)


def _baidu_match(found: Mapping[str, Any]) -> Match:
    point, level = to_wgs84(float(found["location"]["lng"]), float(found["location"]["lat"]), "bd09"), found["level"]
    if found["comprehension"] < _LEAST_COMPREHENSION or (level in _BAIDU_AREAS and not found["precise"]):
        return Match(point, "area")
    if level in ("道路", "村庄") and not found["precise"]:
        return Match(point, "road" if level == "道路" else "village")
    is_sharp = found["confidence"] >= _LEAST_CONFIDENCE and level not in _BAIDU_AREAS[1:]
    return Match(point, "spot" if is_sharp else "area")


SERVICES = {
    "amap": Service(
        "Amap",
        "https://restapi.amap.com/v3/geocode/geo",
        "AMAP_KEY",
        lambda address, city, key: {"address": address, "city": city, "output": "JSON", "key": key},
        _read_amap,
    ),
    "baidu": Service(
        "Baidu",
        "https://api.map.baidu.com/geocoding/v3/",
        "BAIDU_AK",
        lambda address, city, key: {"address": address, "city": city, "output": "json", "ak": key},
        _read_baidu,
    ),
}
