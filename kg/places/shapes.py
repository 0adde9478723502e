"""From GeoJSON geometry to the points and lines of entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import shapely
from shapely.geometry import shape
from shapely.ops import nearest_points

from extraction.grounding.places.geodesy import Point
from extraction.grounding.places.own import Entry, Line

_GAP = 0.01  # degrees, about a kilometre: pieces of one name that lie further apart are different roads


def outline(geometry: object) -> tuple[Point | None, list[Line]]:
    """A place's point, or a road's lines. Raises ValueError if this is no geometry."""
    try:
        figure = shape(geometry)  # type: ignore[arg-type]
    except (AttributeError, KeyError, TypeError, IndexError, shapely.errors.ShapelyError) as error:
        raise ValueError(error) from error
    if figure.is_empty:
        return None, []
    if figure.geom_type.endswith("LineString"):
        parts = map(shapely.get_coordinates, shapely.get_parts(figure))
        return None, [tuple((float(lon), float(lat)) for lon, lat in part) for part in parts]
    middle = figure.centroid if figure.geom_type.endswith("Point") else figure.representative_point()
    return (middle.x, middle.y), []


def joined(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Maps cut a road into many pieces. Those of one name that adjoin become one entry."""
    pieces: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.lines:
            pieces[entry.name, entry.division].append(entry)
        else:
            yield entry
    for alike in pieces.values():
        figures = [shapely.MultiLineString(list(entry.lines)) for entry in alike]
        reaches = shapely.get_parts(shapely.union_all(shapely.buffer(figures, _GAP / 2, quad_segs=1)))
        for reach in reaches:
            yield _road([entry for entry, near in zip(alike, shapely.intersects(figures, reach), strict=True) if near])


def _road(pieces: Sequence[Entry]) -> Entry:
    """Its point is on the road, near its middle."""
    lines = sorted({line for piece in pieces for line in piece.lines})
    course = shapely.MultiLineString(lines)
    middle, _ = nearest_points(course, course.centroid)
    aliases = sorted({alias for piece in pieces for alias in piece.aliases})
    return Entry(
        pieces[0].name, (round(middle.x, 7), round(middle.y, 7)), tuple(aliases), pieces[0].division, tuple(lines)
    )
