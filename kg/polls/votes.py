"""Sources as voters, and their ballots: the little that one decision needs to know of each."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import TypeVar
from zlib import crc32

from msgspec import Struct

from kg.sources import Source

_Ballot = TypeVar("_Ballot")
_Choice = TypeVar("_Choice")
_TICK = timedelta(microseconds=1)
_TIME_BYTES, _TEXT_BYTES = 8, 4

# A source's time, a hash of its text, and its key. Voters sort in order of first appearance.
Voter = bytes
# The distinct ballots in order of first appearance, each with its voters in order, once for each vote.
Votes = dict[_Ballot, list[Voter]]


class Ballot(Struct, frozen=True, array_like=True, gc=False, cache_hash=True):
    """Many sources cast equal ballots, so a decision takes about as long for a million texts as for a thousand."""


def voter_of(source: Source) -> Voter:
    """The key comes last, so that the same posts in another collector's layout break their ties alike."""
    ticks = ((source.time or datetime.max) - datetime.min) // _TICK
    text = crc32(source.kept.document.text.encode()).to_bytes(_TEXT_BYTES)
    return ticks.to_bytes(_TIME_BYTES) + text + bytes.fromhex(source.kept.key)


def key_of(voter: Voter) -> str:
    return voter[_TIME_BYTES + _TEXT_BYTES :].hex()


def time_of(voter: Voter) -> datetime | None:
    time = datetime.min + int.from_bytes(voter[:_TIME_BYTES]) * _TICK
    return None if time == datetime.max else time


def distinct(voters: Iterable[Iterable[Voter]]) -> int:
    """How many sources there are among some ballots' voters."""
    return len(set[Voter]().union(*voters))


def tally(votes: Votes[_Ballot], choices: Callable[[_Ballot], Iterable[_Choice | None]]) -> Counter[_Choice]:
    """The votes for each choice, in order of first appearance."""
    counts: Counter[_Choice] = Counter()
    for ballot, voters in votes.items():
        for choice in choices(ballot):
            if choice is not None:
                counts[choice] += len(voters)
    return counts
