"""What makes an event one and the same, and what its links need to know of it."""

from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from extraction.records import Period, Status
from kg.keys import content_id
from kg.polls.votes import Ballot
from ontology.schema import CYCLONE


class Alert(NamedTuple):
    level: str | None = None
    hazard: str | None = None  # the class that it warns of


class EventKey(Ballot, frozen=True):
    """A forecast or a denial has one too."""

    disaster: str
    kind: str
    place: str | None = None
    alert: Alert = Alert()
    day: date | None = None  # the first that is stated
    status: Status = "occurred"

    @property
    def id(self) -> str:
        if self.kind == CYCLONE:
            return content_id(self.disaster, CYCLONE)
        if self.status == "occurred":
            return content_id(self.disaster, self.kind, self.place, self.alert, self.day)
        return content_id(self.disaster, (self.status, self.kind, self.place, self.day))


# Hundreds of thousands of mentions hold one, and most are of a few events.
event_key = lru_cache(maxsize=2**14)(EventKey)


class Event(Struct, frozen=True, array_like=True, gc=False):
    id: str
    disaster: str
    kind: str
    place: str | None
    wide: bool  # its place is a province or more
    period: Period | None  # from stated times alone
    sources: int
    first_reported: datetime | None
