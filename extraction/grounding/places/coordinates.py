"""Latitudes and longitudes written in a text."""

import re

_ANGLE = r"(\d{1,3}(?:[.点]\d{1,6})?) ?[度°]? ?(?:(\d{1,2}(?:\.\d{1,4})?)[分′'])?(?:\d{1,2}(?:\.\d{1,4})?[秒″\"])?"
_COORDINATE = re.compile(rf"([北南]纬|[东西]经) ?{_ANGLE}|(?<![\d.]){_ANGLE}(?<=[°′'″\"]) ?([NSEW])(?![a-zA-Z])")
_LATITUDES = {"北纬": 1, "N": 1, "南纬": -1, "S": -1}
_LONGITUDES = {"东经": 1, "E": 1, "西经": -1, "W": -1}
_GAP = 3  # characters between the two halves of a pair


def points(text: str) -> dict[int, tuple[float, float]]:
    """Each (longitude, latitude) pair, in either order in the text, by the offset where it starts."""
    found, previous = {}, None
    for match in _COORDINATE.finditer(text) if re.search("[纬°]", text) else ():
        if previous and match.start() - previous.end() <= _GAP and (point := _pair(previous, match)):
            found[previous.start()], previous = point, None
        else:
            previous = match
    return found


def _pair(*halves: re.Match[str]) -> tuple[float, float] | None:
    angles = {
        half[1] or half[6]: float((half[2] or half[4]).replace("点", ".")) + float(half[3] or half[5] or 0) / 60
        for half in halves
    }
    lons = [sign * angles[side] for side, sign in _LONGITUDES.items() if side in angles]
    lats = [sign * angles[side] for side, sign in _LATITUDES.items() if side in angles]
    if lons and lats and abs(lons[0]) <= 180 and abs(lats[0]) <= 90:
        return round(lons[0], 4), round(lats[0], 4)
    return None
