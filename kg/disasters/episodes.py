"""Rainfall episodes: one region over a run of days."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache

from extraction.grounding.places import gazetteer
from kg.disasters.claims import Claims
from kg.disasters.disaster import Disaster, Kind
from kg.disasters.outlines import Outline
from kg.polls.votes import Votes, distinct, tally
from kg.timing import Days, busiest_run, runs
from ontology.schema import CYCLONE, RAIN, Schema

_LEAD_DAYS, AFTERMATH_DAYS = 3, 30
_RANK = re.compile(r"(?:省|市|特别行政区|(?:壮族|回族|维吾尔)?自治区)$")


def file_in_episodes(
    parts: Votes[Outline], claims: Claims, schema: Schema
) -> tuple[list[Disaster], dict[Outline, Disaster]]:
    """Make the episodes, and file the parts under them or in a cyclone's aftermath."""
    episodes: dict[str, list[Disaster]] = defaultdict(list)

    @cache
    def near(regions: tuple[str, ...], day: date | None) -> Disaster | None:
        cyclones = [claim.cyclone for region in regions for claim in claims.owners[region]]
        return _latest_begun([*(e for region in regions for e in episodes[region]), *cyclones], day)

    def found(founders: Iterable[Outline], *, in_a_wake: bool) -> None:
        for region, days, members in _runs(founders):
            if not near(members[0].regions, members[0].day) or (in_a_wake and any(part.news for part in members)):
                episodes[region].append(_episode(region, days, {part: parts[part] for part in members}, schema))
                near.cache_clear()

    found([part for part in parts if part.founds and part.hazard], in_a_wake=True)
    # Losses and responses with no hazard in sight are not thrown away.
    found([p for p in parts if p.founds and not p.cyclone and not near(p.regions, p.day)], in_a_wake=False)
    filed = {part: disaster for part in parts if (disaster := near(part.regions, part.day))}
    _find_bringers(filed, parts, claims)
    return [episode for local in episodes.values() for episode in local], filed


def kind_of(parts: Votes[Outline]) -> Kind:
    """A typhoon that nobody names is still a typhoon, when most of the texts say so."""
    saying = distinct(voters for part, voters in parts.items() if part.unnamed)
    return "typhoon" if saying and 2 * saying > distinct(parts.values()) else "rainfall"


def _find_bringers(filed: dict[Outline, Disaster], parts: Votes[Outline], claims: Claims) -> None:
    named: dict[Disaster, Counter[Disaster]] = defaultdict(Counter)
    for part, episode in filed.items():
        for claim in claims.bringers[episode.region] if episode.region and part.cyclone else ():
            if part.cyclone == claim.cyclone.id and claim.covers(part.day):
                named[episode][claim.cyclone] += len(parts[part])
    for episode, cyclones in named.items():
        episode.brought_by = cyclones.most_common(1)[0][0]


def _runs(parts: Iterable[Outline]) -> Iterator[tuple[str, Days | None, list[Outline]]]:
    by_region: dict[str, list[Outline]] = defaultdict(list)
    for part in parts:
        by_region[part.regions[0]].append(part)
    for region, local in by_region.items():
        for days in runs({part.day for part in local if part.day}):
            first, last = days
            yield region, days, [part for part in local if part.day and first <= part.day <= last]
        if not any(part.day for part in local):
            yield region, None, local


def _latest_begun(disasters: list[Disaster], day: date | None) -> Disaster | None:
    """The disaster that a day falls in; else the one about to begin, or the one whose aftermath it is."""
    if not day:
        return disasters[0] if len(disasters) == 1 else next((d for d in disasters if not d.days), None)
    within = [
        (d.days.distance(day), d)
        for d in disasters
        if d.days and d.days.holds(day, before=_LEAD_DAYS, after=AFTERMATH_DAYS)
    ]
    return min(within, key=lambda pair: pair[0])[1] if within else None


def _own_hazard(parts: Votes[Outline]) -> str | None:
    """The commonest hazard that the user added to the ontology, if most of the hazards told are such."""
    own = tally(parts, lambda part: part.hazards)
    told = sum(len(part.hazards) * len(voters) for part, voters in parts.items())
    return own.most_common(1)[0][0] if 2 * own.total() > told else None


def _episode(region: str, days: Days | None, members: Votes[Outline], schema: Schema) -> Disaster:
    kind = kind_of(members)
    weather = _own_hazard(members) or (CYCLONE if kind == "typhoon" else RAIN)
    name = _RANK.sub("", gazetteer().place(region).name) + schema.classes[weather].label_zh
    if not days:
        return Disaster(name, name, kind, None, region=region)
    height = busiest_run(tally(members, lambda part: [part.day])) or days
    vague, first = all(part.vague for part in members), str(height.first)
    label = first.removesuffix("-01").removesuffix("-01") if vague else first
    return Disaster(f"{name}-{label}", name, kind, days.first.year, days, region, vague)
