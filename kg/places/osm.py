"""The named things in an OpenStreetMap extract, as GeoJSON features."""

import json
from collections.abc import Iterator
from pathlib import Path

import osmium
from osmium.filter import KeyFilter
from osmium.geom import GeoJSONFactory
from osmium.osm import Node, Way

from ontology.errors import StormChainError

_COURSES = ("highway", "waterway", "railway")
_SITES = ("place", "landuse", "amenity", "leisure", "building", "tourism", "man_made", "aeroway", "natural", "junction")
_NAMES = ("name:zh", "name:zh-Hans", "name")
_ALIASES = ("alt_name", "old_name", "short_name", "official_name")


def osm_features(path: Path) -> Iterator[dict[str, object]]:
    things = osmium.FileProcessor(path).with_locations().with_filter(KeyFilter(*_NAMES))
    try:
        for thing in things.with_filter(KeyFilter(*_COURSES, *_SITES)):
            if isinstance(thing, Node | Way) and (geometry := _geometry(thing)):
                yield from ({"properties": names, "geometry": geometry} for names in _names(thing))
    except (RuntimeError, osmium.InvalidLocationError) as error:
        raise StormChainError(f"{path}: not a readable OpenStreetMap extract ({error}). Download it again.") from error


def _geometry(thing: Node | Way) -> object:
    if isinstance(thing, Node):
        # A bus stop is named after the road or crossing nearby.
        return thing.tags.get("highway") != "bus_stop" and json.loads(GeoJSONFactory().create_point(thing))
    # An extract cuts ways off at its edge.
    points = [(node.lon, node.lat) for node in thing.nodes if node.location.valid()]
    is_course = any(key in thing.tags for key in _COURSES) and thing.tags.get("railway") not in ("station", "platform")
    return len(points) > 1 and {"type": "LineString" if is_course else "MultiPoint", "coordinates": points}


def _names(thing: Node | Way) -> Iterator[dict[str, str]]:
    """A road's own name, then those of the tunnel or bridge that this piece of it is."""
    name, *others = (thing.tags[key] for key in (*_NAMES, *_ALIASES) if key in thing.tags)
    if thing.tags.get("railway") == "station" and not name.endswith("站"):  # a station is mapped without its 站
        name, others = name + "站", [name + "地铁站"] if thing.tags.get("station") == "subway" else []
    yield {"name": name, "aliases": ";".join(other for other in others if other != name)}
    yield from ({"name": thing.tags[key]} for key in ("tunnel:name", "bridge:name") if key in thing.tags)
