"""Tell a disaster from something that a few texts only bring up in passing."""

from collections import defaultdict
from collections.abc import Iterator

from extraction.records import Mention
from kg.case import Case
from kg.disasters.disaster import Disaster, Part
from kg.disasters.outlines import caused_by_a_cyclone
from kg.nesting import regions
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes, distinct
from kg.sources import Source
from kg.timing import happened, occurrence, stated_period
from ontology.schema import CYCLONE, RAIN, Schema

_LEAST_CHATTER = 3
# A text that goes back further than this is recalling, and not reporting.
_NEWS_DAYS = 14


class Weight(Ballot, frozen=True):
    """What one part gives to its disaster. The last four are of an episode's facts."""

    disaster: str
    enough: bool = False
    chatter: bool = False
    alone: bool = False
    hazard: bool = False
    hard: bool = False
    aside: bool = False


class Substance(Poll[Part, None, Weight, bool]):
    """One text is enough if the disaster is its subject, or if it gives a hard fact about it."""

    def __init__(self, disasters: list[Disaster], schema: Schema) -> None:
        self._schema = schema
        self.disasters = disasters

    def ballots(self, case: Case) -> Iterator[tuple[Part, None, Weight]]:
        for part in case.parts:
            if (case.source.filed_under and not part.cyclone) or any(mention.corrected for mention in part.mentions):
                yield part, None, Weight(part.disaster, enough=True)
            elif part.regional:
                yield part, None, _for_an_episode(part, case.source, self._schema)
            else:
                yield part, None, _for_a_cyclone(part, case)

    def decide(self, group: None, votes: Votes[Weight]) -> dict[Weight, bool]:
        weights: dict[str, Votes[Weight]] = defaultdict(dict)
        for weight, voters in votes.items():
            weights[weight.disaster][weight] = voters
        bringers = {disaster.brought_by for disaster in self.disasters}
        self.disasters = [d for d in self.disasters if d in bringers or _has_substance(d, weights[d.id])]
        kept = {disaster.id for disaster in self.disasters}
        return {weight: weight.disaster in kept for weight in votes}

    def inform(self, case: Case, answers: list[tuple[Part, bool | None]]) -> None:
        case.parts = [part for part, kept in answers if kept]


def _has_substance(disaster: Disaster, weights: Votes[Weight]) -> bool:
    told = [weight for weight in weights if weight.chatter]
    if any(weight.enough for weight in weights) or distinct(weights[weight] for weight in told) >= _LEAST_CHATTER:
        return True
    if not any(weight.alone or (weight.hazard and disaster.kind == "typhoon") for weight in told):
        return False
    return not all(w.aside for w in told) or (any(w.hazard for w in told) and any(w.hard for w in told))


def _for_a_cyclone(part: Part, case: Case) -> Weight:
    about = _is_about(part.disaster, case)
    enough = (about and any(m.kind != CYCLONE for m in part.mentions)) or _tells_of_a_cyclone(part, case.source)
    return Weight(part.disaster, enough, chatter=about and not enough)


def _is_about(disaster: str, case: Case) -> bool:
    """Whether a cyclone is a text's subject. One that is named once among several others is not."""
    source, cyclone, storms = case.source, case.subject, case.source.reading.storms
    if not cyclone or cyclone.id != disaster or storms[0].recalled:
        return False
    current = not (source.time and cyclone.year) or source.time.year - cyclone.year <= 1
    return current and len(storms) < _LEAST_CHATTER * len(storms[0].spans)


def _tells_of_a_cyclone(part: Part, source: Source) -> bool:
    """A state on a stated day, a loss counted in its own sentence, or something that it is said to have caused."""
    if any(stated_period(state) and happened(state) for state in part.states):
        return True
    facts = [m for m in part.mentions if m.storm_stated and m.kind != CYCLONE and happened(m) and not m.topic]
    counted = any(fact.measures and source.reading.spans[fact.span].element != "hazard" for fact in facts)
    return counted or any(fact.span in caused_by_a_cyclone(source) or occurrence(fact) for fact in facts)


def _for_an_episode(part: Part, source: Source, schema: Schema) -> Weight:
    if not (facts := [(m, schema.classes[m.kind].element) for m in part.mentions if happened(m)]):
        return Weight(part.disaster)
    return Weight(
        part.disaster,
        chatter=True,
        alone=any(_stands_alone(fact, schema) for fact, _ in facts),
        hazard=any(element == "hazard" for _, element in facts),
        hard=any(_is_hard(fact) for fact, element in facts if element != "response"),
        aside=_is_an_aside(part, source),
    )


def is_wet(name: str, schema: Schema) -> bool:
    return schema.is_a(name, RAIN) or name in schema.classes[RAIN].typically_causes


def _stands_alone(mention: Mention, schema: Schema) -> bool:
    """A bare response, bare damage abroad, or undated weather unrelated to rain makes no rainfall episode."""
    kind = schema.classes[mention.kind]
    if kind.own:
        return True
    if kind.element == "hazard":
        return is_wet(kind.name, schema) or bool(occurrence(mention))
    at_home = not (mention.place and mention.place.country)
    return bool(mention.measures or mention.level or (kind.element == "impact" and at_home))


def _is_an_aside(part: Part, source: Source) -> bool:
    """Its text is about a cyclone, another region, or a later time."""
    recalled = bool(part.dated and part.day and source.time and (source.time.date() - part.day).days > _NEWS_DAYS)
    home = regions(source.reading.home)
    return recalled or bool(source.reading.storms) or bool(home and not set(home) & set(part.regions))


def _is_hard(mention: Mention) -> bool:
    return bool(mention.measures or (mention.place_stated and occurrence(mention)))


class Unfiled(Poll[None, None, None, None]):
    """Counts the rows' texts that are under no disaster."""

    count = 0

    def ballots(self, case: Case) -> list[tuple[None, None, None]]:
        return [] if case.disasters or case.source.kept.document.quoted else [(None, None, None)]

    def decide(self, group: None, votes: Votes[None]) -> dict[None, None]:
        self.count = len(votes.get(None, ()))
        return {}
