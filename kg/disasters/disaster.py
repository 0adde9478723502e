"""A disaster, and the parts of texts that are filed under it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from extraction.records import CycloneState, Mention
from kg.disasters.best_tracks import Fix
from kg.polls.votes import Ballot
from kg.timing import Days

Kind = Literal["typhoon", "rainfall"]

_LEAST_SHARE = 0.05


@dataclass(eq=False, slots=True)
class Disaster:
    id: str
    name: str
    kind: Kind
    year: int | None
    days: Days | None = None  # when it was at its height
    region: str | None = None  # the code of a rainfall episode's province or country
    vague: bool = False  # only its year or month is known, which `days` is the start of
    brought_by: "Disaster | None" = None
    fixes: tuple[Fix, ...] = ()  # a cyclone's best track, if the user gave it


class Cyclone(Ballot, frozen=True):
    """What a source is told of a cyclone that it means."""

    id: str
    year: int | None
    days: Days | None  # its height, cut off at the first and last days that the source states


@dataclass(eq=False, slots=True)
class Part:
    """What one source says of one cyclone (or none), in one region, on one day. Parts are filed whole."""

    cyclone: str | None
    regions: tuple[str, ...]  # several for a total that provinces share
    day: date | None
    dated: bool  # the day is stated, and not just the day of posting
    mentions: list[Mention] = field(default_factory=list)
    states: tuple[CycloneState, ...] = ()
    disaster: str = ""  # its id, once it is filed
    regional: bool = False  # that disaster is an episode in one region


def likeliest(candidates: Counter[Disaster], day: date | None) -> Disaster | None:
    """The disaster nearest to a day, and of those the most reported. One with few texts beside the rest is a stray."""
    least = _LEAST_SHARE * max(candidates.values(), default=0)
    likely = [disaster for disaster, count in candidates.most_common() if count >= least]
    return min(likely, key=lambda disaster: disaster.days.distance(day) if disaster.days and day else 0, default=None)
