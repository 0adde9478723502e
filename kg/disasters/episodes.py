"""Rainfall episodes: one region over a run of days."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import date

from extraction.grounding.places import gazetteer
from kg.disasters.claims import Claims, is_during
from kg.disasters.disaster import Disaster, Kind, Part
from kg.timing import Days, happened, runs, stated_period
from ontology.schema import CYCLONE, RAIN, Schema

_GAP_DAYS = 3
_LEAD_DAYS, _AFTERMATH_DAYS = 3, 30
_RANK = re.compile(r"(?:省|市|特别行政区|(?:壮族|回族|维吾尔)?自治区)$")


def file_in_episodes(parts: Sequence[Part], claims: Claims, schema: Schema) -> list[Disaster]:
    """Make the episodes, and file each part under one or in a cyclone's aftermath."""
    episodes: dict[str, list[Disaster]] = defaultdict(list)

    def near(part: Part) -> Disaster | None:
        local = [disaster for region in part.regions for disaster in (*episodes[region], *claims.owners[region])]
        return _latest_begun(local, part.day)

    def found(founders: Sequence[Part], stands_alone: Callable[[list[Part]], bool]) -> None:
        by_region: dict[str, list[Part]] = defaultdict(list)
        for part in founders:
            by_region[part.regions[0]].append(part)
        for region, local in by_region.items():
            for days in runs({part.day for part in local if part.day}, _GAP_DAYS) or [None]:
                members = [part for part in local if not days or (part.day and days.holds(part.day))]
                if stands_alone(members):
                    episodes[region].append(_episode(region, days, members, schema))

    founders = [part for part in parts if _can_found(part)]
    # People post for weeks afterwards, so only a stated day starts a new episode in the wake of another.
    hazards = [part for part in founders if len(part.regions) == 1 and _reports(part, schema, "hazard")]
    found(hazards, lambda members: any(part.dated for part in members) or not near(members[0]))
    orphans = [part for part in founders if not part.cyclone and not near(part)]
    found(orphans, lambda members: not near(members[0]))
    for part in parts:
        if disaster := near(part) or part.cyclone:
            disaster.parts.append(part)
    for region, local in episodes.items():
        for episode in local:
            named = Counter(part.cyclone for part in episode.parts if part.cyclone in claims.bringers[region])
            episode.brought_by = next((c for c, _ in named.most_common() if c and _overlap(c, episode)), None)
    return [episode for local in episodes.values() for episode in local]


def kind_of(parts: Sequence[Part]) -> Kind:
    """A typhoon that nobody names is still a typhoon, when most of the texts say so."""
    saying = {part.source for part in parts if not part.cyclone and any(m.kind == CYCLONE for m in part.mentions)}
    return "typhoon" if 2 * len(saying) > len({part.source for part in parts}) else "rainfall"


def _can_found(part: Part) -> bool:
    """A passing 98年洪水 makes no disaster; with its losses, it does."""
    return any(happened(mention) and (mention.measures or not _is_vague(part)) for mention in part.mentions)


def _is_vague(part: Part) -> bool:
    return part.dated and not any(map(stated_period, part.mentions))


def _reports(part: Part, schema: Schema, element: str) -> bool:
    return any(happened(mention) and schema.classes[mention.kind].element == element for mention in part.mentions)


def _latest_begun(disasters: list[Disaster], day: date | None) -> Disaster | None:
    """The disaster that a day falls in; else the one about to begin, or the one whose aftermath it is."""
    if not day:
        return disasters[0] if len(disasters) == 1 else next((d for d in disasters if not d.days), None)
    within = [
        (d.days.distance(day), d)
        for d in disasters
        if d.days and d.days.holds(day, before=_LEAD_DAYS, after=_AFTERMATH_DAYS)
    ]
    return min(within, key=lambda pair: pair[0])[1] if within else None


def _overlap(cyclone: Disaster, episode: Disaster) -> bool:
    return any(is_during(cyclone, part.day) for part in episode.parts if part.cyclone is cyclone)


def _episode(region: str, days: Days | None, members: list[Part], schema: Schema) -> Disaster:
    kind = kind_of(members)
    name = (
        _RANK.sub("", gazetteer().place(region).name) + schema.classes[CYCLONE if kind == "typhoon" else RAIN].label_zh
    )
    if not days:
        return Disaster(name, name, kind, None, region=region)
    vague, first = all(map(_is_vague, members)), str(days.first)
    label = first.removesuffix("-01").removesuffix("-01") if vague else first
    return Disaster(f"{name}-{label}", name, kind, days.first.year, days, region, vague)
