"""Settle what a text leaves open by the other texts of its disaster: which 朝阳区, or whose 京广路隧道."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from extraction.grounding.places.spots import is_far, level
from extraction.records import Mention
from kg.case import Case, Told
from kg.nesting import division, is_specific, lineage
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Voter, Votes, distinct

_LEAD = 4  # the winner has this many times the texts of any rival
_LEAST_SHARE = 0.1  # of the disaster's texts, for a city to claim a name that no text gives in full
_PRESENT = ""

# A division that a text names, or those that it may mean.
_Division = str | tuple[str, ...]


class Namesakes(Poll[Told | None, str, _Division, str]):
    """Which of several divisions a name means. Only what texts say for themselves is counted."""

    def ballots(self, case: Case) -> Iterator[tuple[Told | None, str, _Division]]:
        named = {_PRESENT, *(place.code.partition("/")[0] for place in case.source.reading.places)}
        yield from ((None, disaster, code) for disaster in case.disasters for code in named)
        for told in case.told:
            if (mention := told.mention).place_candidates and _is_open(mention):
                sure = _sure(mention)
                if candidates := tuple(c for c in mention.place_candidates if not sure or sure in lineage(c)):
                    yield told, told.disaster, candidates

    def decide(self, group: str, votes: Votes[_Division]) -> dict[_Division, str]:
        enough = max(2, _LEAST_SHARE * len(votes.get(_PRESENT, ())))
        within: dict[str, list[list[Voter]]] = defaultdict(list)
        for ballot, voters in votes.items():
            for code in lineage(ballot) if ballot and isinstance(ballot, str) else ():
                within[code].append(voters)

        @cache
        def texts(code: str) -> int:
            return distinct(within.get(code, ()))

        def likeliest(candidates: Sequence[str]) -> str | None:
            if named := {code: texts(code) for code in candidates if code in within}:
                return _leader(named)
            around = {code: texts(_city(code)) for code in candidates}
            leader = _leader(around)
            return leader if leader and around[leader] >= enough else None

        return {ballot: meant for ballot in votes if isinstance(ballot, tuple) and (meant := likeliest(ballot))}

    def inform(self, case: Case, answers: list[tuple[Told | None, str | None]]) -> None:
        for told, code in answers:
            if told and code and _near_spot(told.mention):
                told.likeliest = code
            elif told and code:
                told.mention = replace(told.mention, place=gazetteer().place(code), place_stated=True)


class Sighted(Ballot, frozen=True):
    """A text puts a spot in a division, or `asks` where it is, within that one if any."""

    division: str | None
    asks: bool


class Whereabouts(Ballot, frozen=True):
    division: str | None
    cities: tuple[str, ...]  # all that the texts put it in


class Spots(Poll[Told | tuple[str, str] | None, tuple[str, str], Sighted, Whereabouts]):
    """Where a road or a station lies. A road runs through many districts, so its name alone settles nothing."""

    def ballots(self, case: Case) -> Iterator[tuple[Told | tuple[str, str] | None, tuple[str, str], Sighted]]:
        reading = case.source.reading
        for place in reading.places:
            if is_specific(place) and gazetteer().is_local(place.code):
                yield from ((None, (d, place.name), Sighted(division(place).code, False)) for d in case.disasters)
        asking = set()
        for told in case.told:
            if told.mention.spot and _near_spot(told.mention) and _is_open(told.mention):
                asking.add(told.disaster)
                yield told, (told.disaster, told.mention.spot), Sighted(told.likeliest or _sure(told.mention), True)
        for disaster in asking:
            open_ = {
                m.spot for m in reading.mentions if m.spot and not (m.place and gazetteer().is_local(m.place.code))
            }
            yield from (((disaster, spot), (disaster, spot), Sighted(None, True)) for spot in open_)

    def decide(self, group: tuple[str, str], votes: Votes[Sighted]) -> dict[Sighted, Whereabouts]:
        if not (given := {s.division: len(voters) for s, voters in votes.items() if s.division and not s.asks}):
            return {}
        cities, is_point = tuple(sorted(set(map(_city, given)))), level(group[1]) == "spot"

        def division_within(sure: str | None) -> str | None:
            return _innermost({code: n for code, n in given.items() if not sure or sure in lineage(code)})

        return {s: Whereabouts(division_within(s.division) if is_point else None, cities) for s in votes if s.asks}

    def inform(self, case: Case, answers: list[tuple[Told | tuple[str, str] | None, Whereabouts | None]]) -> None:
        cities = [(asked[0], city) for asked, a in answers if a and isinstance(asked, tuple) for city in a.cities]
        for told, answer in answers:
            if isinstance(told, Told):
                elsewhere = [city for disaster, city in cities if disaster == told.disaster]
                if code := (answer and answer.division) or _city_of_the_text(told, elsewhere) or told.likeliest:
                    place = gazetteer().named(code, told.mention.spot or "")
                    told.mention = replace(told.mention, place=place, place_stated=True)


def _city_of_the_text(told: Told, cities: list[str]) -> str | None:
    """The city where other texts put several of this text's specific places."""
    city = _leader(Counter(cities)) if cities else None
    if not city or cities.count(city) < 2:
        return None
    sure = told.likeliest or _sure(told.mention)
    return city if not sure or sure in lineage(city)[1:] else None


def _is_open(mention: Mention) -> bool:
    place = mention.place
    return not (
        place and (place.precision == "photo" or not place.province or (mention.spot and not is_specific(place)))
    )


def _near_spot(mention: Mention) -> bool:
    return bool(mention.spot and not is_far(mention.spot))


def _sure(mention: Mention) -> str | None:
    return division(mention.place).code if mention.place else None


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
