"""How a source names cyclones: all that is needed to find which ones it means."""

from datetime import date

from extraction.grounding.storm_names import OFFICIAL_NAMES, spelling
from extraction.records import CycloneState, Mention, Storm
from kg.disasters.disaster import Disaster
from kg.disasters.parts import home_of
from kg.polls.votes import Ballot
from kg.sources import Source
from kg.timing import Days, happened, stated_period
from ontology.schema import CYCLONE, Schema


class Naming(Ballot, frozen=True):
    name: str
    aliases: tuple[str, ...]
    year: int | None  # beside its name
    recalled: bool
    certain: bool
    vouched_for: bool
    active_year: int | None  # of the first thing that it is said to have done
    active_days: tuple[date, ...]


class Talk(Ballot, frozen=True):
    """`namings` has the text's subject first."""

    namings: tuple[Naming, ...]
    day: date | None
    home: tuple[str, ...]
    unnamed: bool  # it speaks of a cyclone, and the user has not said which
    stated: Days | None  # from the first day that it states to the last

    def is_about(self, naming: Naming) -> bool:
        return naming is self.namings[0] and not naming.recalled


# The cyclone that each kind of talk means by each name.
Cyclones = dict[tuple[Talk, str], Disaster]


def talk_of(source: Source, schema: Schema) -> Talk | None:
    reading = source.reading
    unnamed = not source.filed_under and any(m.kind == CYCLONE and m.status != "negated" for m in reading.mentions)
    if not (reading.storms or unnamed):
        return None
    namings = tuple(_naming(source, storm, schema) for storm in reading.storms)
    times = [said.time for told in (reading.mentions, reading.states) for said in told]
    starts = [time.start for time in times if time and time.basis == "stated"]
    stated = Days(min(starts).date(), max(starts).date()) if starts else None
    return Talk(namings, source.time.date() if source.time else None, home_of(source), unnamed, stated)


def _naming(source: Source, storm: Storm, schema: Schema) -> Naming:
    activity = _activity(source, storm.name)
    year = next((said.time.start.year for said in activity if said.time and said.time.basis == "stated"), None)
    periods = (stated_period(said) for said in activity if _is_weather(said, schema))
    days = tuple(sorted({period.start.date() for period in periods if period}))
    vouched_for = storm.certain or _is_vouched_for(source, storm)
    return Naming(storm.name, storm.aliases, storm.year, storm.recalled, storm.certain, vouched_for, year, days)


def _is_vouched_for(source: Source, storm: Storm) -> bool:
    """An official name that is set in quotes, or does what a cyclone does. 山竹 is a fruit too."""
    reading = source.reading
    quoted = any(source.kept.document.text.startswith(tuple('”"」’'), reading.spans[n].end) for n in storm.spans)
    acts = any(cause in storm.spans for cause, _ in reading.causes) or any(
        s.storm == storm.name for s in reading.states
    )
    return spelling(storm.name) in OFFICIAL_NAMES and (quoted or acts)


def _activity(source: Source, name: str) -> list[Mention | CycloneState]:
    """What a storm is said to have done: its own states, and what shares a sentence with its name."""
    told: list[Mention | CycloneState] = [
        *source.reading.states,
        *(m for m in source.reading.mentions if m.storm_stated),
    ]
    return [said for said in told if said.storm == name and happened(said)]


def _is_weather(said: Mention | CycloneState, schema: Schema) -> bool:
    return isinstance(said, CycloneState) or (said.kind != CYCLONE and schema.classes[said.kind].element == "hazard")
