"""Rename, merge and split disasters, once the texts are filed."""

import dataclasses
from collections import Counter
from itertools import chain, count

from extraction.records import Place
from kg.corrections.anchoring import Holders, Spans
from kg.corrections.records import DisasterTarget, Lapsed, Merge, Rename, Split
from kg.disasters.disaster import Disaster, Part
from kg.nesting import lineage, regions
from kg.timing import Days, busiest_run
from ontology.schema import CYCLONE


def regroup(action: Rename | Merge | Split, disasters: list[Disaster], spans: Spans) -> None:
    """Changes the list and its disasters in place."""
    disaster = _find(action.disaster, disasters, spans)
    match action:
        case Rename(name=name):
            wanted = name + disaster.id.removeprefix(disaster.name)
            disaster.id = _free(wanted, [other for other in disasters if other is not disaster])
            disaster.name = name
        case Merge(into=into):
            _merge(disaster, _find(into, disasters, spans), disasters)
        case Split():
            disasters.append(_split(disaster, action, disasters))


def _find(target: DisasterTarget, disasters: list[Disaster], spans: Spans) -> Disaster:
    found = next((disaster for disaster in disasters if disaster.id == target.id), None)
    found = found or Holders(spans, ((d, d.evidence()) for d in disasters)).of_most(target.anchors)
    if not found:
        raise Lapsed(f"there is no disaster {target.id} any more")
    return found


def _free(wanted: str, others: list[Disaster]) -> str:
    taken = {other.id for other in others}
    return next(id_ for id_ in chain([wanted], (f"{wanted}-{n}" for n in count(2))) if id_ not in taken)


def _merge(disaster: Disaster, into: Disaster, disasters: list[Disaster]) -> None:
    if disaster is into:
        raise Lapsed("they are one disaster already")
    disasters.remove(disaster)
    into.parts += disaster.parts
    if days := [each.days for each in (disaster, into) if each.days]:
        into.days = Days(min(run.first for run in days), max(run.last for run in days))
    into.vague &= disaster.vague
    into.region = into.region if into.region == disaster.region else None
    into.brought_by = next((d for d in (into.brought_by, disaster.brought_by) if d and d in disasters), None)
    if "typhoon" in (into.kind, disaster.kind):
        into.kind, into.brought_by = "typhoon", None
    for other in disasters:
        if other.brought_by is disaster:
            other.brought_by = into


def _split(disaster: Disaster, split: Split, disasters: list[Disaster]) -> Disaster:
    halves = [_halves(part, split) for part in disaster.parts]
    stays, leaves = [part for part, _ in halves if part], [part for _, part in halves if part]
    if not (stays and leaves):
        raise Lapsed(f"{'all' if leaves else 'nothing'} of {disaster.id} would be split off")
    disaster.parts = stays
    if split.since and not split.place:
        disaster.days = _days(stays) or disaster.days
    cyclone = disaster.kind == "typhoon" and any(m.kind == CYCLONE for part in leaves for m in part.mentions)
    days, local = _days(leaves), {r for part in leaves for mention in part.mentions for r in regions(mention.place)}
    year = days.first.year if days else disaster.year
    return Disaster(
        _free(f"{split.name}-{year}" if year else split.name, disasters),
        split.name,
        "typhoon" if cyclone else "rainfall",
        year,
        days,
        region=local.pop() if len(local) == 1 and not cyclone else None,
        # What is split off by place alone is still the work of the same cyclone.
        brought_by=None if split.since else disaster if disaster.kind == "typhoon" else disaster.brought_by,
        parts=leaves,
    )


def _halves(part: Part, split: Split) -> tuple[Part | None, Part | None]:
    """What stays and what leaves. A cyclone lies in no one place, so it stays."""
    if split.since and not (part.day and part.day >= split.since):
        return part, None
    if not split.place:
        return None, part

    def inside(place: Place | None) -> bool:
        place = place or part.source.reading.home
        return place is not None and split.place in lineage(place.code)

    if not (part.mentions or part.states):
        return (None, part) if inside(None) else (part, None)
    leaving = [mention for mention in part.mentions if mention.kind != CYCLONE and inside(mention.place)]
    staying = [mention for mention in part.mentions if mention not in leaving]
    return (
        dataclasses.replace(part, mentions=staying) if staying or part.states else None,
        dataclasses.replace(part, mentions=leaving, states=[]) if leaving else None,
    )


def _days(parts: list[Part]) -> Days | None:
    return busiest_run(Counter(part.day for part in parts if part.day))
