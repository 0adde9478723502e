"""Find the named cyclones: which year each name means, and on which days the storm was active."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from extraction.records import CycloneState, Mention, Storm
from kg.disasters.disaster import Disaster
from kg.sources import Source
from kg.timing import busiest_run, happened, stated_period
from ontology.schema import CYCLONE, Schema

# No name comes round again this soon, so years this close are anniversaries and slips of one storm.
_SAME_STORM_YEARS = 3

Cyclones = dict[tuple[Source, str], Disaster]


def find_cyclones(sources: Sequence[Source], schema: Schema) -> Cyclones:
    """The cyclone that each source means by each name. A name that nobody calls a cyclone means none."""
    namings: dict[str, list[tuple[Source, Storm]]] = defaultdict(list)
    for source in sources:
        for storm in source.reading.storms:
            namings[storm.name].append((source, storm))
    cyclones: Cyclones = {}
    for name, named in namings.items():
        if any(_is_vouched_for(source, storm) for source, storm in named):
            cyclones |= _by_year(name, named)
    active: dict[Disaster, Counter[date]] = defaultdict(Counter)
    posted: dict[Disaster, Counter[date]] = defaultdict(Counter)
    for (source, name), cyclone in cyclones.items():
        periods = (stated_period(said) for said in _activity(source, name) if _is_weather(said, schema))
        active[cyclone].update({p.start.date() for p in periods if p and _is_near(p.start.year, cyclone.year, 1)})
        if source.time and source.time.year == cyclone.year:
            posted[cyclone][source.time.date()] += 1
    for cyclone, days in active.items():
        cyclone.days = busiest_run(days or posted[cyclone])
    return cyclones


def _is_vouched_for(source: Source, storm: Storm) -> bool:
    """Called a cyclone, or set in quotes as storms' names are. A place mistaken for a name is neither."""
    ends = (source.reading.spans[span].end for span in storm.spans)
    return storm.certain or any(source.kept.document.text.startswith(tuple('”"」’'), end) for end in ends)


def _by_year(name: str, named: list[tuple[Source, Storm]]) -> Cyclones:
    current = {
        source.time.year for source, storm in named if source.time and _is_subject(source, storm) and storm.certain
    }
    years = [_year(source, storm, current) for source, storm in named]
    known: list[int] = []
    for year, _ in Counter(sorted(year for year in years if year)).most_common():
        if not any(_is_near(year, other, _SAME_STORM_YEARS) for other in known):
            known.append(year)
    cyclones: Cyclones = {}
    disasters: dict[int | None, Disaster] = {}
    for (source, storm), said in zip(named, years, strict=True):
        posted = source.time.year if source.time else None
        if said:
            meant: int | None = min(known, key=lambda other: abs(other - said))
        else:
            earlier = [other for other in known if not posted or other <= posted]
            meant = max(earlier, default=None if storm.recalled else posted)
        disaster = Disaster(f"{name}-{meant}" if meant else name, name, "typhoon", meant)
        cyclones[source, name] = disasters.setdefault(meant, disaster)
    return cyclones


def _year(source: Source, storm: Storm, current: set[int]) -> int | None:
    """The year that a text gives a storm: beside its name, in what it did, or by being about it."""
    if storm.year:
        return storm.year
    # While a storm is in the news, another year in its sentence is that of a record that it broke, or some such.
    if not (source.time and source.time.year in current):
        for said in _activity(source, storm.name):
            if said.time and said.time.basis == "stated":
                return said.time.start.year
    return source.time.year if source.time and _is_subject(source, storm) else None


def _is_subject(source: Source, storm: Storm) -> bool:
    return storm is source.reading.storms[0] and not storm.recalled


def _activity(source: Source, name: str) -> list[Mention | CycloneState]:
    """What a storm is said to have done: its own states, and what shares a sentence with its name."""
    told: list[Mention | CycloneState] = [
        *source.reading.states,
        *(m for m in source.reading.mentions if m.storm_stated),
    ]
    return [said for said in told if said.storm == name and happened(said)]


def _is_weather(said: Mention | CycloneState, schema: Schema) -> bool:
    return isinstance(said, CycloneState) or (said.kind != CYCLONE and schema.classes[said.kind].element == "hazard")


def _is_near(year: int, other: int | None, years: int) -> bool:
    return other is None or abs(year - other) <= years
