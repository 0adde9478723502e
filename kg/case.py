"""A source on its way through a derivation, with what has been decided for it so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from extraction.records import CycloneState, Mention, Period
from kg.disasters.disaster import Cyclone, Part
from kg.fusion.event import Alert, EventKey
from kg.polls.votes import Voter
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


@dataclass(eq=False, slots=True)
class Case:
    source: Source
    voter: Voter
    groups: list[str] = field(default_factory=list)  # the names of those that hold its votes
    subject: Cyclone | None = None  # the cyclone that its first name means
    parts: Sequence[Part] = ()  # until they are filed for good, and give way to the next three
    disasters: tuple[str, ...] = ()
    told: tuple[Told, ...] = ()
    course: tuple[tuple[str, CycloneState], ...] = ()  # each under a disaster
    states: tuple[tuple[int, str], ...] = ()  # the span that reports each fused state, with its key
    statements: tuple[Statement, ...] = ()

    def file(self, parts: Sequence[Part]) -> None:
        self.parts, self.disasters = (), tuple(dict.fromkeys([part.disaster for part in parts]))
        self.course = tuple([(part.disaster, state) for part in parts for state in part.states])
        self.told = tuple(
            [
                Told(part.disaster, mention, happened(mention), period, bool(period) and not is_upper_bound(mention))
                for part in parts
                for mention in part.mentions
                for period in [stated_period(mention)]
            ]
        )
