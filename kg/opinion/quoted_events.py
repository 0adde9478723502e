"""Bring a language model's events into the sources, to be grounded, fused and linked like any other."""

import dataclasses
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from extraction.grounding.grounder import Grounder
from extraction.language_model.answers import QuotedEvent
from extraction.language_model.events import with_events
from extraction.reposts import own_part
from kg.masking import mask
from kg.sources import Source
from ontology.schema import Schema


def with_quoted_events(
    sources: Sequence[Source], answers: Mapping[str, Sequence[QuotedEvent]], grounder: Grounder, schema: Schema
) -> list[Source]:
    """It comes after copies are found, since a text that was asked about would differ from its copies."""

    def enriched(source: Source) -> Source:
        kept = source.kept
        events = [event for record in (kept, *source.copies) for event in answers.get(record.key, ())]
        tagging = with_events(kept.tagging, mask(kept.document.text), events, schema) if events else kept.tagging
        if tagging == kept.tagging:
            return source
        own = grounder.ground(*own_part(replace(kept.document, time=source.time), tagging))
        # A reply may have taken its storm and its home from the post that it answers.
        reading = replace(own, storms=own.storms or source.reading.storms, home=own.home or source.reading.home)
        return dataclasses.replace(source, kept=kept._replace(tagging=tagging, reading=reading), reading=reading)

    return list(map(enriched, sources))
