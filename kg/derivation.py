"""From records to the graph. It is a pure function: the order in which texts arrived makes no difference."""

from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from extraction.grounding.grounder import Grounder
from kg.assembly import assemble
from kg.chains.gate import Gate, Link, Reason
from kg.chains.inferred import infer_links
from kg.chains.stated import stated_links
from kg.corrections.corrector import Corrector
from kg.corrections.records import Correction
from kg.disasters.best_tracks import Track
from kg.disasters.filing import group_into_disasters
from kg.fusion.story import Story, tell
from kg.graph import Graph
from kg.masking import mask
from kg.opinion.choices import OpinionKnowledge
from kg.opinion.graphing import with_opinion
from kg.opinion.quoted_events import with_quoted_events
from kg.photos.refining import Sightings, refine
from kg.places.atlas import Atlas
from kg.places.settling import settle_places
from kg.sources import Record, Source, independent_sources
from ontology.schema import Schema


class Knowledge(NamedTuple):
    """All that the graph depends on, beside the records."""

    schema: Schema
    masked: bool = True
    atlas: Atlas = Atlas()
    sightings: Sightings = MappingProxyType({})
    tracks: Sequence[Track] = ()
    opinion: OpinionKnowledge = OpinionKnowledge()
    corrections: tuple[Correction, ...] = ()


class Derived(NamedTuple):
    graph: Graph
    turned_away: Mapping[Reason, int]
    corrector: Corrector
    refusals: Sequence[tuple[Reason, Link]]


def derive(records: Sequence[Record], knowledge: Knowledge, *, opinion: bool = True) -> Derived:
    """Copies become one source, sources are told as one story a disaster, and the stories' events are linked."""
    schema = knowledge.schema
    corrector = Corrector(knowledge.corrections, _sources(records, knowledge), schema)
    stories_of = partial(_stories, knowledge=knowledge, corrector=corrector)
    sources = corrector.edit(stories_of)
    stories = corrector.amend(stories_of(sources))
    gate = _links(stories, Gate(schema, corrector.rejected_links))
    graph = assemble(sources, stories, gate.admitted, schema, mask if knowledge.masked else str)
    if opinion:
        graph = with_opinion(graph, records, stories, knowledge.opinion)
    return Derived(knowledge.atlas.pinned(graph), gate.turned_away, corrector, gate.refusals)


def _sources(records: Sequence[Record], knowledge: Knowledge) -> list[Source]:
    """Each text once, with what a language model and its photos add to it."""
    grounder = Grounder(knowledge.schema, knowledge.atlas.own)
    sources = independent_sources(records, grounder)
    sources = with_quoted_events(sources, knowledge.opinion.events, grounder, knowledge.schema)
    return refine(sources, knowledge.sightings, knowledge.atlas)


def _stories(sources: list[Source], *, knowledge: Knowledge, corrector: Corrector) -> list[Story]:
    """File the sources under disasters, and fuse what each disaster's texts say."""
    disasters = corrector.regroup(group_into_disasters(sources, knowledge.schema, knowledge.tracks))
    return [tell(settle_places(disaster), knowledge.schema) for disaster in disasters]


def _links(stories: Sequence[Story], gate: Gate) -> Gate:
    """The gate, once the stated links have passed through it and then the inferred ones."""
    for link in stated_links(stories):
        gate.admit(link)
    cyclones = {story.disaster: story.cyclone for story in stories}
    for story in stories:
        bringer = story.disaster.brought_by
        infer_links(story, cyclones[bringer] if bringer else None, gate)
    return gate
