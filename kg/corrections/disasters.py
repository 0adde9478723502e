"""Rename, merge and split disasters, once the texts are filed."""

import dataclasses
from collections import Counter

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
            id_ = name + disaster.id.removeprefix(disaster.name)
            namesakes = _namesakes(id_, name, [other for other in disasters if other is not disaster])
            disaster.id, disaster.name = id_, name
            for namesake in namesakes:
                _merge(namesake, disaster, disasters)
        case Merge(into=into):
            _merge(disaster, _find(into, disasters, spans), disasters)
        case Split():
            _split(disaster, action, disasters)


def _find(target: DisasterTarget, disasters: list[Disaster], spans: Spans) -> Disaster:
    found = next((disaster for disaster in disasters if disaster.id == target.id), None)
    found = found or Holders(spans, ((d, d.evidence()) for d in disasters)).of_most(target.anchors)
    if not found:
        raise Lapsed(f"there is no disaster {target.id} any more")
    return found


def _namesakes(id_: str, name: str, others: list[Disaster]) -> list[Disaster]:
    """Texts that a build filed under a name given here made a disaster of their own, since filing comes first."""
    filed = [d for d in others if d.name == name and d.parts and all(p.source.filed_under == name for p in d.parts)]
    if any(other.id == id_ and other not in filed for other in others):
        raise Lapsed(f"there is another disaster {id_}, so merge them or choose another name")
    return filed


def _merge(disaster: Disaster, into: Disaster, disasters: list[Disaster]) -> None:
    if disaster is into:
        raise Lapsed("they are one disaster already")
    disasters.remove(disaster)
    into.parts += disaster.parts
    if days := [each.days for each in (disaster, into) if each.days]:
        into.days = Days(min(run.first for run in days), max(run.last for run in days))
    into.fixes = into.fixes or disaster.fixes
    into.vague &= disaster.vague
    into.region = into.region if into.region == disaster.region else None
    into.brought_by = next((d for d in (into.brought_by, disaster.brought_by) if d and d in disasters), None)
    if "typhoon" in (into.kind, disaster.kind):
        into.kind, into.brought_by = "typhoon", None
    for other in disasters:
        if other.brought_by is disaster:
            other.brought_by = into


def _split(disaster: Disaster, split: Split, disasters: list[Disaster]) -> None:
    halves = [_halves(part, split) for part in disaster.parts]
    stays, leaves = [part for part, _ in halves if part], [part for _, part in halves if part]
    if not (stays and leaves):
        raise Lapsed(f"{'all' if leaves else 'nothing'} of {disaster.id} would be split off")
    cyclone = disaster.kind == "typhoon" and any(m.kind == CYCLONE for part in leaves for m in part.mentions)
    days, local = _days(leaves), {r for part in leaves for mention in part.mentions for r in regions(mention.place)}
    year = days.first.year if days else disaster.year
    new = Disaster(
        f"{split.name}-{year}" if year else split.name,
        split.name,
        "typhoon" if cyclone else "rainfall",
        year,
        days,
        region=local.pop() if len(local) == 1 and not cyclone else None,
        # What is split off by place alone is still the work of the same cyclone.
        brought_by=None if split.since else disaster if disaster.kind == "typhoon" else disaster.brought_by,
        parts=leaves,
    )
    for namesake in _namesakes(new.id, new.name, disasters):
        _merge(namesake, new, disasters)
    disasters.append(new)
    disaster.parts = stays
    if split.since and not split.place:
        disaster.days = _days(stays) or disaster.days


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
