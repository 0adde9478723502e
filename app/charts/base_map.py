"""A map's frame and what lies under its marks: land, China's divisions, a scale bar and a locator."""

from collections.abc import Iterable
from math import cos, floor, log2, log10, radians

import numpy as np
from numpy.typing import ArrayLike, NDArray

from app.charts.boundaries import Box, Ring, boundaries
from app.charts.canvas import COLOURS, INK, MUTED, Point, box, haloed, line
from app.language import _
from app.markup import Content, tag

CHINA: Box = (73, 3, 136, 54)
LOCATOR = 132

_SEA, _ABROAD, _LAND = "#e3eef6", "#eceeee", "#fcfbf7"
_EQUATOR_KM = 40_075
# A layer is drawn when the map is narrower than so many degrees.
_LAYERS = (("county", 7, "#e3e0d6", 0.6), ("city", 30, "#c9c5b8", 0.7), ("province", 999, "#8f8a7b", 0.9))


class Frame:
    """Web Mercator, fitted around a box."""

    def __init__(self, around: Box, width: float, height: float) -> None:
        self.width, self.height = width, height
        low, high = _mercator([(around[0], around[3]), (around[2], around[1])])
        self.scale = float(min((width, height) / (high - low)))  # pixels across the whole world
        self.origin = (low + high) / 2 - np.array([width, height]) / 2 / self.scale
        (west, top), (east, bottom) = self.origin, self.origin + np.array([width, height]) / self.scale
        self.box: Box = (west * 360 - 180, _latitude(bottom), east * 360 - 180, _latitude(top))

    def project(self, points: ArrayLike) -> NDArray[np.float64]:
        return np.asarray((_mercator(points) - self.origin) * self.scale)

    def point(self, lon: float, lat: float) -> Point:
        x, y = self.project([(lon, lat)])[0].tolist()
        return x, y

    def shows(self, west: float, south: float, east: float, north: float) -> bool:
        return west <= self.box[2] and east >= self.box[0] and south <= self.box[3] and north >= self.box[1]

    def path(self, rings: Iterable[Ring]) -> str:
        """In whole pixels, and pressed against the frame's edges, which drops most points. An islet stays as a dot."""
        parts = []
        for ring in (ring for ring in rings if self.shows(*ring.box)):
            pixels = self.project(ring.points).clip(-9, (self.width + 9, self.height + 9)).round().astype(int)
            steps = np.diff(pixels, axis=0)
            moves = " ".join(map(str, steps[steps.any(axis=1)].ravel().tolist())).replace(" -", "-")
            parts.append(f"M{pixels[0, 0]} {pixels[0, 1]}l{moves or '0 .1'}")
        return "".join(parts)


def base_map(frame: Frame, *, chosen: str | None, tiles: str | None) -> Content:
    layers, degrees = boundaries(), frame.box[2] - frame.box[0]
    outline = [ring for layer, *_style in _LAYERS for ring in layers[layer] if ring.code == chosen]
    # Close up, the world's coarse coast would stand out to sea beside China's own.
    return tag(
        "g",
        box(0, 0, frame.width, frame.height, _SEA),
        tag("path", d=frame.path(layers["land"]), fill=_ABROAD) if degrees > 7 else None,
        tag("path", d=frame.path(layers["province"]), fill=_LAND),
        _tiles(frame, tiles) if tiles else None,
        (
            tag("path", d=frame.path(layers[layer]), stroke=colour, stroke_width=width)
            for layer, widest, colour, width in _LAYERS
            if degrees < widest
        ),
        tag("path", d=frame.path(layers["maritime"]), stroke=_LAYERS[-1][2], stroke_width=2),
        tag("path", d=frame.path(outline), stroke=COLOURS["typhoon"][0], stroke_width=1.6) if outline else None,
        fill="none",
        stroke_linejoin="round",
        stroke_linecap="round",
    )


def margins(frame: Frame, *, tiles: str | None) -> Content:
    """The scale bar and the credit, and a locator that always shows the whole of China with its seas."""
    km_per_pixel = _EQUATOR_KM * cos(radians((frame.box[1] + frame.box[3]) / 2)) / frame.scale
    power = 10 ** floor(log10(km_per_pixel * 130))
    km = max(n * power for n in (1, 2, 5) if n * power <= km_per_pixel * 130)
    small, layers, y = Frame((71, 1, 138, 55), LOCATOR, LOCATOR), boundaries(), frame.height - 28
    (left, top), (right, bottom) = small.point(frame.box[0], frame.box[3]), small.point(frame.box[2], frame.box[1])
    credit = _("Boundaries: Tianditu, simplified. Land: Natural Earth. Points: GeoNames.")
    return [
        line(12, y, 12 + km / km_per_pixel, y, INK, stroke_width=2),
        haloed(18 + km / km_per_pixel, y, f"{km:g} km", 10.5),
        haloed(12, y + 17, f"{credit} © {tiles.split('/')[2]}" if tiles else credit, 9.5, fill=MUTED),
        tag(
            "svg",
            box(0, 0, LOCATOR, LOCATOR, "#fff", stroke=MUTED),
            tag("path", d=small.path(layers["province"]), fill="#ddd9cc", stroke="#b3ae9f", stroke_width=0.5),
            tag("path", d=small.path(layers["maritime"]), fill="none", stroke=MUTED),
            box(left, top, max(right - left, 3), max(bottom - top, 3), "none", stroke=COLOURS["impact"][0]),
            x=frame.width - LOCATOR - 8,
            y=frame.height - LOCATOR - 8,
            width=LOCATOR,
            height=LOCATOR,
            stroke_linecap="round",
        ),
    ]


def _tiles(frame: Frame, template: str) -> Content:
    zoom = min(max(round(log2(frame.scale / 256)), 0), 18)
    size, (left, top) = frame.scale / 2**zoom, (frame.origin * frame.scale).tolist()
    return [
        tag(
            "image",
            href=template.replace("{z}", str(zoom)).replace("{x}", str(x % 2**zoom)).replace("{y}", str(y)),
            x=x * size - left,
            y=y * size - top,
            width=size,
            height=size,
        )
        for x in range(floor(left / size), floor((left + frame.width) / size) + 1)
        for y in range(max(floor(top / size), 0), min(floor((top + frame.height) / size) + 1, 2**zoom))
    ]


def _mercator(points: ArrayLike) -> NDArray[np.float64]:
    """From degrees to the unit square, whose origin is the north-west."""
    lon, lat = np.asarray(points, dtype=float).T
    return np.column_stack([lon / 360 + 0.5, 0.5 - np.arcsinh(np.tan(np.radians(lat))) / (2 * np.pi)])


def _latitude(y: float) -> float:
    return float(np.degrees(np.arctan(np.sinh((0.5 - y) * 2 * np.pi))))
