"""All that is fused for one disaster."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time
from typing import Literal

from extraction.records import Period
from kg.disasters.disaster import Disaster
from kg.fusion.course import course, forecasts
from kg.fusion.events import Event, covering, cyclone_event, fuse, not_occurred
from kg.fusion.states import State
from kg.timing import Days, busiest_run, occurrence
from ontology.schema import LANDFALL, Schema

# A cyclone is born up to this many days before its height, and lingers up to this many after.
_LIFE_BEFORE, _LIFE_AFTER = 14, 3


@dataclass(frozen=True, eq=False)
class Story:
    disaster: Disaster
    period: Period | None
    strike: Period | None  # the days when its hazards struck
    cyclone: Event | None
    events: list[Event]  # the cyclone included
    not_occurred: list[Event]
    states: list[State]
    forecasts: list[State]

    def phase(self, event: Event) -> Literal["before", "during", "after"] | None:
        if not (event.period and self.strike):
            return None
        if event.period.end < self.strike.start:
            return "before"
        return "after" if event.period.start > self.strike.end else "during"


def tell(disaster: Disaster, schema: Schema) -> Story:
    events, states = fuse(disaster, schema), course(disaster)
    strike = _strike(events, states)
    height = disaster.days
    life = [
        s.period
        for s in states
        if s.basis == "best_track"
        or (height and height.holds(s.period.start.date(), before=_LIFE_BEFORE, after=_LIFE_AFTER))
    ]
    stated = covering([*life, *([strike] if strike else [])])
    cyclone = cyclone_event(disaster, stated, schema)
    period = stated or (_whole_days(height, "posted") if height and not disaster.vague else None)
    return Story(
        disaster,
        period,
        strike,
        cyclone,
        [cyclone, *events] if cyclone else events,
        list(not_occurred(disaster, schema)),
        states,
        forecasts(disaster),
    )


def _strike(events: list[Event], states: list[State]) -> Period | None:
    hazards = (item for event in events if event.kind.element == "hazard" for item in event.evidence)
    reports = {(source, occurrence(mention)) for source, mention in hazards}
    reports |= {(source, state.period) for state in states if state.action == LANDFALL for source, _ in state.reports}
    days = Counter(day for _, period in reports if period for day in (period.start.date(), period.end.date()))
    run = busiest_run(days)
    return _whole_days(run, "stated") if run else None


def _whole_days(days: Days, basis: Literal["stated", "posted"]) -> Period:
    return Period(datetime.combine(days.first, time.min), datetime.combine(days.last, time(23, 59, 59)), basis)
