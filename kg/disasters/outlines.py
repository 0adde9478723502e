"""A part in outline: all that is needed to file it."""

from datetime import date

from kg.disasters.disaster import Part
from kg.nesting import is_wide, regions
from kg.polls.votes import Ballot
from kg.sources import Source
from kg.timing import happened, stated_period
from ontology.schema import CYCLONE, LANDFALL, Schema


class Outline(Ballot, frozen=True):
    cyclone: str | None
    regions: tuple[str, ...]
    day: date | None
    filed_under: str | None = None  # the name that the user gave, where it means no cyclone
    unnamed: bool = False  # it speaks of a cyclone that nobody names
    happened: bool = False  # it tells of something that did
    landed: tuple[str, ...] = ()  # the regions where it says that its cyclone did
    names_its_storm: bool = False
    caused: tuple[str, ...] | None = None  # the elements that it puts down to its cyclone; None if it gives no facts
    founds: bool = False  # it can make an episode
    hazard: bool = False  # it reports one, in one region
    news: bool = False
    vague: bool = False  # it gives only a year or a month
    hazards: tuple[str | None, ...] = ()  # the classes that the user added to the ontology, and None for any other


def outline(part: Part, source: Source, schema: Schema) -> Outline:
    filed_under = None if part.cyclone else source.filed_under
    unnamed = not part.cyclone and any(mention.kind == CYCLONE for mention in part.mentions)
    facts = [mention for mention in part.mentions if happened(mention)]
    landfalls = [state for state in part.states if state.action == LANDFALL and happened(state) and part.cyclone]
    landed = tuple(dict.fromkeys(region for state in landfalls for region in regions(state.place))) if landfalls else ()
    if filed_under or not part.regions:
        return Outline(part.cyclone, (), part.day, filed_under, unnamed, landed=landed)
    named = bool(part.cyclone) and _names_its_storm(part, source)
    vague = part.dated and not any(map(stated_period, part.mentions))
    hazards = [kind for mention in part.mentions if (kind := schema.classes[mention.kind]).element == "hazard"]
    return Outline(
        part.cyclone,
        part.regions,
        part.day,
        unnamed=unnamed,
        happened=bool(facts),
        landed=landed,
        names_its_storm=named,
        caused=_caused(part, source, schema) if named else None,
        # A passing 98年洪水 makes no disaster; with its losses, it does.
        founds=any(fact.measures for fact in facts) if vague else bool(facts),
        hazard=len(part.regions) == 1 and any(schema.classes[fact.kind].element == "hazard" for fact in facts),
        news=part.dated and not _has_stale_total(part, schema),
        vague=vague,
        hazards=tuple(dict.fromkeys([kind.name if kind.own else None for kind in hazards])),
    )


def _names_its_storm(part: Part, source: Source) -> bool:
    """In a round-up of several regions, a storm named in one sentence need not be the next one's subject."""
    stated = any(mention.storm_stated for mention in part.mentions)
    return stated or all(regions(mention.place) in ((), part.regions) for mention in source.reading.mentions)


def _caused(part: Part, source: Source, schema: Schema) -> tuple[str, ...] | None:
    if not (facts := [mention for mention in part.mentions if happened(mention) and mention.kind != CYCLONE]):
        return None
    caused = caused_by_a_cyclone(source)
    return tuple(sorted({schema.classes[fact.kind].element for fact in facts if fact.span in caused})) if caused else ()


def caused_by_a_cyclone(source: Source) -> set[int]:
    spans = source.reading.spans
    return {effect for cause, effect in source.reading.causes if spans[cause].kind in (None, CYCLONE)}


def _has_stale_total(part: Part, schema: Schema) -> bool:
    """Such a part starts no episode in the wake of another, when people post and count for weeks.

    Its day may be a repost's 昨天, or the day of a province's count.
    """
    totals = (
        mention
        for mention in part.mentions
        for measure in mention.measures
        if any(each.cumulative and each.name == measure.property for each in schema.classes[mention.kind].properties)
    )
    return any(m.relative_time or (m.place and is_wide(m.place)) for m in totals)
