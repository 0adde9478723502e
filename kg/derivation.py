"""From records to the graph. It is a pure function: the order in which texts arrived makes no difference."""

from collections.abc import Mapping, Sequence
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
    sightings: Sightings = {}
    tracks: Sequence[Track] = ()
    opinion: OpinionKnowledge = OpinionKnowledge()
    corrections: tuple[Correction, ...] = ()


class Derived(NamedTuple):
    graph: Graph
    turned_away: Mapping[Reason, int]
    corrector: Corrector
    refusals: Sequence[tuple[Reason, Link]]


def derive(records: Sequence[Record], knowledge: Knowledge) -> Derived:
    schema = knowledge.schema
    grounder = Grounder(schema, knowledge.atlas.own)
    sources = with_quoted_events(independent_sources(records, grounder), knowledge.opinion.events, grounder, schema)
    sources = refine(sources, knowledge.sightings, knowledge.atlas)
    corrector = Corrector(knowledge.corrections, sources, schema)

    def stories_of(sources: list[Source]) -> list[Story]:
        disasters = corrector.regroup(group_into_disasters(sources, schema, knowledge.tracks))
        return [tell(settle_places(disaster), schema) for disaster in disasters]

    sources = corrector.edit(stories_of)
    stories = {story.disaster: story for story in corrector.amend(stories_of(sources))}
    gate = Gate(schema, corrector.rejected_links)
    for link in stated_links(list(stories.values())):
        gate.admit(link)
    for disaster, story in stories.items():
        infer_links(story, stories[disaster.brought_by].cyclone if disaster.brought_by else None, gate)
    graph = assemble(sources, list(stories.values()), gate.admitted, schema, mask if knowledge.masked else str)
    graph = with_opinion(graph, records, stories.values(), knowledge.opinion)
    return Derived(knowledge.atlas.pinned(graph), gate.turned_away, corrector, gate.refusals)
