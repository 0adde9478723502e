"""Keep the texts grouped with their copies. Only the groups that a change reaches are made again."""

from collections.abc import Callable, Collection, Iterator
from datetime import datetime, timedelta
from itertools import groupby

import apsw
import numpy as np

from kg.sources.cards import Card, Cards
from kg.sources.copies import Versions, join_copies

# Strangers write the same few words in different storms, and an agency the same bulletin in different years.
_SHORT_REACH, _LONG_REACH = timedelta(days=2), timedelta(days=180)
_TABLE = """CREATE TABLE IF NOT EXISTS cached_versions (
    kind, version, particular, signature, leader, PRIMARY KEY (kind, version)) WITHOUT ROWID"""
_VOICE = """SELECT own.kind, own.version, voice.particular, voice.signature, voice.key
    FROM cached_cards AS own JOIN cached_cards AS voice ON voice.key = own.voice
    WHERE own.kind = ? AND own.version = ? LIMIT 1"""

Version = tuple[int, int]  # a card's kind and version


def groups_around(
    db: apsw.Connection, touched: Collection[Version], words_of: Callable[[str], str]
) -> Iterator[list[Card]]:
    """The groups that may have changed now that these versions have gained or lost a card, each earliest first."""
    components = _components(db, touched, words_of)
    cards = Cards(db).where("kind = ? AND version = ?", components)
    for (_, particular), found in groupby(cards, key=lambda card: components[card.kind, card.version]):
        members = sorted(found, key=Card.order)
        start, reach = 0, _LONG_REACH if particular else _SHORT_REACH
        for n in range(1, len(members)):
            last, time = members[n - 1].appeared, members[n].appeared
            if last and time and datetime.fromisoformat(time) - datetime.fromisoformat(last) > reach:
                yield members[start:n]
                start = n
        yield members[start:]


def fullness(card: Card) -> tuple[bool, bool, bool, int]:
    return card.voice == card.key, not card.truncated, not card.quoted, card.size


def _components(
    db: apsw.Connection, touched: Collection[Version], words_of: Callable[[str], str]
) -> dict[Version, tuple[int, bool]]:
    """Those joined by being near come together, each with its component and whether any of that is particular."""
    db.execute(_TABLE)
    kinds = [(kind,) for kind in sorted({kind for kind, _ in touched})]
    stored = {row[:2]: row for row in db.executemany("SELECT * FROM cached_versions WHERE kind = ?", kinds)}
    held = {row[:2]: row for row in db.executemany(_VOICE, sorted(touched))}
    rows = stored | held
    order = sorted(rows)
    index = {version: n for n, version in enumerate(order)}
    former = [index[v[0], stored[v][4]] if v in stored else n for n, v in enumerate(order)]
    are = [version in held or version not in touched for version in order]
    leaders, broken = join_copies(
        Versions(
            kinds=np.array([kind for kind, _ in order], np.int64),
            signatures=b"".join([rows[version][3] for version in order]),
            were=np.array([version in stored for version in order], bool),
            are=np.array(are, bool),
            leaders=np.array(former, np.int64),
            words=lambda n: words_of(db.execute(_VOICE, order[n]).get[4]),
        )
    )
    db.executemany("DELETE FROM cached_versions WHERE kind = ? AND version = ?", [v for v in touched if v not in held])
    joined = [n for n, v in enumerate(order) if are[n] and (v not in stored or leaders[n] != former[n])]
    db.executemany(
        "REPLACE INTO cached_versions VALUES (?, ?, ?, ?, ?)",
        ((*rows[order[n]][:4], order[leaders[n]][1]) for n in joined),
    )
    reached = {leaders[n] for n in (*joined, *map(index.__getitem__, held), *np.flatnonzero(broken))}
    members = sorted((leader, n) for n, leader in enumerate(leaders) if leader in reached and are[n])
    particular = {leader for leader, n in members if rows[order[n]][2]}
    return {order[n]: (leader, leader in particular) for leader, n in members}
