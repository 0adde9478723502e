"""Independent sources: each relevant text, with its copies, counted once and dated by its first appearance."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from extraction.folding import fold
from extraction.grounding.grounder import Grounder
from extraction.records import Document, Mention, Reading, Tagging
from extraction.reposts import own_part, own_words
from kg.copies import SHORT_TEXT, copy_groups
from kg.echoes import find_echoes


class Record(NamedTuple):
    """A relevant document as the workspace keeps it."""

    key: str
    document: Document
    tagging: Tagging
    reading: Reading
    filed_under: str | None = None
    parent: str | None = None  # the key of what it reposts or comments on, known once it is in a source


@dataclass(frozen=True, eq=False, slots=True)
class Source:
    """`kept` is the fullest of the copies. `reading` is of its own words as of `time`, when the first appeared."""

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
    voices, parents, times = find_echoes([record.document for record in records])
    # An echo is grouped as the document that it echoes.
    own = {n: _own(records[n], grounder) for n in set(voices)}
    words = {n: own_words(records[n].document.text) for n in own}
    # The same few words under different posts are about different things.
    facts = {n: (_facts(own[n]), n in parents and len(words[n]) < SHORT_TEXT and voices[parents[n]] + 1) for n in own}
    groups = copy_groups([words[n] for n in voices], times, [facts[n] for n in voices])

    def fullness(n: int) -> tuple[bool, bool, bool, int]:
        document = records[n].document
        return voices[n] == n, not document.truncated, not document.quoted, len(own_words(document.text))

    leaders = [max(group, key=fullness) for group in groups]
    # A quoted post is shown only where nothing else holds its words.
    shown = {n: kept if records[n].document.quoted else n for kept, g in zip(leaders, groups, strict=True) for n in g}

    def linked(n: int) -> Record:
        parent = shown[parents[n]] if n in parents else n
        return records[n] if parent == n else records[n]._replace(parent=records[parent].key)

    sources = []
    for kept, group in zip(leaders, groups, strict=True):
        time, reading = times[group[0]], (own.get(kept) or _own(records[kept], grounder)).reading
        if time != records[kept].document.time:
            reading = grounder.ground(*own_part(replace(records[kept].document, time=time), records[kept].tagging))
        if kept in parents:
            reading = _in_context(reading, own[voices[parents[kept]]].reading)
        copies = tuple(linked(n) for n in group if n != kept and shown[n] == n)
        filed_under = next(filter(None, (records[n].filed_under for n in group)), None)
        sources.append(Source(linked(kept), copies, time, reading, filed_under))
    return sorted(sources, key=lambda source: (source.time or datetime.max, source.kept.key))


def _own(record: Record, grounder: Grounder) -> Record:
    """A repost read without what it quotes, which is a source of its own."""
    if not record.reading.spans or record.reading.spans[-1].end <= len(own_words(record.document.text)):
        return record
    return record._replace(reading=grounder.ground(*own_part(record.document, record.tagging)))


def _in_context(reading: Reading, parent: Reading) -> Reading:
    """A comment that names no storm and no other place is about its parent's."""
    if reading.storms or reading.home not in (None, parent.home):
        return reading
    return replace(reading, home=parent.home, storms=tuple(replace(storm, spans=()) for storm in parent.storms))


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
