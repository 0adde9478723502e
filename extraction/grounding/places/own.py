"""The user's own places, and which of them a name means."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from hashlib import sha256

import msgspec
from ahocorasick_rs import AhoCorasick, MatchKind

from extraction.folding import fold
from extraction.grounding.places.addresses import parse
from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.extents import division_at, may_hold
from extraction.grounding.places.geodesy import Point, metres
from extraction.grounding.places.names import names
from extraction.grounding.places.spots import roads_of, standard

Line = tuple[Point, ...]

ONE_PLACE = 500  # metres: a crossing's corners, or a station's exits
_SHORTEST, _MOST_BEARERS = 3, 3  # of a name that is picked out of running text


class Entry(msgspec.Struct, frozen=True, array_like=True, order=True):
    """One of the user's places, in WGS84. `division` is a code, or empty. A road also has `lines`."""

    name: str
    point: Point
    aliases: tuple[str, ...] = ()
    division: str = ""
    lines: tuple[Line, ...] = ()


@lru_cache(maxsize=100_000)
def standard_name(name: str) -> str:
    """As a text's name for the same place would be spelt. A division's name stays as it is."""
    name = "".join(fold(name).split())
    if name in names().full:
        return name
    address = parse(name)
    if address.is_sure and (address.spot or address.rest):
        return address.spot or standard(address.rest, any_ending=True) or ""
    return standard(name, any_ending=True) or ""


class OwnPlaces:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.entries = sorted(set(entries))
        self._bearers: dict[str, list[Entry]] = defaultdict(list)
        self._fitting: dict[tuple[str, str | None], list[Entry]] = {}
        for entry in self.entries:
            for name in set(map(standard_name, (entry.name, *entry.aliases))) - {""}:
                self._bearers[name].append(entry)

    @cached_property
    def fingerprint(self) -> str:
        return sha256(msgspec.msgpack.encode(self.entries)).hexdigest() if self.entries else ""

    def knows(self, name: str) -> bool:
        return name in self._bearers and name not in names().full

    def search(self, text: str) -> Iterator[tuple[int, int]]:
        """Where a folded text has one of the names as the user wrote it."""
        for _, start, end in self._written.find_matches_as_indexes(text) if self.entries else ():
            yield start, end

    def fitting(self, name: str, division: str | None) -> list[Entry]:
        """The entries of this standard name that may lie in a division."""
        if (name, division) not in self._fitting:
            bearers = self._bearers.get(name, [])
            self._fitting[name, division] = [entry for entry in bearers if not division or _may_lie_in(entry, division)]
        return self._fitting[name, division]

    def meant(self, name: str, division: str | None) -> list[Entry]:
        """The entries that fit, if they are all one place. Those that have the name only as an alias come last."""
        entries = sorted(self.fitting(name, division), key=lambda e: (standard_name(e.name) != name, len(e.name)))
        return entries if all(metres(entry.point, entries[0].point) < ONE_PLACE for entry in entries) else []

    def sharpen(self, name: str, division: str | None) -> tuple[str, str | None]:
        """The place's main name, and the narrowest division that the text and all the fitting entries make sure."""
        if not self.entries:
            return name, division
        roads = [self.fitting(road, division) for road in roads_of(name) or ()]
        entries = self.fitting(name, division) or (min(roads, key=len) if roads else [])
        homes = [entry.division or division_at(entry.point) or "" for entry in entries]
        shared = gazetteer().common(homes) if all(homes) else None
        if shared and (not division or gazetteer().within(shared, division)):
            division = shared
        meant = self.meant(name, division)
        return (standard_name(meant[0].name) if meant else "") or name, division

    @cached_property
    def _written(self) -> AhoCorasick:
        written = {fold(name) for entry in self.entries for name in (entry.name, *entry.aliases)}
        plain = (name for name in written if len(name) >= _SHORTEST and name not in names().short)
        known = (name for name in plain if self.knows(standard_name(name)))
        rare = (name for name in known if len(self._bearers[standard_name(name)]) <= _MOST_BEARERS)
        return AhoCorasick(sorted(rare), MatchKind.LeftmostLongest)


def _may_lie_in(entry: Entry, division: str) -> bool:
    stated = entry.division
    if stated and not (gazetteer().within(stated, division) or gazetteer().within(division, stated)):
        return False
    points = (entry.point, *(line[end] for line in entry.lines for end in (0, -1)))
    return any(may_hold(division, point) for point in points)
