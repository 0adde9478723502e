"""What tallies and themes need of each text, worked out once and kept beside the records."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from struct import Struct
from typing import NamedTuple

import apsw
import msgspec
import numpy as np

from kg.opinion.columns import Columns, hour_number, pack_terms

_TABLES = """
CREATE TABLE IF NOT EXISTS cached_opinion_texts (
    key TEXT PRIMARY KEY, about, parent, numbers, terms, counts, opening
);
CREATE TABLE IF NOT EXISTS cached_opinion_copies (key TEXT PRIMARY KEY, original TEXT) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cached_opinion_originals ON cached_opinion_copies (original);
CREATE TABLE IF NOT EXISTS cached_opinion_terms (number INTEGER PRIMARY KEY, term TEXT);
"""
# A reply that names no disaster is about those of the post which it answers, or of that post's original.
_READ = """
SELECT key, iif(parent IS NULL, about, coalesce((
    SELECT about FROM cached_opinion_texts
    WHERE key = coalesce((SELECT original FROM cached_opinion_copies WHERE key = own.parent), own.parent)
), about)), numbers, terms, counts
FROM cached_opinion_texts AS own WHERE counts IS NOT NULL
"""
_DOCUMENTS = """
SELECT about, key FROM cached_opinion_texts UNION ALL
SELECT about, copy.key FROM cached_opinion_copies AS copy JOIN cached_opinion_texts AS own ON own.key = original
"""
_FORGET_COPIES = "DELETE FROM cached_opinion_copies WHERE original = ?"
_NUMBERS = Struct("5q")  # one value is read much sooner than five
_LONGEST_OPENING = 140


class Entry(NamedTuple):
    """An independent text. With no `counts` it is left out, and only passes its disasters on to its replies."""

    key: str
    copies: Sequence[str]
    disasters: Sequence[str]
    parent: str | None
    time: datetime | None
    words: str
    terms: Mapping[str, int]
    counts: bytes | None


class Ledger:
    def __init__(self, db: apsw.Connection) -> None:
        self._db = db

    def create(self) -> None:
        self._db.execute(_TABLES)

    def enter(self, entry: Entry) -> None:
        key, words, numbers = entry.key, entry.words, self._numbers
        for term in [term for term in entry.terms if term not in numbers]:
            numbers[term] = len(numbers)
            self._db.execute("INSERT INTO cached_opinion_terms VALUES (?, ?)", (numbers[term], term))
        about, parent = msgspec.json.encode(sorted(entry.disasters)), None if entry.disasters else entry.parent
        facts = hour_number(entry.time), len(words), bool(entry.copies), hashed(words)
        packed = pack_terms(entry.terms, numbers), entry.counts
        row = key, about, parent, _NUMBERS.pack(*facts, hashed(key, facts, packed)), *packed, words[:_LONGEST_OPENING]
        self._db.execute("REPLACE INTO cached_opinion_texts VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self._db.execute(_FORGET_COPIES, (key,))
        for copy in entry.copies:
            self._db.execute("REPLACE INTO cached_opinion_copies VALUES (?, ?)", (copy, key))

    def strike(self, key: str) -> None:
        self._db.execute("DELETE FROM cached_opinion_texts WHERE key = ?", (key,))
        self._db.execute(_FORGET_COPIES, (key,))

    def read(self) -> Columns:
        keys, about, numbers, terms, counts = list(zip(*self._db.execute(_READ), strict=True)) or [()] * 5
        rows = defaultdict(list)
        for row, disasters in enumerate(about):
            rows[disasters].append(row)
        groups = {tuple(msgspec.json.decode(disasters)): np.array(own) for disasters, own in rows.items()}
        hours, lengths, copied, hashes, digests = np.frombuffer(b"".join(numbers), np.int64).reshape(-1, 5).T.copy()
        names = sorted(self._numbers)  # they were numbered in order of arrival, which must break no tie
        order = np.argsort([self._numbers[name] for name in names])
        return Columns(keys, hours, lengths, copied, hashes, digests, terms, counts, names, order, groups)

    def opening(self, key: str) -> str:
        return str(self._db.execute("SELECT opening FROM cached_opinion_texts WHERE key = ?", (key,)).get)

    def documents_about(self) -> dict[str, set[str]]:
        """The keys of each disaster's texts and of their copies."""
        found = defaultdict(set)
        for disasters, key in self._db.execute(_DOCUMENTS):
            for disaster in msgspec.json.decode(disasters):
                found[disaster].add(key)
        return found

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(self._db.execute("SELECT term, number FROM cached_opinion_terms"))


def hashed(*content: object) -> int:
    return int.from_bytes(blake2b(msgspec.msgpack.encode(content), digest_size=8).digest(), signed=True)
