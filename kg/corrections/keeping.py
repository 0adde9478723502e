"""A workspace's corrections, and what became of each in the last derivation."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kg.corrections.records import Action, Correction
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from kg.workspace.record_file import RecordFile

_KIND, _LAST, _LAPSED = "correction", "last correction", "lapsed corrections"
_KEY = re.compile(r'(?<=")[0-9a-f]{16}(?=")')


class CorrectionRow(Struct, frozen=True):
    """`reason` says why it no longer applies."""

    number: int
    made: datetime
    action: str
    subject: str
    change: str
    applies: bool
    reason: str | None


def stored_corrections(records: "RecordFile") -> tuple[Correction, ...]:
    corrections = (msgspec.json.decode(content, type=Correction) for content in records.attached(_KIND).values())
    return tuple(sorted(corrections, key=lambda correction: correction.number))


def keep(records: "RecordFile", action: Action, subject: str, change: str) -> Correction:
    """A number is never used again, so undoing twice cannot undo another."""
    number = int(str(records.setting(_LAST) or 0)) + 1
    records.set(_LAST, number)
    _store(records, correction := Correction(number, datetime.now().replace(microsecond=0), subject, change, action))
    return correction


def drop(records: "RecordFile", numbers: Iterable[int]) -> None:
    keys = set(map(str, numbers))
    if unknown := keys - records.attached(_KIND).keys():
        raise StormChainError(f"There is no correction {min(unknown)}. `stormchain correct list` shows them.")
    records.detach(_KIND, keys)


def follow_removal(records: "RecordFile", rekeyed: Mapping[str, str]) -> None:
    """Anchors follow the reposts that were `rekeyed`. A subject may name a road that only a removed text spoke of."""
    remaining = records.documents().keys()
    for stored in records.attached(_KIND).values():
        moved = _KEY.sub(lambda key: rekeyed.get(key[0], key[0]), stored.decode())
        correction = msgspec.json.decode(moved, type=Correction)
        gone = correction.documents() and remaining.isdisjoint(correction.documents())
        _store(records, replace(correction, subject="removed texts") if gone else correction)


def note_lapsed(records: "RecordFile", lapsed: Mapping[int, str]) -> None:
    records.set(_LAPSED, msgspec.json.encode(lapsed).decode())


def correction_rows(records: "RecordFile") -> list[CorrectionRow]:
    lapsed = msgspec.json.decode(str(records.setting(_LAPSED) or "{}"), type=dict[int, str])
    return [as_row(correction, lapsed.get(correction.number)) for correction in stored_corrections(records)]


def as_row(correction: Correction, reason: str | None = None) -> CorrectionRow:
    c = correction
    return CorrectionRow(c.number, c.made, str(c.action.__struct_config__.tag), c.subject, c.change, not reason, reason)


def _store(records: "RecordFile", correction: Correction) -> None:
    records.attach(_KIND, {str(correction.number): msgspec.json.encode(correction)})
