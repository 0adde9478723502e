"""A small card for each relevant text, so that its echoes and copies are found without reading the others.

Cards hold hashes, and none of a text's words.
"""

from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import starmap

import apsw
import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from extraction.folding import fold
from extraction.reposts import own_words
from kg.sources.copies import is_particular, signatures
from kg.sources.shelf import Record


class Card(Struct, gc=False):
    """Times are in ISO form. The fields from `appeared` on depend on other texts, and start as if there were none."""

    key: str
    time: str | None
    rank: int  # a hash of its text, which breaks ties alike in any collector's layout
    quoted: bool
    truncated: bool
    size: int  # of its own words, like the next three
    words: int
    particular: bool
    signature: bytes
    facts: int
    appeared: str | None  # a quoted post with no time of its own has that of its first repost
    kind: int  # what its copies share. This and the next are those of its voice
    version: int
    voice: str  # the text whose words it stands for, which for most is itself
    parent: str | None = None
    echoes: str | None = None
    copy_of: str | None = None

    @property
    def source(self) -> str:
        return self.copy_of or self.key

    def order(self) -> tuple[str, str, int, str]:
        return self.appeared or "never", self.time or "never", self.rank, self.key


_FIELDS = Card.__struct_fields__
_TABLE = f"""
CREATE TABLE IF NOT EXISTS cached_cards ({", ".join(_FIELDS)});
CREATE UNIQUE INDEX IF NOT EXISTS cached_cards_key ON cached_cards (key);
CREATE INDEX IF NOT EXISTS cached_cards_version ON cached_cards (kind, version);
CREATE INDEX IF NOT EXISTS cached_cards_parent ON cached_cards (parent) WHERE parent IS NOT NULL;
CREATE INDEX IF NOT EXISTS cached_cards_echoes ON cached_cards (echoes) WHERE echoes IS NOT NULL;
CREATE INDEX IF NOT EXISTS cached_cards_copy_of ON cached_cards (copy_of) WHERE copy_of IS NOT NULL;
"""


class Cards:
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db
        db.execute(_TABLE)

    def __getitem__(self, key: str) -> Card:
        return Card(*self._db.execute("SELECT * FROM cached_cards WHERE key = ?", (key,)).get)

    def where(self, condition: str, values: Iterable[object]) -> Iterator[Card]:
        """The cards that meet a condition for each of the values, which is a tuple if the condition takes several."""
        bindings = (value if isinstance(value, tuple) else (value,) for value in values)
        return starmap(Card, self._db.executemany(f"SELECT * FROM cached_cards WHERE {condition}", bindings))

    def put(self, cards: Iterable[Card]) -> None:
        self._db.executemany(f"REPLACE INTO cached_cards VALUES ({', '.join('?' * len(_FIELDS))})", map(astuple, cards))

    def delete(self, keys: Iterable[str]) -> None:
        self._db.executemany("DELETE FROM cached_cards WHERE key = ?", ((key,) for key in keys))


def digest(*content: object) -> int:
    """A hash that SQLite keeps as an integer."""
    return int.from_bytes(blake2b(msgspec.msgpack.encode(content), digest_size=8).digest(), signed=True)


def new_cards(records: Sequence[Record], bare: Sequence[str]) -> Iterator[Card]:
    """`bare` has the bare form of each record's own words."""
    for record, words, signature in zip(records, bare, signatures(bare), strict=True):
        document, version, facts = record.document, digest(words), _facts(record)
        time = document.time.isoformat() if document.time else None
        yield Card(
            record.key,
            time,
            rank=digest(document.text.encode()),  # msgspec would leave a second copy inside the string
            quoted=document.quoted,
            truncated=document.truncated,
            size=len(own_words(document.text)),
            words=version,
            particular=is_particular(words),
            signature=signature,
            facts=facts,
            appeared=time,
            kind=facts,
            version=version,
            voice=record.key,
        )


def _facts(record: Record) -> int:
    """What copies must share: bulletins made from one template differ in little else."""
    reading, text = record.reading, record.document.text
    return digest(
        sorted({place.code for place in reading.places}),
        sorted({float(measure.value) for mention in reading.mentions for measure in mention.measures}),
        sorted({mention.level for mention in reading.mentions if mention.level}),
        sorted({fold(text[span.start : span.end]) for span in reading.spans if span.element in ("time", "name")}),
        # A denial, a forecast or an all-clear can be a single word away from a report.
        sorted({(m.kind, m.status) for m in reading.mentions if m.status in ("negated", "ended")}),
    )
