"""Which regions' news belongs to a cyclone, and where it only brought rain that became a disaster of its own."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from kg.disasters.disaster import Disaster, Part, likeliest
from kg.nesting import regions
from kg.sources import Source
from kg.timing import Days, happened
from ontology.schema import CYCLONE, LANDFALL, Schema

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
    sources: set[Source] = field(default_factory=set)
    elements: set[str] = field(default_factory=set)  # of what it is said to have caused
    landed: bool = False
    owns: bool = False

    def covers(self, day: date | None) -> bool:
        return bool(day and self.days and self.days.holds(day, before=_BEFORE, after=_AFTER))


class Claims:
    """A cyclone owns the regions where it landed, and those that have no story of their own in those days."""

    def __init__(self, parts: Sequence[Part], schema: Schema) -> None:
        self._claims: dict[str, dict[Disaster, Claim]] = defaultdict(dict)
        silent: dict[str, list[Part]] = defaultdict(list)
        for part in parts:
            if part.cyclone:
                self._note(part, part.cyclone, schema)
            elif any(map(happened, part.mentions)):
                for region in part.regions:
                    silent[region].append(part)
        for region, claims in self._claims.items():
            for claim in claims.values():
                others = len({part.source for part in silent[region] if claim.covers(part.day)})
                # Where it is only said to have brought the weather, one other text makes a story.
                least = 1 if claim.elements == {"hazard"} else _LEAST_FOR_AN_EPISODE
                claim.owns = others < max(least, len(claim.sources) * (_LANDFALL_WEIGHT if claim.landed else 1))

    def owners(self, region: str) -> list[Claim]:
        return [claim for claim in self._claims[region].values() if claim.owns]

    def bringers(self, region: str) -> list[Claim]:
        return [claim for claim in self._claims[region].values() if not claim.owns and claim.elements - {"response"}]

    def cyclone_for(self, part: Part) -> Disaster | None:
        """The cyclone that a part belongs to, or None when it is a matter for its region."""
        owners = [claim for region in part.regions for claim in self.owners(region)]
        if not part.cyclone:
            covering = {claim.cyclone: len(claim.sources) for claim in owners if claim.covers(part.day)}
            return likeliest(Counter(covering), part.day) if covering else None
        if not part.regions or any(claim.cyclone is part.cyclone for claim in owners):
            return part.cyclone
        brought = any(claim.cyclone is part.cyclone for region in part.regions for claim in self.bringers(region))
        return None if brought or not _names_its_storm(part) else part.cyclone

    def _note(self, part: Part, cyclone: Disaster, schema: Schema) -> None:
        def claim_on(region: str) -> Claim:
            claim = self._claims[region].setdefault(cyclone, Claim(cyclone, cyclone.days))
            claim.sources.add(part.source)
            return claim

        for state in part.states:
            for region in regions(state.place) if state.action == LANDFALL and happened(state) else ():
                claim_on(region).landed = True
        facts = [mention for mention in part.mentions if happened(mention) and mention.kind != CYCLONE]
        reading = part.source.reading
        caused = {effect for cause, effect in reading.causes if reading.spans[cause].kind in (None, CYCLONE)}
        elements = {schema.classes[fact.kind].element for fact in facts if fact.span in caused}
        for claim in map(claim_on, part.regions if facts and _names_its_storm(part) else ()):
            claim.elements |= elements
            if "hazard" in elements and part.day and claim.days and cyclone.days:
                early = (claim.days.first - part.day).days > 0 and cyclone.days.holds(part.day, before=_FROM_AFAR)
                claim.days = Days(part.day, claim.days.last) if early else claim.days


def _names_its_storm(part: Part) -> bool:
    """In a round-up of several regions, a storm named in one sentence need not be the next one's subject."""
    mentions = part.source.reading.mentions
    elsewhere = any(regions(mention.place) not in ((), part.regions) for mention in mentions)
    return not elsewhere or any(mention.storm_stated for mention in part.mentions)
