"""The other ways to a cyclone: its Latin name, its number in the year, and its best track."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from extraction.grounding.storm_names import is_number, number_name, standard_name
from kg.disasters.best_tracks import Track
from kg.disasters.disaster import Cyclones, Disaster
from kg.sources import Source

Numbers = dict[tuple[int | None, str], Disaster]  # by year and number


def latin_names(sources: Sequence[Source]) -> dict[str, str]:
    """The Chinese name that most texts give beside each Latin one."""
    storms = (storm for source in sources for storm in source.reading.storms)
    pairs = Counter((alias, storm.name) for storm in storms for alias in storm.aliases if not is_number(alias))
    return dict(pair for pair, _ in reversed(pairs.most_common()))


def attach_tracks(cyclones: Cyclones, tracks: Sequence[Track], translations: Mapping[str, str]) -> Numbers:
    """Give each cyclone the track of its name and year, or else of its number. Return those tracks' numbers."""
    by_name = {(cyclone.year, cyclone.name): cyclone for cyclone in cyclones.values()}
    by_number = _stated_numbers(cyclones)
    tracked: Numbers = {}
    for track in tracks:
        name, number = standard_name(track.name), number_name(track.number)
        for year in sorted(track.years):
            if cyclone := by_name.get((year, translations.get(name, name))):
                cyclone.fixes, tracked[year, number] = track.fixes, cyclone
    for track in tracks:
        key = max(track.years), number_name(track.number)
        if key not in tracked and (cyclone := by_number.get(key)) and not cyclone.fixes:
            cyclone.fixes = track.fixes
    return tracked


def numbered_cyclones(sources: Sequence[Source], named: Cyclones, tracked: Numbers) -> Cyclones:
    """What texts mean by a number alone. One that nobody ties to a name is left to be read as an unnamed 台风,
    unless the year's main cyclone is known to have another."""
    numbers = _stated_numbers(named) | tracked
    main = {cyclone.year: cyclone for cyclone, _ in reversed(Counter(named.values()).most_common())}
    found: Cyclones = {}
    for source in sources:
        for storm in source.reading.storms:
            year = storm.year or (source.time.year if source.time else None)
            if not is_number(storm.name) or not year:
                continue
            if (year, storm.name) not in numbers and main.get(year) in numbers.values():
                name = f"第{storm.name}台风"
                numbers[year, storm.name] = Disaster(f"{name}-{year}", name, "typhoon", year)
            if cyclone := numbers.get((year, storm.name)):
                found[source, storm.name] = cyclone
    return found


def _stated_numbers(cyclones: Cyclones) -> Numbers:
    """Each cyclone has the number that most of its texts give it, so one slip takes no other storm's."""
    votes: dict[Disaster, Counter[str]] = defaultdict(Counter)
    for (source, name), cyclone in cyclones.items():
        aliases = (alias for storm in source.reading.storms if storm.name == name for alias in storm.aliases)
        votes[cyclone].update(filter(is_number, aliases))
    chosen = [(count, number, cyclone) for cyclone, own in votes.items() for number, count in own.most_common(1)]
    return {(cyclone.year, number): cyclone for _, number, cyclone in sorted(chosen, key=lambda row: row[0])}
