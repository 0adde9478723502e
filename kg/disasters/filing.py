"""File every part of every source under a disaster."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from kg.disasters.best_tracks import Track
from kg.disasters.claims import Claims
from kg.disasters.cyclones import find_cyclones
from kg.disasters.disaster import Disaster, Part, likeliest
from kg.disasters.episodes import AFTERMATH_DAYS, file_in_episodes, kind_of
from kg.disasters.parts import split
from kg.disasters.substance import has_substance
from kg.sources import Source
from kg.timing import NEARBY_DAYS, Days, busiest_run
from ontology.schema import Schema

_CYCLONE_WORDS = re.compile(r'超?强?台风|[“”"\s]')


def group_into_disasters(sources: Sequence[Source], schema: Schema, tracks: Sequence[Track] = ()) -> list[Disaster]:
    """The disasters with their parts. A part that gives no storm, place or telling day is left out."""
    cyclones = find_cyclones(sources, schema, tracks)
    parts = split(sources, cyclones, schema)
    by_hand = [part for part in parts if part.source.filed_under and not part.cyclone]
    parts = [part for part in parts if part.cyclone or not part.source.filed_under]
    claims = Claims(parts, schema)
    regional, placeless = [], []
    for part in parts:
        if cyclone := claims.cyclone_for(part):
            cyclone.parts.append(part)
        elif part.regions:
            regional.append(part)
        else:
            placeless.append(part)
    disasters = [*dict.fromkeys(cyclones.values()), *file_in_episodes(regional, claims, schema)]
    disasters += _file_by_hand(by_hand, disasters)
    _file_with_the_crowd(placeless, disasters)
    bringers = {disaster.brought_by for disaster in disasters}
    return [disaster for disaster in disasters if disaster in bringers or has_substance(disaster, cyclones, schema)]


def _file_by_hand(parts: list[Part], disasters: list[Disaster]) -> list[Disaster]:
    """File under the name that the user gave, and return the disasters that had to be made for it."""
    by_name: dict[str, list[Part]] = defaultdict(list)
    for part in parts:
        by_name[part.source.filed_under or ""].append(part)
    made = []
    for name, named in by_name.items():
        days = busiest_run(Counter(part.day for part in named if part.day))
        year = days.first.year if days else None
        disaster = _namesake(name, disasters, days)
        if not disaster:
            made.append(disaster := Disaster(f"{name}-{year}" if year else name, name, kind_of(named), year, days))
        disaster.parts += named
    return made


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


def _file_with_the_crowd(parts: list[Part], disasters: list[Disaster]) -> None:
    """A part with no storm and no place goes with the rest of its text, or with most of that day's texts."""
    crowds: dict[tuple[Source | None, date | None], Counter[Disaster]] = defaultdict(Counter)
    for disaster in disasters:
        for source, day in {(part.source, part.day) for part in disaster.parts}:
            crowds[None, day][disaster] += 1
            crowds[source, day][disaster] += 1
            if day:
                crowds[source, None][disaster] += 1
    for part in parts:
        days = [part.day + timedelta(offset) for offset in NEARBY_DAYS] if part.day else [None]
        keys = [(part.source, part.day), (part.source, None), *((None, day) for day in days)]
        if crowd := next(filter(None, map(crowds.get, keys)), None):
            [(disaster, count)] = crowd.most_common(1)
            if 2 * count >= crowd.total():
                disaster.parts.append(part)
