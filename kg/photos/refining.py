"""Move the events of a post to the point where its photo was taken."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace as with_fields
from typing import TYPE_CHECKING, NamedTuple

import msgspec
from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from extraction.grounding.places.extents import division_at, may_hold
from extraction.grounding.places.geodesy import Point
from extraction.grounding.places.spots import is_far
from extraction.records import Mention, Place, Reading
from kg.nesting import contains, is_specific
from kg.sources import Source
from kg.timing import happened
from ontology.schema import CYCLONE

if TYPE_CHECKING:
    from kg.places.atlas import Atlas

PHOTO = "photo"  # of the attachments, whose keys are `document key/file digest`


class Sighting(NamedTuple):
    """Where one of a post's photos was taken."""

    confidence: float
    point: Point


Sightings = Mapping[str, Sequence[Sighting]]  # by document key


def stored_sightings(attached: Mapping[str, bytes]) -> Sightings:
    sightings = defaultdict(list)
    for key, content in attached.items():
        sightings[key.partition("/")[0]].append(msgspec.json.decode(content, type=Sighting))
    return dict(sightings)


def refine(sources: Sequence[Source], sightings: Sightings, atlas: "Atlas") -> list[Source]:
    """A photo of any copy counts for its source. Of two photos in one place, the more confident stands."""
    refined = []
    for source in sources:
        seen = sorted(sighting for copy in (source.kept, *source.copies) for sighting in sightings.get(copy.key, ()))
        moves = {old: new for sighting in seen for old, new in _moves(source.reading, sighting.point, atlas).items()}
        refined.append(with_fields(source, reading=_moved(source.reading, moves)) if moves else source)
    return refined


def scenes(reading: Reading) -> list[Place]:
    """The places that a post's photo may show: the narrowest of those where it reports something."""
    places = {mention.place for mention in reading.mentions if mention.place and _can_be_seen(mention)}
    places = set(filter(is_specific, places)) or places
    inner = (place for place in places if not any(contains(place, other) for other in places - {place}))
    return sorted(inner, key=lambda place: place.code)


def _can_be_seen(mention: Mention) -> bool:
    """A division's toll or alert level is about all of it, and not about one street."""
    place = mention.place
    is_whole = bool(mention.measures or mention.level) and not (place and is_specific(place))
    in_china = place is None or place.province is not None
    return happened(mention) and in_china and not (is_whole or mention.topic or mention.kind == CYCLONE)


def _moves(reading: Reading, point: Point, atlas: "Atlas") -> dict[Place | None, Place]:
    if places := scenes(reading):
        return {place: gazetteer().photographed(place.code, *point) for place in _shown(places, point, atlas)}
    code = _place_for_unplaced([mention for mention in reading.mentions if _can_be_seen(mention)], point)
    return {None: gazetteer().photographed(code, *point)} if code else {}


def _place_for_unplaced(mentions: Sequence[Mention], point: Point) -> str | None:
    """The photo supplies the city, unless the text names several roads, or a district whose namesakes are all far."""
    spots = {mention.spot for mention in mentions if mention.spot}
    namesakes = {code for mention in mentions for code in mention.place_candidates}
    city = division_at(point)
    if not city or len(spots) > 1 or (namesakes and not any(may_hold(code, point) for code in namesakes)):
        return None
    return gazetteer().named(city, *spots).code if spots and not is_far(*spots) else city


def _shown(places: Iterable[Place], point: Point, atlas: "Atlas") -> list[Place]:
    """Among several places that are not on the map, nothing says which one the photo shows."""
    from kg.photos.areas import Vicinity, area_of  # a build with no photos need not load the geometry

    holding = {place: area for place in places if (area := area_of(place, atlas)).holds([point])[0]}
    mapped = [place for place, area in holding.items() if isinstance(area, Vicinity)]
    return mapped or (list(holding) if len(holding) == 1 else [])


def _moved(reading: Reading, moves: Mapping[Place | None, Place]) -> Reading:
    mentions = (replace(m, place=moves.get(m.place, m.place)) if _can_be_seen(m) else m for m in reading.mentions)
    return replace(reading, mentions=tuple(mentions))
