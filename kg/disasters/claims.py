"""Which regions' news belongs to a cyclone, and where it only brought rain that became a disaster of its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from kg.disasters.disaster import Disaster, Part
from kg.nesting import regions
from kg.sources import Source
from kg.timing import happened
from ontology.schema import CYCLONE, LANDFALL, Schema

# A region's texts that name no storm can be a cyclone's from this many days before its height until this many after.
_BEFORE, _AFTER = 2, 4
_LEAST_FOR_AN_EPISODE = 3


@dataclass(frozen=True)
class Claims:
    """Cyclones by region: those that own its news, the most reported first, and those that brought it rain."""

    owners: dict[str, list[Disaster]] = field(default_factory=lambda: defaultdict(list))
    bringers: dict[str, list[Disaster]] = field(default_factory=lambda: defaultdict(list))

    def cyclone_for(self, part: Part) -> Disaster | None:
        """The cyclone that a part belongs to, or None when it is a matter for its region."""
        owners = [cyclone for region in part.regions for cyclone in self.owners[region]]
        if not part.cyclone:
            return next((cyclone for cyclone in owners if is_during(cyclone, part.day)), None)
        if not part.regions or part.cyclone in owners:
            return part.cyclone
        brought = any(part.cyclone in self.bringers[region] for region in part.regions)
        return None if brought or not _names_its_storm(part) else part.cyclone


def claim_regions(parts: Sequence[Part], schema: Schema) -> Claims:
    """A cyclone owns the regions where it landed, and those where most of the texts of those days name it."""
    naming: dict[tuple[Disaster, str], set[Source]] = defaultdict(set)
    silent: dict[str, list[Part]] = defaultdict(list)
    landfalls, causes = set(), set()
    for part in parts:
        for state in part.states:
            if part.cyclone and state.action == LANDFALL and happened(state):
                landfalls.update((part.cyclone, region) for region in regions(state.place))
        facts = [mention for mention in part.mentions if happened(mention) and mention.kind != CYCLONE]
        for region in part.regions if facts else ():
            if not part.cyclone:
                silent[region].append(part)
            elif _names_its_storm(part):
                naming[part.cyclone, region].add(part.source)
                if any(fact.storm_stated and schema.classes[fact.kind].element != "response" for fact in facts):
                    causes.add((part.cyclone, region))
    claims = Claims()
    for cyclone, region in sorted({*naming, *landfalls}, key=lambda pair: (-len(naming[pair]), pair[0].id)):
        others = len({part.source for part in silent[region] if is_during(cyclone, part.day)})
        has_own_story = others >= max(_LEAST_FOR_AN_EPISODE, len(naming[cyclone, region]))
        if (cyclone, region) in landfalls or not has_own_story:
            claims.owners[region].append(cyclone)
        elif (cyclone, region) in causes:
            claims.bringers[region].append(cyclone)
    return claims


def is_during(cyclone: Disaster, day: date | None) -> bool:
    return bool(day and cyclone.days and cyclone.days.holds(day, before=_BEFORE, after=_AFTER))


def _names_its_storm(part: Part) -> bool:
    """In a round-up of several regions, a storm named in one sentence need not be the next one's subject."""
    mentions = part.source.reading.mentions
    elsewhere = any(regions(mention.place) not in ((), part.regions) for mention in mentions)
    return not elsewhere or any(mention.storm_stated for mention in part.mentions)
