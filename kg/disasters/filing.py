"""File every part of every source under a disaster."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import TypeVar

from kg.case import Case
from kg.disasters.claims import Claims
from kg.disasters.disaster import Disaster, Part, likeliest
from kg.disasters.episodes import AFTERMATH_DAYS, file_in_episodes, kind_of
from kg.disasters.outlines import Outline, outline
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Voter, Votes, tally
from kg.timing import NEARBY_DAYS, Days, busiest_run
from ontology.schema import Schema

_Choice = TypeVar("_Choice")
_CYCLONE_WORDS = re.compile(r'超?强?台风|[“”"\s]')


class Filed(Ballot, frozen=True):
    disaster: str
    regional: bool


class Filing(Poll[Part, None, Outline, Filed]):
    """A part with no storm and no place goes with the rest of its text, or with most of that day's texts.

    One that has not even a telling day is left out.
    """

    def __init__(self, cyclones: Iterable[Disaster], schema: Schema) -> None:
        self._schema = schema
        self.disasters = list(cyclones)

    def ballots(self, case: Case) -> Iterator[tuple[Part, None, Outline]]:
        return ((part, None, outline(part, case.source, self._schema)) for part in case.parts)

    def decide(self, group: None, votes: Votes[Outline]) -> dict[Outline, Filed]:
        cyclones: dict[str | None, Disaster] = {cyclone.id: cyclone for cyclone in self.disasters}
        claims = Claims({part: voters for part, voters in votes.items() if not part.filed_under}, cyclones)
        filed, regional, placeless = {}, {}, []
        by_hand: dict[str, Votes[Outline]] = defaultdict(dict)
        for part, voters in votes.items():
            if part.filed_under:
                by_hand[part.filed_under][part] = voters
            elif cyclone := claims.cyclone_for(part):
                filed[part] = cyclone
            elif part.regions:
                regional[part] = voters
            else:
                placeless.append(part)
        episodes, in_episodes = file_in_episodes(regional, claims, self._schema)
        filed |= {part: cyclones[part.cyclone] for part in regional if part.cyclone} | in_episodes
        found = [*self.disasters, *episodes]
        named = {name: _by_hand(name, parts, found) for name, parts in by_hand.items()}
        filed |= {part: named[name] for name, parts in by_hand.items() for part in parts}
        self.disasters = list(dict.fromkeys([*found, *named.values()]))
        filed |= _with_the_crowd(placeless, filed, votes, self.disasters)
        answers = {disaster: Filed(disaster.id, bool(disaster.region)) for disaster in self.disasters}
        return {part: answers[disaster] for part, disaster in filed.items()}

    def inform(self, case: Case, answers: list[tuple[Part, Filed | None]]) -> None:
        sure = {part: filed for part, filed in answers if part.cyclone or part.regions or case.source.filed_under}
        for part, filed in answers:
            if part not in sure and (own := _rest_of_the_text(part.day, sure)):
                filed = _majority(own)
            if filed:
                part.disaster, part.regional = filed.disaster, filed.regional
        case.parts = [part for part in case.parts if part.disaster]


def _by_hand(name: str, parts: Votes[Outline], disasters: list[Disaster]) -> Disaster:
    """The disaster of the name that the user gave, which is made if there is none."""
    days = busiest_run(tally(parts, lambda part: [part.day]))
    year = days.first.year if days else None
    made = Disaster(f"{name}-{year}" if year else name, name, kind_of(parts), year, days)
    return _namesake(name, disasters, days) or made


def _namesake(name: str, disasters: list[Disaster], days: Days | None) -> Disaster | None:
    """A cyclone has its name for years, and 台风山竹 is 山竹. An episode has its name only for its own days."""
    alike: Counter[Disaster] = Counter()
    for disaster in disasters:
        distance = disaster.days.distance(days.first) if disaster.days and days else 0
        if name == disaster.id:
            return disaster
        if disaster.region and name == disaster.name and distance <= AFTERMATH_DAYS:
            alike[disaster] = 1
        if not disaster.region and _CYCLONE_WORDS.sub("", name) == disaster.name:
            alike[disaster] = 1
    return likeliest(alike, days and days.first)


def _with_the_crowd(
    placeless: list[Outline], filed: dict[Outline, Disaster], votes: Votes[Outline], disasters: list[Disaster]
) -> dict[Outline, Disaster]:
    crowds: dict[date | None, dict[Disaster, set[Voter]]] = defaultdict(lambda: defaultdict(set))
    for part, disaster in filed.items():
        crowds[part.day][disaster].update(votes[part])
    found = {}
    for part in placeless:
        days = [part.day + timedelta(offset) for offset in NEARBY_DAYS] if part.day else [None]
        crowd = next(filter(None, map(crowds.get, days)), {})
        if crowd and (most := _majority(Counter({d: len(crowd[d]) for d in sorted(crowd, key=disasters.index)}))):
            found[part] = most
    return found


def _rest_of_the_text(day: date | None, sure: dict[Part, Filed | None]) -> Counter[Filed]:
    """Where its parts of that day went, or else all of them. In a tie, a cyclone comes before an episode."""
    told = dict.fromkeys((filed, part.day) for part, filed in sure.items() if filed)
    same_day = [filed for filed, on in told if on == day and day]
    return Counter(sorted(same_day or [filed for filed, _ in told], key=lambda filed: filed.regional))


def _majority(counts: Counter[_Choice]) -> _Choice | None:
    [(choice, count)] = counts.most_common(1)
    return choice if 2 * count >= counts.total() else None
