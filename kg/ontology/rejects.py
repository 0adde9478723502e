"""The stated links that the gate turned away, by reason and pair of classes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

if TYPE_CHECKING:
    from kg.workspace.record_file import RecordFile

_KEPT = "rejects"


class Reject(Struct, frozen=True):
    """`count` is of links between events, and `sources` of the independent texts that state them."""

    reason: str
    cause: str
    cause_label: str
    effect: str
    effect_label: str
    count: int
    sources: int
    sentences: list[str]


def keep_rejects(records: "RecordFile", rejects: Sequence[Reject]) -> None:
    """The graph holds no trace of them."""
    records.attach(_KEPT, {_KEPT: msgspec.json.encode(rejects)})


def kept_rejects(records: "RecordFile") -> list[Reject]:
    return msgspec.json.decode(records.attached(_KEPT).get(_KEPT, b"[]"), type=list[Reject])


def by_reason(rejects: Iterable[Reject]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for reject in rejects:
        counts[reject.reason] += reject.count
    return dict(sorted(counts.items()))
