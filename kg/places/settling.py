"""Settle what a text leaves open by the other texts of its disaster: which 朝阳区, or whose 京广路隧道."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from extraction.grounding.places.spots import is_far, level
from extraction.records import Mention
from kg.disasters.disaster import Disaster
from kg.nesting import division, is_specific, lineage
from kg.sources import Source

_LEAD = 4  # the winner has this many times the texts of any rival
_LEAST_SHARE = 0.1  # of the disaster's texts, for a city to claim a name that no text gives in full


def settle_places(disaster: Disaster) -> Disaster:
    """Changes its parts in place. Only what texts say for themselves is counted, so their order makes no difference."""
    witnesses = _Witnesses(disaster)
    for part in disaster.parts:
        part.mentions[:] = [witnesses.settled(part.source, mention) for mention in part.mentions]
    return disaster


class _Witnesses:
    def __init__(self, disaster: Disaster) -> None:
        sources = {part.source for part in disaster.parts}
        self._enough = max(2, _LEAST_SHARE * len(sources))
        self._texts: Counter[str] = Counter()  # that name each place, or one within it
        self._divisions: dict[str, Counter[str]] = defaultdict(Counter)  # that texts put each specific name in
        self._cities: dict[Source, str | None] = {}
        for source in sources:
            self._texts.update({code for place in source.reading.places for code in lineage(place.code)})
            for place in source.reading.places:
                if is_specific(place) and gazetteer().is_local(place.code):
                    self._divisions[place.name][division(place).code] += 1

    def settled(self, source: Source, mention: Mention) -> Mention:
        place, spot = mention.place, mention.spot
        if not (spot or mention.place_candidates):
            return mention
        if place and (place.precision == "photo" or not place.province or (spot and not is_specific(place))):
            return mention
        sure = division(place).code if place else None
        code = self._likeliest([code for code in mention.place_candidates if not sure or sure in lineage(code)])
        if spot and not is_far(spot):
            code = self._division_of(source, spot, code or sure) or code
            return replace(mention, place=gazetteer().named(code, spot), place_stated=True) if code else mention
        return replace(mention, place=gazetteer().place(code), place_stated=True) if code else mention

    def _likeliest(self, candidates: Sequence[str]) -> str | None:
        if named := {code: self._texts[code] for code in candidates if self._texts[code]}:
            return _leader(named)
        around = {code: self._texts[_city(code)] for code in candidates}
        leader = _leader(around)
        return leader if leader and around[leader] >= self._enough else None

    def _division_of(self, source: Source, spot: str, sure: str | None) -> str | None:
        """A road runs through many districts and has namesakes in many cities, so its name alone settles nothing."""
        given = {code: n for code, n in self._divisions.get(spot, {}).items() if not sure or sure in lineage(code)}
        if level(spot) == "spot" and (code := _innermost(given)):
            return code
        city = self._city_of(source)
        return city if city and (not sure or sure in lineage(city)[1:]) else None

    def _city_of(self, source: Source) -> str | None:
        """The city where other texts put several of this text's specific places."""
        if source not in self._cities:
            mentions = source.reading.mentions
            open_ = {m.spot for m in mentions if m.spot and not (m.place and gazetteer().is_local(m.place.code))}
            votes = Counter(city for spot in open_ for city in set(map(_city, self._divisions.get(spot, ()))))
            leader = _leader(votes)
            self._cities[source] = leader if leader and votes[leader] > 1 else None
        return self._cities[source]


def _leader(counts: Mapping[str, int]) -> str | None:
    first, second, *_ = *sorted(counts.values(), reverse=True), 0, 0
    return max(counts, key=counts.__getitem__) if first and first >= _LEAD * second else None


def _innermost(given: Mapping[str, int]) -> str | None:
    """The city that all the texts agree on, or the one division in it that enough of them go on to name."""
    cities = set(map(_city, given))
    if len(cities) != 1:
        return None
    wholes = {above for code in given for above in lineage(code)[1:]}
    shared = gazetteer().common([code for code in given if code not in wholes]) or ""
    backed = (code for code in lineage(shared) if _LEAD * _within(given, code) >= sum(given.values()))
    return next(backed)


def _within(given: Mapping[str, int], whole: str) -> int:
    return sum(count for code, count in given.items() if whole in lineage(code))


def _city(code: str) -> str:
    """The prefecture or municipality, or a county that lies directly under its province."""
    return next((above for above in reversed(lineage(code)) if gazetteer().is_local(above)), code)
