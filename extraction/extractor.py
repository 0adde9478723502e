"""Documents in, readings out, with nothing stored."""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, replace

from extraction.cleaning import origins
from extraction.grounding.places import NO_OWN_PLACES
from extraction.records import Document, Reading
from extraction.reposts import own_words, parent_texts
from extraction.tagging.tagger import Tagger
from extraction.workers.job import Job, Task
from extraction.workers.local import on_this_machine
from ontology.schema import Schema


def extract(documents: Sequence[Document], tagger: Tagger, schema: Schema) -> Iterator[Reading]:
    """A reading for each document, in order."""
    job = Job(tagger, schema, NO_OWN_PLACES, quotes=True)
    return (reading for _, reading in on_this_machine(job, map(Task, documents, parent_texts(documents))))


def as_written(document: Document, reading: Reading) -> dict[str, object]:
    """A line of `extract`: the text as its file has it, and the reading with offsets into that."""
    text, own = document.text, len(own_words(document.text))
    quoted_from = own if own < len(text) else None
    if document.written is not None:
        text, origin = document.written, origins(document.written)
        spans = tuple(replace(span, start=origin[span.start][0], end=origin[span.end - 1][1]) for span in reading.spans)
        reading = replace(reading, spans=spans)
        quoted_from = None if quoted_from is None else origin[quoted_from][0]
    marks = {"truncated": document.truncated, "quoted_from": quoted_from}
    return {"id": document.id, "time": document.time, "text": text} | asdict(reading) | marks
