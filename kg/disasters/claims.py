"""Which regions' news belongs to a cyclone, and where it only brought rain that became a disaster of its own."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from kg.disasters.disaster import Disaster, likeliest
from kg.disasters.outlines import Outline
from kg.polls.votes import Voter, Votes, distinct
from kg.timing import Days

# A region's texts that name no storm can be a cyclone's from this many days before its height until this many after.
_BEFORE, _AFTER = 2, 4
# A cyclone far out at sea can feed rain inland this many days before its height.
_FROM_AFAR = 10
_LEAST_FOR_AN_EPISODE = 3
# Where it landed, few need to name it. But one stray sentence must not hand it a thousand texts of another flood.
_LANDFALL_WEIGHT = 30


@dataclass(eq=False)
class Claim:
    """What the texts that name a cyclone say that it did in one region."""

    cyclone: Disaster
    days: Days | None
    sources: set[Voter] = field(default_factory=set)
    elements: set[str] = field(default_factory=set)  # of what it is said to have caused
    landed: bool = False

    def covers(self, day: date | None) -> bool:
        return bool(day and self.days and self.days.holds(day, before=_BEFORE, after=_AFTER))


class Claims:
    """A cyclone owns the regions where it landed, and those that have no story of their own in those days."""

    def __init__(self, parts: Votes[Outline], cyclones: Mapping[str | None, Disaster]) -> None:
        self._cyclones = cyclones
        self._claims: dict[str, dict[Disaster, Claim]] = defaultdict(dict)
        self.owners: dict[str, list[Claim]] = defaultdict(list)
        self.bringers: dict[str, list[Claim]] = defaultdict(list)
        silent: dict[str, dict[date | None, list[Voter]]] = defaultdict(lambda: defaultdict(list))
        for part, voters in parts.items():
            if part.cyclone:
                self._note(part, voters, cyclones[part.cyclone])
            elif part.happened:
                for region in part.regions:
                    silent[region][part.day] += voters
        for region, claims in self._claims.items():
            for claim in claims.values():
                others = distinct(voters for day, voters in silent[region].items() if claim.covers(day))
                # Where it is only said to have brought the weather, one other text makes a story.
                least = 1 if claim.elements == {"hazard"} else _LEAST_FOR_AN_EPISODE
                if others < max(least, len(claim.sources) * (_LANDFALL_WEIGHT if claim.landed else 1)):
                    self.owners[region].append(claim)
                elif claim.elements - {"response"}:
                    self.bringers[region].append(claim)

    def cyclone_for(self, part: Outline) -> Disaster | None:
        """The cyclone that a part belongs to, or None when it is a matter for its region."""
        owners = [claim for region in part.regions for claim in self.owners[region]]
        if not (cyclone := self._cyclones.get(part.cyclone)):
            covering = {claim.cyclone: len(claim.sources) for claim in owners if claim.covers(part.day)}
            return likeliest(Counter(covering), part.day) if covering else None
        if not part.regions or any(claim.cyclone is cyclone for claim in owners):
            return cyclone
        brought = any(claim.cyclone is cyclone for region in part.regions for claim in self.bringers[region])
        return None if brought or not part.names_its_storm else cyclone

    def _note(self, part: Outline, voters: list[Voter], cyclone: Disaster) -> None:
        def claim_on(region: str) -> Claim:
            claims = self._claims[region]
            claim = claims.get(cyclone) or claims.setdefault(cyclone, Claim(cyclone, cyclone.days))
            claim.sources.update(voters)
            return claim

        for region in part.landed:
            claim_on(region).landed = True
        if part.caused is None:
            return
        for claim in map(claim_on, part.regions):
            claim.elements.update(part.caused)
            if "hazard" in part.caused and part.day and claim.days and cyclone.days:
                early = (claim.days.first - part.day).days > 0 and cyclone.days.holds(part.day, before=_FROM_AFAR)
                claim.days = Days(part.day, claim.days.last) if early else claim.days
