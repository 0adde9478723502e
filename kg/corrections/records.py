"""Corrections as they are kept. They point into documents, since ids change as events grow, and hold no text."""

from datetime import date, datetime

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import astuple

from extraction.records import Period, Status


class Anchor(Struct, frozen=True, array_like=True):
    """A span of the document with this key. `place`, a code's hash, picks one mention of a span that lists several."""

    document: str
    start: int
    end: int
    place: str | None = None


class EventTarget(Struct, frozen=True):
    """An event as the user saw it. Unless it is `whole`, only what the anchors' own texts say of it is meant."""

    anchors: tuple[Anchor, ...]
    kind: str
    whole: bool = True


class DisasterTarget(Struct, frozen=True):
    """The anchors find it again if its id has changed."""

    id: str
    anchors: tuple[Anchor, ...]


class NewFigure(Struct, frozen=True):
    """With no `old` it is added, and with no `new` it is struck out."""

    property: str
    old: float | None
    new: float | None


class Reject(Struct, frozen=True, tag="reject"):
    event: EventTarget


class RejectLink(Struct, frozen=True, tag="reject link"):
    cause: EventTarget
    effect: EventTarget


class Change(Struct, frozen=True, tag="change"):
    """`kinds` are the names and labels of the new class and its ancestors: the first that the ontology has is used."""

    event: EventTarget
    kinds: tuple[str, ...] = ()
    place: str | UnsetType | None = UNSET
    time: Period | UnsetType | None = UNSET
    status: Status | None = None
    figures: tuple[NewFigure, ...] = ()


class Rename(Struct, frozen=True, tag="rename"):
    disaster: DisasterTarget
    name: str


class Merge(Struct, frozen=True, tag="merge"):
    disaster: DisasterTarget
    into: DisasterTarget


class Split(Struct, frozen=True, tag="split"):
    disaster: DisasterTarget
    name: str
    since: date | None = None
    place: str | None = None


Action = Reject | RejectLink | Change | Rename | Merge | Split


class Correction(Struct, frozen=True):
    """`subject` and `change` say it in words."""

    number: int
    made: datetime
    subject: str
    change: str
    action: Action

    def documents(self) -> set[str]:
        targets = (part for part in astuple(self.action) if isinstance(part, EventTarget | DisasterTarget))
        return {anchor.document for target in targets for anchor in target.anchors}


class Lapsed(Exception):
    """A correction has nothing to act on in these records. The message says why."""
