"""The other ways to a cyclone: its Latin name, its number in the year, and its best track."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from extraction.grounding.storm_names import OFFICIAL_NAMES, is_number, number_name, standard_name
from kg.disasters.best_tracks import Track
from kg.disasters.disaster import Disaster
from kg.disasters.namings import Cyclones, Talk
from kg.polls.votes import Votes, tally

Numbers = dict[tuple[int | None, str], Disaster]  # by year and number


def latin_names(votes: Votes[Talk]) -> dict[str, str]:
    """The Chinese name that most texts give beside each Latin one."""
    pairs = tally(votes, lambda talk: [(a, n.name) for n in talk.namings for a in n.aliases if not is_number(a)])
    return dict(pair for pair, _ in reversed(pairs.most_common()))


def respellings(votes: Votes[Talk]) -> dict[str, str]:
    """A foreign name is written by its sound, so 佛罗伦斯 is the commoner name that differs by one character."""
    counts = tally(votes, lambda talk: [n.name for n in talk.namings if len(n.name) > 2 and not is_number(n.name)])
    commonest: dict[tuple[str, str], str] = {}  # by what stands around one character
    found = {}
    for name in sorted(counts, key=lambda name: (name not in OFFICIAL_NAMES, -counts[name], name)):
        gaps = [] if name.isascii() else [(name[:n], name[n + 1 :]) for n in range(len(name))]
        if name not in OFFICIAL_NAMES and (other := next(filter(None, map(commonest.get, gaps)), None)):
            found[name] = other
        else:
            commonest = dict.fromkeys(gaps, name) | commonest
    return found


def attach_tracks(
    cyclones: Cyclones, votes: Votes[Talk], tracks: Sequence[Track], translations: Mapping[str, str]
) -> Numbers:
    """Give each cyclone the track of its name and year, or else of its number. Return those tracks' numbers."""
    by_name = {(cyclone.year, cyclone.name): cyclone for cyclone in cyclones.values()}
    by_number = _stated_numbers(cyclones, votes)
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


def numbered_cyclones(named: Cyclones, votes: Votes[Talk], tracked: Numbers) -> Cyclones:
    """What texts mean by a number alone. One that nobody ties to a name is left to be read as an unnamed 台风,
    unless the year's main cyclone is known to have another."""
    numbers = _stated_numbers(named, votes) | tracked
    texts = tally(votes, lambda talk: [named.get((talk, naming.name)) for naming in talk.namings])
    main = {cyclone.year: cyclone for cyclone, _ in reversed(texts.most_common())}
    found: Cyclones = {}
    for talk in votes:
        for naming in talk.namings:
            year = naming.year or (talk.day.year if talk.day else None)
            if not is_number(naming.name) or not year:
                continue
            if (year, naming.name) not in numbers and main.get(year) in numbers.values():
                name = f"第{naming.name}台风"
                numbers[year, naming.name] = Disaster(f"{name}-{year}", name, "typhoon", year)
            if cyclone := numbers.get((year, naming.name)):
                found[talk, naming.name] = cyclone
    return found


def _stated_numbers(cyclones: Cyclones, votes: Votes[Talk]) -> Numbers:
    """Each cyclone has the number that most of its texts give it, so one slip takes no other storm's."""
    given: dict[Disaster, Counter[str]] = defaultdict(Counter)
    for (talk, name), cyclone in cyclones.items():
        for number in [a for naming in talk.namings if naming.name == name for a in naming.aliases if is_number(a)]:
            given[cyclone][number] += len(votes[talk])
    chosen = [(count, number, cyclone) for cyclone, own in given.items() for number, count in own.most_common(1)]
    return {(cyclone.year, number): cyclone for _, number, cyclone in sorted(chosen, key=lambda row: row[0])}
