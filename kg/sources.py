"""Independent sources: each relevant text, with its copies, counted once and dated by its first appearance."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.grounder import Grounder
from extraction.records import Document, Mention, Reading, Tagging
from kg.copies import copy_groups


class Record(NamedTuple):
    """A relevant document as the workspace keeps it."""

    key: str
    document: Document
    tagging: Tagging
    reading: Reading
    filed_under: str | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Source:
    """`kept` is the longest of the copies, and `reading` is its reading as of `time`, when the first appeared."""

    kept: Record
    copies: tuple[Record, ...]
    time: datetime | None
    reading: Reading
    filed_under: str | None

    def quote(self, span: int) -> str:
        marked = self.reading.spans[span]
        return self.kept.document.text[marked.start : marked.end]


class Evidence(NamedTuple):
    source: Source
    mention: Mention


def independent_sources(records: Sequence[Record], grounder: Grounder) -> list[Source]:
    """The sources in order of first appearance, whatever the order of the records."""
    records = sorted(records, key=lambda record: record.key)
    texts, times = [r.document.text for r in records], [r.document.time for r in records]
    groups = copy_groups(texts, times, [_facts(record) for record in records])
    sources = [_source([records[index] for index in group], grounder) for group in groups]
    return sorted(sources, key=lambda source: (source.time or datetime.max, source.kept.key))


def _facts(record: Record) -> Hashable:
    """What copies must share: bulletins made from one template differ in little else."""
    reading, text = record.reading, record.document.text
    return (
        frozenset(place.code for place in reading.places),
        frozenset(measure.value for mention in reading.mentions for measure in mention.measures),
        frozenset(mention.level for mention in reading.mentions if mention.level),
        frozenset(fold(text[span.start : span.end]) for span in reading.spans if span.element in ("time", "name")),
        # A denial, a forecast or an all-clear can be a single word away from a report.
        frozenset((m.kind, m.status) for m in reading.mentions if m.status in ("negated", "ended")),
    )


def _source(copies: list[Record], grounder: Grounder) -> Source:
    kept = max(copies, key=lambda record: len(record.document.text))
    time, reading = copies[0].document.time, kept.reading
    if time != kept.document.time:
        reading = grounder.ground(replace(kept.document, time=time), kept.tagging)
    filed_under = next((record.filed_under for record in copies if record.filed_under), None)
    return Source(kept, tuple(record for record in copies if record is not kept), time, reading, filed_under)
