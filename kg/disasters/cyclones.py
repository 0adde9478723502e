"""Find the named cyclones: which year each name means, and on which days the storm was active."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from extraction.grounding.storm_names import OFFICIAL_NAMES, is_number, spelling
from extraction.records import CycloneState, Mention, Storm
from kg.disasters.aliases import attach_tracks, latin_names, numbered_cyclones
from kg.disasters.best_tracks import Track
from kg.disasters.disaster import Cyclones, Disaster
from kg.sources import Source
from kg.timing import busiest_run, happened, stated_period
from ontology.schema import CYCLONE, Schema

# No name comes round again this soon, so years this close are anniversaries and slips of one storm.
_SAME_STORM_YEARS = 3


def find_cyclones(sources: Sequence[Source], schema: Schema, tracks: Sequence[Track]) -> Cyclones:
    """The cyclone that each source means by each name or number. A name that nobody calls a cyclone means none."""
    translations = latin_names(sources)
    namings: dict[str, list[tuple[Source, Storm]]] = defaultdict(list)
    for source in sources:
        for storm in source.reading.storms:
            namings[translations.get(storm.name, storm.name)].append((source, storm))
    cyclones: Cyclones = {}
    for name, named in namings.items():
        if not is_number(name) and any(_is_vouched_for(source, storm) for source, storm in named):
            cyclones |= _by_year(name, named)
    tracked = attach_tracks(cyclones, tracks, translations)
    cyclones |= numbered_cyclones(sources, cyclones, tracked)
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
    """Called a cyclone; or an official name that is set in quotes, or does what a cyclone does. 山竹 is a fruit too."""
    reading = source.reading
    quoted = any(source.kept.document.text.startswith(tuple('”"」’'), reading.spans[n].end) for n in storm.spans)
    acts = any(cause in storm.spans for cause, _ in reading.causes) or any(
        s.storm == storm.name for s in reading.states
    )
    return storm.certain or (spelling(storm.name) in OFFICIAL_NAMES and (quoted or acts))


def _by_year(name: str, named: list[tuple[Source, Storm]]) -> Cyclones:
    current = {
        source.time.year for source, storm in named if source.time and _is_subject(source, storm) and storm.certain
    }
    retired = OFFICIAL_NAMES[name].retired if name in OFFICIAL_NAMES else None
    years = [_year(source, storm, current) for source, storm in named]
    years = [min(year, retired) if year and retired else year for year in years]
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
            last = [retired] if retired and posted and not known else []
            earlier = [other for other in (*known, *last) if not posted or other <= posted]
            meant = max(earlier, default=None if storm.recalled else posted)
        disaster = Disaster(f"{name}-{meant}" if meant else name, name, "typhoon", meant)
        cyclones[source, storm.name] = disasters.setdefault(meant, disaster)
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
