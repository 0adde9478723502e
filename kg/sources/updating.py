"""A workspace's sources, kept up to date. They follow from the records alone, however those came and went."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import apsw

from extraction.grounding.grounder import Grounder
from extraction.records import Document
from extraction.reposts import own_words
from kg.sources.cards import Card, Cards, new_cards
from kg.sources.copies import bare_words
from kg.sources.grouping import Version, fullness, groups_around
from kg.sources.shelf import Record, Shelf
from kg.sources.source import Source, make_source
from kg.sources.threads import Threads

_BATCH = 500


class Changes(NamedTuple):
    """Keys of sources. `changed` has all that are new or differ in anything, and may have a few more."""

    changed: Collection[str]
    gone: Collection[str]


class Counts(NamedTuple):
    """Of the rows' documents, without those known only from a quotation."""

    kept: int
    copies: int


class Sources:
    """A source's key is that of its kept record. `db` holds the cache, and may be empty."""

    def __init__(self, db: apsw.Connection, shelf: Shelf, grounder: Grounder) -> None:
        self._db, self._shelf, self._grounder = db, shelf, grounder
        self._cards = Cards(db)
        self._unloaded: dict[str, Record] = {}  # what an update has read, which is about to be asked for
        db.execute("CREATE TABLE IF NOT EXISTS cached_grounder (fingerprint)")

    def update(self) -> Changes:
        """Follow the shelf's changes."""
        grounder, keys = self._db.execute("SELECT fingerprint FROM cached_grounder").get, self._shelf.take_changes()
        keys = keys if grounder else self._shelf.keys()
        threads, old = Threads(self._db), list(self._cards.where("key = ?", keys if grounder else ()))
        threads.forget([card.key for card in old])
        self._cards.delete(card.key for card in old)
        fresh, versions = self._note(keys, threads)
        moved = [card for pair in threads.settle(keys, self._document) for card in pair]
        versions.update((card.kind, card.version) for card in (*old, *moved))
        changed, former = self._regroup(versions, fresh, {card.key for card in moved})
        former.update(card.source for card in old)
        staying = {card.key for card in self._cards.where("key = ? AND copy_of IS NULL", former)}
        if grounder != self._grounder.fingerprint:
            self._db.execute("DELETE FROM cached_grounder")
            self._db.execute("INSERT INTO cached_grounder VALUES (?)", (self._grounder.fingerprint,))
            changed.update(self._read_as_of_another_time() if grounder else ())
        return Changes(changed | staying, former - staying)

    def keys(self) -> list[str]:
        return [key for (key,) in self._db.execute("SELECT key FROM cached_cards WHERE copy_of IS NULL")]

    def load(self, keys: Iterable[str]) -> Iterator[Source]:
        """Keys that are no source's are passed over."""
        for batch in _batches(keys):
            groups = {card.key: [card] for card in self._cards.where("key = ? AND copy_of IS NULL", batch)}
            for card in self._cards.where("copy_of = ?", groups):
                groups[card.source].append(card)
            members = [card for group in groups.values() for card in group]
            parents = {c.key: c for c in self._cards.where("key = ?", {c.parent for c in members if c.parent})}
            wanted = {card.key for card in members} | {card.voice for card in parents.values()}
            records = {key: self._unloaded.pop(key) for key in wanted if key in self._unloaded}
            records |= {record.key: record for record in self._shelf.records(wanted - records.keys())}
            for group in groups.values():
                yield make_source(sorted(group, key=Card.order), parents, records, self._grounder)

    def holding(self, document_keys: Iterable[str]) -> dict[str, str]:
        """The key of the source that holds each document, if one does."""
        return {card.key: card.source for card in self._cards.where("key = ?", document_keys)}

    def counts(self) -> Counts:
        query = "SELECT count(*) - count(copy_of), count(copy_of) FROM cached_cards WHERE NOT quoted"
        return Counts(*self._db.execute(query).get)

    def _note(self, keys: Iterable[str], threads: Threads) -> tuple[set[str], set[Version]]:
        """Make the cards of those that have a record. Returns their keys and versions."""
        fresh, versions = set[str](), set[Version]()
        for batch in _batches(keys):
            records = list(self._shelf.records(batch))
            bare = [bare_words(own_words(record.document.text)) for record in records]
            self._cards.put(cards := list(new_cards(records, bare)))
            threads.note(records, cards, bare)
            self._unloaded |= {record.key: record for record in records}
            fresh.update(card.key for card in cards)
            versions.update((card.kind, card.version) for card in cards)
        return fresh, versions

    def _regroup(self, versions: set[Version], fresh: set[str], moved: set[str]) -> tuple[set[str], set[str]]:
        """The sources that have a new or changed text, and those that have lost one."""
        changed, former, shifted = set(), set(), []
        for group in groups_around(self._db, versions, lambda key: bare_words(own_words(self._document(key).text))):
            kept = max(group, key=fullness).key
            for card in group:
                if card.source != kept or card.key in fresh or card.key in moved:
                    changed.add(kept)
                if card.source != kept:
                    if card.key not in fresh:
                        former.add(card.source)
                    card.copy_of = None if card.key == kept else kept
                    shifted.append(card)
        self._cards.put(shifted)
        # What answers a quotation points to the text that is shown for it.
        changed.update(card.source for card in self._cards.where("parent = ?", (c.key for c in shifted if c.quoted)))
        return changed, former

    def _read_as_of_another_time(self) -> Iterator[str]:
        """These sources' readings are made as they are loaded, so a new grounder may change them unseen."""
        query = """SELECT kept.key FROM cached_cards AS own JOIN cached_cards AS kept
            ON kept.key = coalesce(own.copy_of, own.key) WHERE own.appeared IS NOT kept.time"""
        return (key for (key,) in self._db.execute(query))

    def _document(self, key: str) -> Document:
        return self._unloaded[key].document if key in self._unloaded else self._shelf.document(key)


def _batches(keys: Iterable[str]) -> Iterator[list[str]]:
    rest = iter(keys)
    return iter(lambda: list(islice(rest, _BATCH)), [])
