"""One spelling for each specific place: a road, crossing, underpass, station, compound or village."""

import re
from functools import cache, lru_cache
from typing import Literal

from extraction.grounding.places.tables import written

LONGEST = 40  # no pattern here ever sees a longer name

_ZONE = re.compile(  # a zone that is no division, a stray word, or a list's number
    r"(?:.{0,10}?(?:[新开发城市山辖片]区|街办|办事处)(?![路街大])(?=...)|山区(?=..)|[市县区](?![府政场中民人医])|"
    r"[与在的至·•、 ]|\d{1,2}+(?![\d国省县乡号路大连线]))*"
)
_AFTERWORD = re.compile(
    r"(?:附近|一带|周边|区域|沿线|全线|辅[道路]|[上中下]游|(?<=[河江溪])(?:流域|干流)|[左右两沿东西南北]岸|[以往向][东西南北]|"
    r"[东西南北]{1,2}(?:[侧端角门延行段]|半幅|向[东西南北])?|中段|\d+米|[kK][\d+\-kK至]+[处段]?|(?<=[口桥])[处下]|(?<=桥)桥|(?<=村)村|(?<=站)站前?|(?<=立交)[上下]桥|"
    r"门[口前]|一层|(?<=站)[A-N]\d?出?入?口|(?<=[道桥交站])[东西南北]?[出入]?口(?<!道口)|(?<=[路街道环速桥])段|[·,，])$"
)
_PART_OF_A_ROAD = re.compile("[^村庄路街道至]{2,3}[东西南北中]路段")
_FLAT = re.compile(r"(?<=..)(?<!\d)\d+(?:号楼|栋|单元).*")
_UNUSABLE = re.compile(r"\d{5}|^\d+路$|[+/@#\n。，,：:；;！!？?、]")  # a phone, a bus, or what breaks a code
_UNSPOKEN = str.maketrans("", "", ' “”"「」')
_METRO = re.compile(r"(?:地铁|轨道交通)?(\d{1,2}|[一二三四五六七八九十])号线")
_METRO_STATION = re.compile(r"(?:地铁|(?:地铁)?.{1,2}号线)(?!.{1,2}号线)(..+?)(?:地铁)?站")
_JOINT = re.compile(r"(?:辅[路道]|[东西南北]延)?(?:[与及跟转×xX*\-—~/ ]|(?<![与和及跟])和(?![平谐])){0,2}")
_MEETING = re.compile(r"的?(?:[东西南北]?(?:交叉路?口|交叉处?|交[汇会]处?|交口|十字(?:路?口)?|丁字路?口|路?口))?")
_ROAD_GOES_ON = re.compile(r"(?:[东西南北中]?(?:路|大街|大道)|公路|快速路|高速|高架|线)(?!口)")
_BRACKET = re.compile("[()（）]")
_PAIR = re.compile(r"(..)(..)路?(?:交叉口|交口)")
_CROSSING = re.compile(r"(.+?)与(.+)交叉口(.*)")


@cache
def endings(*kinds: str) -> tuple[str, ...]:
    return tuple(word for first, *words in written("spots.txt") if first in kinds for word in words)


@lru_cache(maxsize=50_000)
def standard(name: str, *, any_ending: bool = False) -> str | None:
    """The standard spelling, or None if this names no specific place. `any_ending` trusts that it names one."""
    if len(name) > LONGEST:
        return None
    name = _FLAT.sub("", _BRACKET.split(name[_end(_ZONE, name, 0) :])[0]).translate(_UNSPOKEN)
    if crossing := _crossing(name):
        return None if _UNUSABLE.search(crossing) else crossing
    if _PART_OF_A_ROAD.fullmatch(name):
        return standard(name[:-1])
    if name.endswith("路段") and (len(name) > 4 or is_named(name[:-2])):  # 冯村路段 is at 冯村, and 桐柏路段 on 桐柏路
        return standard(name[:-2]) or (None if _UNUSABLE.search(name) else name)
    while (
        (shorter := _AFTERWORD.sub("", name)) != name and len(shorter) > 1 and (is_named(shorter) or not is_named(name))
    ):
        name = shorter
    if station := _METRO_STATION.fullmatch(name):
        return standard(station[1] + "地铁站")
    if metro := _METRO.fullmatch(name):
        return f"地铁{'一二三四五六七八九十'.find(metro[1]) + 1 if not metro[1].isdigit() else metro[1]}号线"
    is_usable = len(name) > 1 and name.lstrip("一某该") not in endings("generic") and not _UNUSABLE.search(name)
    return name if is_usable and (any_ending or is_named(name)) else None


def is_named(name: str) -> bool:
    return name.endswith(endings("road", "line", "spot")) and not name.endswith("街道")


def is_road(name: str) -> bool:
    return len(name) > 1 and name.endswith(endings("road")) and name not in endings("generic")


def is_far(name: str) -> bool:
    """Whether it runs through many cities, as an expressway or a river may."""
    return name.endswith(endings("far")) and not name.endswith(("号线", "环线", "连接线"))


def level(name: str) -> Literal["line", "spot"]:
    is_line = name.endswith(endings("road", "line")) and not name.endswith(endings("under"))
    return "line" if is_line else "spot"


def roads_of(name: str) -> tuple[str, str] | None:
    """The two roads of a crossing, given its standard name."""
    crossing = _CROSSING.fullmatch(name)
    return (crossing[1], crossing[2]) if crossing else None


def crossing_of(first: str, second: str) -> str:
    return "与".join(sorted((first, second))) + "交叉口"


def _crossing(name: str) -> str | None:
    first = _road_end(name, 0)
    if not first or first == len(name):
        pair = _PAIR.fullmatch(name)  # 中州国基交叉口
        return crossing_of(pair[1] + "路", pair[2] + "路") if pair and not is_road(pair[1] + pair[2]) else None
    start = _end(_JOINT, name, first)
    second = _road_end(name, start)
    if not second or re.search("[至到]|号线.+-", name) or name[:first] == name[start:second]:
        return None
    rest = name[_end(_MEETING, name, second) :]
    if (rest.endswith("段") and start == first) or re.match("下穿|桥|.段|连接线|快速", name[start:]):
        return None
    under = next((word for word in endings("under") if word in rest), "")
    return crossing_of(name[:first], name[start:second]) + under


def _road_end(name: str, start: int) -> int | None:
    """Where the road that starts here ends: 西三环 in 西三环长江路, but all of 北三环东路."""
    roads = endings("road")
    for end in range(start + 2, min(len(name), start + 10) + 1):
        road = name[start:end]
        if road.endswith(roads if len(road) > 2 else ("环", "街")) and is_road(road) and road[0] not in "路段口":
            return end if road.endswith(("路", "街", "道")) else _end(_ROAD_GOES_ON, name, end)
    return None


def _end(pattern: re.Pattern[str], name: str, start: int) -> int:
    match = pattern.match(name, start)
    return match.end() if match else start
