"""Keep each text tied to what it answers and echoes. Only the texts that a change reaches are looked at again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

import apsw
import msgspec
from msgspec.structs import replace

from extraction.records import Document
from kg.sources.cards import Card, Cards, digest
from kg.sources.copies import SHORT_TEXT
from kg.sources.echoes import Marks, find_echoes, marks_of, quotation_mark
from kg.sources.shelf import Record

_MOST_HOPS = 10
_TABLES = """
CREATE TABLE IF NOT EXISTS cached_offers (mark, key, PRIMARY KEY (mark, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cached_seekers (mark, key, time, PRIMARY KEY (mark, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cached_marks (key PRIMARY KEY, marks) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS cached_undated (mark PRIMARY KEY, key) WITHOUT ROWID;
"""
_marks = msgspec.msgpack.Decoder(Marks).decode


class Threads:
    """One update: `forget` and `note` the texts that changed, and then `settle`."""

    def __init__(self, db: apsw.Connection) -> None:
        self._db, self._cards = db, Cards(db)
        self._offered: set[int] = set()
        self._sought: set[int] = set()
        self._seeking: set[str] = set()
        db.execute(_TABLES)

    def forget(self, keys: Collection[str]) -> None:
        for key, marks in self._marks_of(keys):
            self._offered |= marks.offers
            self._sought |= marks.seeks
            offers = [(mark, key) for mark in marks.offers]
            self._db.executemany("DELETE FROM cached_offers WHERE mark = ? AND key = ?", offers)
            self._db.executemany("DELETE FROM cached_undated WHERE mark = ? AND key = ?", offers)
            self._db.executemany(
                "DELETE FROM cached_seekers WHERE mark = ? AND key = ?", [(m, key) for m in marks.seeks]
            )
            self._db.execute("DELETE FROM cached_marks WHERE key = ?", (key,))

    def note(self, records: Sequence[Record], cards: Sequence[Card], bare: Sequence[str]) -> None:
        noted = [(c, marks_of(r.document, words)) for r, c, words in zip(records, cards, bare, strict=True)]
        undated = [(quotation_mark(r.document), r.key) for r in records if r.document.quoted and not r.document.time]
        offers = [(mark, card.key) for card, marks in noted for mark in marks.offers]
        seekers = [(mark, card.key, card.time) for card, marks in noted for mark in marks.seeks]
        encoded = [(card.key, msgspec.msgpack.encode(marks)) for card, marks in noted]
        self._db.executemany("INSERT INTO cached_offers VALUES (?, ?)", offers)
        self._db.executemany("INSERT INTO cached_seekers VALUES (?, ?, ?)", seekers)
        self._db.executemany("INSERT INTO cached_marks VALUES (?, ?)", encoded)
        self._db.executemany("REPLACE INTO cached_undated VALUES (?, ?)", undated)
        self._offered.update(mark for mark, _ in offers)
        self._sought.update((mark for mark, _, _ in seekers), (mark for mark, _ in undated))
        self._seeking.update(key for _, key, _ in seekers)

    def settle(self, changed: Collection[str], document: Callable[[str], Document]) -> list[tuple[Card, Card]]:
        """The cards that lie under a changed text, or have a new parent, echo or time, as they were and as they are."""
        retied = self._tie(document)
        self._cards.put(retied.values())
        times = self._first_reposts()
        before = self._below({*changed, *retied}) | retied | {key: self._cards[key] for key in times}
        card = cache(self._cards.__getitem__)

        def voice_of(key: str) -> Card:
            for _ in range(_MOST_HOPS):
                key = card(key).echoes or key
            return card(key)

        def settled(own: Card) -> Card:
            voice = voice_of(own.key)
            # The same few words under different posts are about different things.
            kind = digest(voice.facts, voice_of(voice.parent).key) if voice.parent and voice.size < SHORT_TEXT else None
            appeared = times.get(own.key, own.appeared)
            return replace(own, appeared=appeared, kind=kind or voice.facts, version=voice.words, voice=voice.key)

        moved = [(own, settled(own)) for own in before.values()]
        self._cards.put(now for was, now in moved if now != was)
        return moved

    def _tie(self, document: Callable[[str], Document]) -> dict[str, Card]:
        """The cards whose parent or echo is now another."""
        seekers = self._seeking | {key for _, key in self._with("cached_seekers", self._offered)}
        seeks = {key: marks.seeks for key, marks in self._marks_of(seekers)}
        offers: dict[int, list[str]] = defaultdict(list)
        for mark, key in self._with("cached_offers", {mark for marks in seeks.values() for mark in marks}):
            offers[mark].append(key)
        # Most seek only their own id, and are alone in having it.
        met = {key for key, marks in seeks.items() if any(offers.get(mark, [key]) != [key] for mark in marks)}
        offering = (key for mark in {mark for key in met for mark in seeks[key]} for key in offers.get(mark, ()))
        cards = sorted(self._cards.where("key = ?", met.union(offering)), key=lambda c: c.order()[1:])
        echoes = find_echoes([document(card.key) for card in cards])
        alone = self._cards.where("key = ? AND coalesce(parent, echoes) IS NOT NULL", seekers - met)
        retied = {card.key: replace(card, parent=None, echoes=None) for card in alone}
        for n, card in enumerate(cards):
            parent, echo = (cards[found[n]].key if n in found else None for found in echoes)
            if card.key in met and (parent, echo) != (card.parent, card.echoes):
                retied[card.key] = replace(card, parent=parent, echoes=echo)
        return retied

    def _first_reposts(self) -> dict[str, str | None]:
        """The new times of quoted posts that have none of their own."""
        first = "SELECT min(time) FROM cached_seekers WHERE mark = ?"
        times = {key: self._db.execute(first, (mark,)).get for mark, key in self._with("cached_undated", self._sought)}
        return {key: time for key, time in times.items() if time != self._cards[key].appeared}

    def _below(self, keys: set[str]) -> dict[str, Card]:
        found: dict[str, Card] = {}
        while keys:
            under = {card.key: card for card in self._cards.where("parent = ?1 OR echoes = ?1", keys)}
            keys = under.keys() - found.keys()
            found |= under
        return found

    def _marks_of(self, keys: Iterable[str]) -> list[tuple[str, Marks]]:
        found = self._db.executemany("SELECT key, marks FROM cached_marks WHERE key = ?", [(key,) for key in keys])
        return [(key, _marks(marks)) for key, marks in found]

    def _with(self, table: str, marks: Iterable[int]) -> list[tuple[int, str]]:
        return list(self._db.executemany(f"SELECT mark, key FROM {table} WHERE mark = ?", [(m,) for m in marks]))
