"""Rename, merge and split disasters, once the texts are filed."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from extraction.records import Mention, Place
from kg.case import Case
from kg.corrections.anchoring import Holders
from kg.corrections.records import DisasterTarget, Lapsed, Merge, Rename, Split
from kg.disasters.disaster import Disaster, Part
from kg.nesting import lineage, regions
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes, tally
from kg.timing import Days, busiest_run
from ontology.schema import CYCLONE

if TYPE_CHECKING:
    from kg.corrections.corrector import Corrector


class Share(Ballot, frozen=True):
    """As much of a part as no split divides."""

    disaster: str
    day: date | None
    filed_under: str | None
    inside: tuple[str, ...]  # the places of splits that it lies in
    cyclone: bool
    regions: tuple[str, ...]


class Regrouping(Poll[Part, None, Share, str]):
    """The last step of filing. It changes the disasters in place.

    The `anchored` cases find one again if its id has changed.
    """

    def __init__(self, disasters: list[Disaster], corrector: "Corrector", anchored: list[Case]) -> None:
        self.disasters, self._corrector, self._anchored = disasters, corrector, anchored
        self._actions = corrector.regroupings
        self._places = [action.place for action in self._actions.values() if isinstance(action, Split) and action.place]
        self._shares: dict[Disaster, Votes[Share]] = defaultdict(dict)

    def ballots(self, case: Case) -> Iterator[tuple[Part, None, Share]]:
        for part in case.parts if self._actions else ():
            for inside, piece in self._pieces(part, case.source.reading.home).items():
                cyclone = any(mention.kind == CYCLONE for mention in piece.mentions)
                local = tuple(sorted({region for mention in piece.mentions for region in regions(mention.place)}))
                yield piece, None, Share(part.disaster, part.day, case.source.filed_under, inside, cyclone, local)

    def decide(self, group: None, votes: Votes[Share]) -> dict[Share, str]:
        by_id = {disaster.id: disaster for disaster in self.disasters}
        for share, voters in votes.items():
            self._shares[by_id[share.disaster]][share] = voters
        for number, action in self._actions.items():
            with self._corrector.applying(number):
                disaster = self._find(action.disaster)
                match action:
                    case Rename(name=name):
                        self._rename(disaster, name)
                    case Merge(into=into):
                        self._merge(disaster, self._find(into))
                    case Split():
                        self._split(disaster, action)
        return {share: disaster.id for disaster in self.disasters for share in self._shares[disaster]}

    def inform(self, case: Case, answers: list[tuple[Part, str | None]]) -> None:
        moved = [dataclasses.replace(piece, disaster=disaster) for piece, disaster in answers if disaster]
        case.file(moved if self._actions else case.parts)

    def _pieces(self, part: Part, home: Place | None) -> dict[tuple[str, ...], Part]:
        """A cyclone lies in no one place, so it and its states are inside none."""

        def inside(place: Place | None) -> tuple[str, ...]:
            around = lineage(where.code) if (where := place or home) else ()
            return tuple(code for code in self._places if code in around)

        if not (part.mentions or part.states):
            return {inside(None): part}
        mentions: dict[tuple[str, ...], list[Mention]] = {(): []} if part.states else {}
        for mention in part.mentions:
            mentions.setdefault(() if mention.kind == CYCLONE else inside(mention.place), []).append(mention)
        return {
            places: dataclasses.replace(part, mentions=own, states=() if places else part.states)
            for places, own in mentions.items()
        }

    def _find(self, target: DisasterTarget) -> Disaster:
        if found := next((disaster for disaster in self.disasters if disaster.id == target.id), None):
            return found
        under = {share: disaster for disaster in self.disasters for share in self._shares[disaster]}
        held = (
            (under[share], case.source, mention)
            for case in self._anchored
            for piece, _, share in self.ballots(case)
            for mention in piece.mentions
        )
        if found := Holders(self._corrector.spans, held).of_most(target.anchors):
            return found
        raise Lapsed(f"there is no disaster {target.id} any more")

    def _namesakes(self, id_: str, name: str, beside: Disaster) -> list[Disaster]:
        """Texts that a build filed under a name given here made a disaster of their own, since filing comes first."""
        others = [other for other in self.disasters if other is not beside]
        filed = [d for d in others if d.name == name and {share.filed_under for share in self._shares[d]} == {name}]
        if any(other.id == id_ and other not in filed for other in others):
            raise Lapsed(f"there is another disaster {id_}, so merge them or choose another name")
        return filed

    def _rename(self, disaster: Disaster, name: str) -> None:
        id_ = name + disaster.id.removeprefix(disaster.name)
        namesakes = self._namesakes(id_, name, beside=disaster)
        disaster.id, disaster.name = id_, name
        for namesake in namesakes:
            self._merge(namesake, disaster)

    def _merge(self, disaster: Disaster, into: Disaster) -> None:
        if disaster is into:
            raise Lapsed("they are one disaster already")
        self.disasters.remove(disaster)
        self._shares[into] |= self._shares[disaster]
        if days := [each.days for each in (disaster, into) if each.days]:
            into.days = Days(min(run.first for run in days), max(run.last for run in days))
        into.fixes = into.fixes or disaster.fixes
        into.vague &= disaster.vague
        into.region = into.region if into.region == disaster.region else None
        bringers = (d for d in (into.brought_by, disaster.brought_by) if d in self.disasters and d is not into)
        into.brought_by = next(bringers, None)
        if "typhoon" in (into.kind, disaster.kind):
            into.kind, into.brought_by = "typhoon", None
        for other in self.disasters:
            if other.brought_by is disaster:
                other.brought_by = into

    def _split(self, disaster: Disaster, split: Split) -> None:
        leaves = {share: voters for share, voters in self._shares[disaster].items() if _leaves(share, split)}
        stays = {share: voters for share, voters in self._shares[disaster].items() if share not in leaves}
        if not (stays and leaves):
            raise Lapsed(f"{'all' if leaves else 'nothing'} of {disaster.id} would be split off")
        cyclone = disaster.kind == "typhoon" and any(share.cyclone for share in leaves)
        days, local = _days(leaves), {region for share in leaves for region in share.regions}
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
        )
        namesakes = self._namesakes(new.id, new.name, beside=new)
        if disaster in namesakes:
            raise Lapsed(f"{disaster.id} has that name already")
        self._shares[new], self._shares[disaster] = leaves, stays
        for namesake in namesakes:
            self._merge(namesake, new)
        self.disasters.append(new)
        if split.since and not split.place:
            disaster.days = _days(stays) or disaster.days


def _leaves(share: Share, split: Split) -> bool:
    late = not split.since or bool(share.day and share.day >= split.since)
    return late and (not split.place or split.place in share.inside)


def _days(shares: Votes[Share]) -> Days | None:
    return busiest_run(tally(shares, lambda share: [share.day]))
