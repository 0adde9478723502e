"""Tell a disaster from something that a few texts only bring up in passing."""

from extraction.records import Mention
from kg.disasters.disaster import Cyclones, Disaster, Part
from kg.nesting import regions
from kg.timing import happened, occurrence, stated_period
from ontology.schema import CYCLONE, RAIN, Schema

_LEAST_CHATTER = 3
# A text that goes back further than this is recalling, and not reporting.
_NEWS_DAYS = 14


def has_substance(disaster: Disaster, cyclones: Cyclones, schema: Schema) -> bool:
    """One text is enough if the disaster is its subject, or if it gives a hard fact about it."""
    if any(part.source.filed_under and not part.cyclone for part in disaster.parts):
        return True
    if any(mention.corrected for part in disaster.parts for mention in part.mentions):
        return True
    if disaster.region:
        return _is_an_episode(disaster, schema)
    own = [part for part in disaster.parts if _is_about(part, disaster, cyclones)]
    return (
        any(mention.kind != CYCLONE for part in own for mention in part.mentions)
        or len({part.source for part in own}) >= _LEAST_CHATTER
        or any(map(_tells_of_a_cyclone, disaster.parts))
    )


def _is_about(part: Part, cyclone: Disaster, cyclones: Cyclones) -> bool:
    """Whether a cyclone is a text's subject. One that is named once among several others is not."""
    source, storms = part.source, part.source.reading.storms
    if not storms or storms[0].recalled or cyclones.get((source, storms[0].name)) is not cyclone:
        return False
    current = not (source.time and cyclone.year) or source.time.year - cyclone.year <= 1
    return current and len(storms) < _LEAST_CHATTER * len(storms[0].spans)


def _tells_of_a_cyclone(part: Part) -> bool:
    """A state on a stated day, a loss counted in its own sentence, or something that it is said to have caused."""
    reading = part.source.reading
    facts = [m for m in part.mentions if happened(m) and m.storm_stated and m.kind != CYCLONE and not m.topic]
    caused = {effect for cause, effect in reading.causes if reading.spans[cause].kind in (None, CYCLONE)}
    dated = any(stated_period(state) and happened(state) for state in part.states)
    counted = any(fact.measures and reading.spans[fact.span].element != "hazard" for fact in facts)
    return dated or counted or any(fact.span in caused or occurrence(fact) for fact in facts)


def _is_an_episode(episode: Disaster, schema: Schema) -> bool:
    told = [(part, mention) for part in episode.parts for mention in part.mentions if happened(mention)]
    if len({part.source for part, _ in told}) >= _LEAST_CHATTER:
        return True
    if not any(_stands_alone(mention, episode, schema) for _, mention in told):
        return False
    if not all(_is_an_aside(part) for part, _ in told):
        return True
    elements = {mention: schema.classes[mention.kind].element for _, mention in told}
    return "hazard" in elements.values() and any(
        _is_hard(m) for m, element in elements.items() if element != "response"
    )


def _stands_alone(mention: Mention, episode: Disaster, schema: Schema) -> bool:
    """A bare response, bare damage abroad, or undated weather unrelated to rain makes no rainfall episode."""
    kind = schema.classes[mention.kind]
    if kind.own:
        return True
    if kind.element == "hazard":
        wet = schema.is_a(kind.name, RAIN) or kind.name in schema.classes[RAIN].typically_causes
        return wet or episode.kind == "typhoon" or bool(occurrence(mention))
    at_home = not (mention.place and mention.place.country)
    return bool(mention.measures or mention.level or (kind.element == "impact" and at_home))


def _is_an_aside(part: Part) -> bool:
    """Its text is about a cyclone, another region, or a later time."""
    source = part.source
    recalled = bool(part.dated and part.day and source.time and (source.time.date() - part.day).days > _NEWS_DAYS)
    home = regions(source.reading.home)
    return recalled or bool(source.reading.storms) or bool(home and not set(home) & set(part.regions))


def _is_hard(mention: Mention) -> bool:
    return bool(mention.measures or (mention.place_stated and occurrence(mention)))
