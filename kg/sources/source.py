"""A source, and how one is put together from the records that it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from msgspec.structs import replace

from extraction.grounding.grounder import Grounder
from extraction.records import Reading
from extraction.reposts import own_part
from kg.sources.cards import Card
from kg.sources.shelf import Record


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


def make_source(
    group: Sequence[Card], parents: Mapping[str, Card], records: Mapping[str, Record], grounder: Grounder
) -> Source:
    """`group` is in order of appearance. `records` also has the voice of the kept text's parent."""
    copies: list[Record] = []
    unshown: list[Record] = []
    time = datetime.fromisoformat(group[0].appeared) if group[0].appeared else None
    for card in group:
        record = records[card.key]
        if card.parent and (parent := _shown_as(parents[card.parent])) != card.key:
            record = record._replace(parent=parent)
        if card.copy_of:
            (unshown if card.quoted else copies).append(record)
            continue
        kept, reading = record, record.reading
        if time != kept.document.time:
            reading = grounder.ground(*own_part(replace(kept.document, time=time), kept.tagging))
        if card.parent:
            reading = _in_context(reading, records[parents[card.parent].voice].reading)
    filed_under = next(filter(None, (records[card.key].filed_under for card in group)), None)
    return Source(kept, tuple(copies), time, reading, filed_under, tuple(unshown))


def _shown_as(card: Card) -> str:
    """A quoted post is shown only where no fuller copy holds its words."""
    return card.source if card.quoted else card.key


def _in_context(reading: Reading, parent: Reading) -> Reading:
    """A comment that names no storm and no other place is about its parent's."""
    if reading.storms or reading.home not in (None, parent.home):
        return reading
    return replace(reading, home=parent.home, storms=tuple(replace(storm, spans=()) for storm in parent.storms))
