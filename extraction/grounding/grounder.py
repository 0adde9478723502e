"""From a document and its tags to mentions: what happened, when, where and how much."""

from functools import cached_property
from hashlib import sha256

from msgspec.structs import replace

from extraction.fingerprints import grounding_code
from extraction.folding import fold
from extraction.grounding.actors import actors
from extraction.grounding.asides import asides
from extraction.grounding.causes import pointed_causes
from extraction.grounding.doubts import foreseen, restated
from extraction.grounding.figures import level_at, measure_events
from extraction.grounding.passage import Passage
from extraction.grounding.places import NO_OWN_PLACES, OwnPlaces, Site, locate
from extraction.grounding.respective import with_each_figure
from extraction.grounding.states import cyclone_states
from extraction.grounding.storms import tie_storms
from extraction.grounding.times import date_events
from extraction.grounding.topics import hashtags, topic_spans
from extraction.grounding.wordings import Wordings
from extraction.records import Document, Mention, Period, Reading, Tagging
from ontology.schema import Schema


class Grounder:
    def __init__(self, schema: Schema, own_places: OwnPlaces = NO_OWN_PLACES) -> None:
        self._schema = schema
        self._own_places = own_places
        self._wordings = Wordings(schema)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the ontology, the user's places, and with any code or data that a reading depends on."""
        given = self._schema.fingerprint + self._own_places.fingerprint + grounding_code()
        return sha256(given.encode()).hexdigest()[:16]

    def ground(self, document: Document, tagging: Tagging) -> Reading:
        """A text judged irrelevant still counts if it tells of a class new to the tagger, with a place or a figure."""
        if tagging.relevant:
            return self._read(document, tagging)
        if self._wordings.name_a_new_class(document.text):
            reading = self._read(document, replace(tagging, relevant=True))
            if any(m.kind in self._wordings.new_classes and (m.place or m.measures) for m in reading.mentions):
                return reading
        return Reading(False, emotion=tagging.emotion)

    def _read(self, document: Document, tagging: Tagging) -> Reading:
        text, emotion = fold(document.text), tagging.emotion
        tagging = with_each_figure(text, self._wordings.refine(text, tagging))
        passage = Passage(text, tagging.spans)
        spans = restated(passage)
        datings = date_events(text, spans, document.time)
        passage.spans = spans = foreseen(spans, datings, document.time)
        causes = (*tagging.causes, *pointed_causes(passage, tagging.causes, self._schema))
        located = locate(text, spans, check_in=document.check_in, ip_region=document.ip_region, own=self._own_places)
        measures = measure_events(text, spans, self._schema)
        storms, ties = tie_storms(passage, causes, document.time)
        organizations = actors(passage)
        topics = topic_spans(passage, {*measures, *(index for pair in causes for index in pair)})
        topics.update(asides(passage, datings, ties, self._schema))
        # A hashtag's toll is everyone's to quote, so it does not take the place of the text around it.
        quoted = {
            n for _, inside in hashtags(passage) for n in inside if n in measures and not located.scenes[n].stated
        }
        posted = Period(document.time, document.time, "posted") if document.time else None
        mentions = tuple(
            Mention(
                span=index,
                kind=span.kind,
                status=span.status or "occurred",
                time=datings[index].period or posted,
                place=site.place,
                measures=measures.get(index, ()),
                as_of=datings[index].as_of,
                relative_time=datings[index].relative,
                place_stated=located.scenes[index].stated,
                level=level_at(text, span) if span.element == "response" else None,
                organization=organizations.get(index),
                spot=site.spot,
                place_candidates=site.candidates,
                storm=ties[index].storm if index in ties else None,
                storm_stated=index in ties and ties[index].stated,
                topic=index in topics,
            )
            for index, span in enumerate(spans)
            if span.kind
            for site in ((Site(),) if index in quoted else located.scenes[index].sites)
        )
        states = cyclone_states(passage, self._schema, ties=ties, datings=datings, located=located, measures=measures)
        places = tuple(dict.fromkeys(located.places.values()))
        return Reading(True, spans, causes, emotion, mentions, storms, tuple(states), places, located.home)
