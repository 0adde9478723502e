"""Rainfall episodes: one region over a run of days."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from extraction.grounding.places import gazetteer
from kg.disasters.claims import Claim, Claims
from kg.disasters.disaster import Disaster, Kind, Part
from kg.nesting import is_wide
from kg.timing import Days, busiest_run, happened, runs, stated_period
from ontology.schema import CYCLONE, RAIN, Schema

_LEAD_DAYS, AFTERMATH_DAYS = 3, 30
_RANK = re.compile(r"(?:省|市|特别行政区|(?:壮族|回族|维吾尔)?自治区)$")


def file_in_episodes(parts: Sequence[Part], claims: Claims, schema: Schema) -> list[Disaster]:
    """Make the episodes, and file each part under one or in a cyclone's aftermath."""
    episodes: dict[str, list[Disaster]] = defaultdict(list)

    def near(part: Part) -> Disaster | None:
        cyclones = [claim.cyclone for region in part.regions for claim in claims.owners(region)]
        return _latest_begun([*(e for region in part.regions for e in episodes[region]), *cyclones], part.day)

    founders = [part for part in parts if _can_found(part)]
    for region, days, members in _runs([part for part in founders if _reports_a_hazard(part, schema)]):
        if not near(members[0]) or any(_is_news(part, schema) for part in members):
            episodes[region].append(_episode(region, days, members, schema))
    # Losses and responses with no hazard in sight are not thrown away.
    for region, days, members in _runs([part for part in founders if not part.cyclone and not near(part)]):
        if not near(members[0]):
            episodes[region].append(_episode(region, days, members, schema))
    for part in parts:
        if disaster := near(part) or part.cyclone:
            disaster.parts.append(part)
    for region, local in episodes.items():
        for episode in local:
            episode.brought_by = _bringer(episode.parts, claims.bringers(region))
    return [episode for local in episodes.values() for episode in local]


def _bringer(parts: Sequence[Part], claims: Sequence[Claim]) -> Disaster | None:
    named = Counter(c.cyclone for c in claims for part in parts if part.cyclone is c.cyclone and c.covers(part.day))
    return next((cyclone for cyclone, _ in named.most_common(1)), None)


def _runs(parts: Sequence[Part]) -> Iterator[tuple[str, Days | None, list[Part]]]:
    by_region: dict[str, list[Part]] = defaultdict(list)
    for part in parts:
        by_region[part.regions[0]].append(part)
    for region, local in by_region.items():
        for days in runs({part.day for part in local if part.day}):
            yield region, days, [part for part in local if part.day and days.holds(part.day)]
        if not any(part.day for part in local):
            yield region, None, local


def _is_news(part: Part, schema: Schema) -> bool:
    """Whether a part can start an episode in the wake of another, when people post and count for weeks.

    It needs a stated day, and no running total: that day may be a repost's 昨天, or the day of a province's count.
    """
    totals = (
        mention
        for mention in part.mentions
        for measured in schema.classes[mention.kind].properties
        if measured.cumulative and any(measure.property == measured.name for measure in mention.measures)
    )
    return part.dated and not any(m.relative_time or (m.place and is_wide(m.place)) for m in totals)


def kind_of(parts: Sequence[Part]) -> Kind:
    """A typhoon that nobody names is still a typhoon, when most of the texts say so."""
    saying = {part.source for part in parts if not part.cyclone and any(m.kind == CYCLONE for m in part.mentions)}
    return "typhoon" if 2 * len(saying) > len({part.source for part in parts}) else "rainfall"


def _can_found(part: Part) -> bool:
    """A passing 98年洪水 makes no disaster; with its losses, it does."""
    return any(happened(mention) and (mention.measures or not _is_vague(part)) for mention in part.mentions)


def _is_vague(part: Part) -> bool:
    return part.dated and not any(map(stated_period, part.mentions))


def _reports_a_hazard(part: Part, schema: Schema) -> bool:
    hazards = (mention for mention in part.mentions if schema.classes[mention.kind].element == "hazard")
    return len(part.regions) == 1 and any(map(happened, hazards))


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


def _own_hazard(parts: list[Part], schema: Schema) -> str | None:
    """The commonest hazard that the user added to the ontology, if most of the hazards told are such."""
    kinds = [schema.classes[mention.kind] for part in parts for mention in part.mentions]
    hazards = [kind for kind in kinds if kind.element == "hazard"]
    own = Counter(kind.name for kind in hazards if kind.own)
    return own.most_common(1)[0][0] if 2 * own.total() > len(hazards) else None


def _episode(region: str, days: Days | None, members: list[Part], schema: Schema) -> Disaster:
    kind = kind_of(members)
    weather = _own_hazard(members, schema) or (CYCLONE if kind == "typhoon" else RAIN)
    name = _RANK.sub("", gazetteer().place(region).name) + schema.classes[weather].label_zh
    if not days:
        return Disaster(name, name, kind, None, region=region)
    height = busiest_run(Counter(part.day for part in members if part.day)) or days
    vague, first = all(map(_is_vague, members)), str(height.first)
    label = first.removesuffix("-01").removesuffix("-01") if vague else first
    return Disaster(f"{name}-{label}", name, kind, days.first.year, days, region, vague)
