"""A source on its way through a derivation, with what has been decided for it so far."""

from dataclasses import dataclass
from functools import cached_property

from extraction.records import CycloneState, Mention, Period
from kg.disasters.disaster import Cyclone, Part
from kg.fusion.event import Alert, EventKey
from kg.polls.votes import voter_of
from kg.sources import Source
from kg.timing import happened, is_upper_bound, stated_period

_NO_ALERT = Alert()


@dataclass(eq=False, slots=True)
class Told:
    """A mention that is filed under a disaster."""

    disaster: str
    mention: Mention
    happened: bool
    period: Period | None  # the time that it states, if narrow enough
    dated: bool  # that is when it happened, and not just an upper bound
    likeliest: str | None = None  # of the divisions that its place's name may mean
    alert: Alert = _NO_ALERT
    event: EventKey | None = None
    reports: str | None = None  # the id of that event, if this is evidence of it
    figures: tuple[str, ...] = ()


@dataclass(eq=False, slots=True)
class Statement:
    """A link between two events' ids, as two of a source's spans state it."""

    cause: str
    effect: str
    spans: tuple[int, int]
    refusal: tuple[str, str, str] | None  # the gate's reason, and the two classes


class Case:
    def __init__(self, source: Source) -> None:
        self.source, self.voter = source, voter_of(source)
        self.groups: list[str] = []  # the names of those that hold its votes
        self.subject: Cyclone | None = None  # the cyclone that its first name means
        self.parts: list[Part] = []
        self.states: tuple[tuple[CycloneState, str], ...] = ()  # each with the key of the state that it reports
        self.statements: tuple[Statement, ...] = ()

    @cached_property
    def disasters(self) -> tuple[str, ...]:
        """Read it, and `told`, only once the parts are filed for good."""
        return tuple(dict.fromkeys(part.disaster for part in self.parts))

    @cached_property
    def told(self) -> list[Told]:
        return [
            Told(part.disaster, mention, happened(mention), period, bool(period) and not is_upper_bound(mention))
            for part in self.parts
            for mention in part.mentions
            for period in [stated_period(mention)]
        ]
