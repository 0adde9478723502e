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
from kg.echoes import Echoes, find_echoes


class Record(NamedTuple):
    """A relevant document as the workspace keeps it. `reading` is of its own words, and not of what it quotes."""

    key: str
    document: Document
    tagging: Tagging
    reading: Reading
    filed_under: str | None = None
    parent: str | None = None  # the key of what it reposts or comments on, known once it is in a source


@dataclass(frozen=True, eq=False, slots=True)
class Source:
    """`kept` is the fullest of the copies. `reading` is its reading as of `time`, when the first appeared."""

    kept: Record
    copies: tuple[Record, ...]
    time: datetime | None
    reading: Reading
    filed_under: str | None
    unshown: tuple[Record, ...] = ()  # quotations of it, which get no node

    def quote(self, span: int) -> str:
        marked = self.reading.spans[span]
        return self.kept.document.text[marked.start : marked.end]


class Evidence(NamedTuple):
    source: Source
    mention: Mention


def independent_sources(records: Sequence[Record], grounder: Grounder) -> list[Source]:
    """The sources in order of first appearance, whatever the order of the records."""
    # Ids come last, so that the same posts in another collector's layout break their ties alike.
    records = sorted(records, key=lambda r: (r.document.time or datetime.max, r.document.text, r.key))
    echoes = find_echoes([record.document for record in records])
    groups = {max(group, key=lambda n: _fullness(n, records, echoes)): group for group in _groups(records, echoes)}
    # A quoted post is shown only where no fuller copy holds its words.
    shown = {n: kept if records[n].document.quoted else n for kept, group in groups.items() for n in group}
    for n, parent in echoes.parents.items():
        if shown[parent] != n:
            records[n] = records[n]._replace(parent=records[shown[parent]].key)
    sources = []
    for kept, group in sorted(groups.items(), key=lambda item: (echoes.times[item[1][0]] or datetime.max, item[0])):
        record, time = records[kept], echoes.times[group[0]]
        reading = record.reading
        if time != record.document.time:
            reading = grounder.ground(*own_part(replace(record.document, time=time), record.tagging))
        if kept in echoes.parents:
            reading = _in_context(reading, records[echoes.voices[echoes.parents[kept]]].reading)
        copies = tuple(records[n] for n in group if n != kept and shown[n] == n)
        unshown = tuple(records[n] for n in group if shown[n] != n)
        filed_under = next(filter(None, (records[n].filed_under for n in group)), None)
        sources.append(Source(record, copies, time, reading, filed_under, unshown))
    return sources


def _groups(records: Sequence[Record], echoes: Echoes) -> list[list[int]]:
    """The indexes of each source's records, earliest first. An echo goes with the document that it echoes."""
    words, facts = {}, {}
    for n in set(echoes.voices):
        words[n] = own_words(records[n].document.text)
        # The same few words under different posts are about different things.
        answers = echoes.voices[echoes.parents[n]] if n in echoes.parents and len(words[n]) < SHORT_TEXT else None
        facts[n] = _facts(records[n]), answers
    return copy_groups([words[n] for n in echoes.voices], echoes.times, [facts[n] for n in echoes.voices])


def _fullness(index: int, records: Sequence[Record], echoes: Echoes) -> tuple[bool, bool, bool, int]:
    document = records[index].document
    return echoes.voices[index] == index, not document.truncated, not document.quoted, len(own_words(document.text))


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
