"""Find the named cyclones: which year each name means, and on which days the storm was active."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from functools import cache

from extraction.grounding.places import gazetteer
from extraction.grounding.storm_names import OFFICIAL_NAMES, is_number
from kg.case import Case
from kg.disasters.aliases import attach_tracks, latin_names, numbered_cyclones, respellings
from kg.disasters.best_tracks import Track
from kg.disasters.disaster import Cyclone, Disaster, likeliest
from kg.disasters.namings import Cyclones, Naming, Talk, talk_of
from kg.disasters.parts import split
from kg.polls.poll import Poll
from kg.polls.votes import Ballot, Votes
from kg.timing import NEARBY_DAYS, Days, busiest_run
from ontology.schema import Schema

# No name comes round again this soon, so years this close are anniversaries and slips of one storm.
_SAME_STORM_YEARS = 3


class Meaning(Ballot, frozen=True):
    named: tuple[Cyclone | None, ...]  # for each of a text's storms
    subject: Cyclone | None


class Storms(Poll[None, None, Talk, Meaning]):
    """The cyclone that each source means by each name or number. A name that nobody calls a cyclone means none."""

    def __init__(self, schema: Schema, tracks: Sequence[Track]) -> None:
        self._schema, self._tracks = schema, tracks
        self.cyclones: list[Disaster] = []

    def ballots(self, case: Case) -> Iterator[tuple[None, None, Talk]]:
        if talk := talk_of(case.source, self._schema):
            yield None, None, talk

    def decide(self, group: None, votes: Votes[Talk]) -> dict[Talk, Meaning]:
        cyclones = _find(votes, self._tracks)
        self.cyclones = list(dict.fromkeys(cyclones.values()))
        return {
            talk: Meaning(
                tuple([_as_told(cyclones.get((talk, naming.name)), talk.stated) for naming in talk.namings]),
                _as_told(subject, talk.stated),
            )
            for talk, subject in _subjects(votes, cyclones).items()
        }

    def inform(self, case: Case, answers: list[tuple[None, Meaning | None]]) -> None:
        meaning = next((meaning for _, meaning in answers if meaning), Meaning((), None))
        named = {s.name: c for s, c in zip(case.source.reading.storms, meaning.named, strict=True) if c}
        case.subject = meaning.named[0] if meaning.named else None
        case.parts = split(case.source, named, meaning.subject, self._schema)


def _as_told(cyclone: Disaster | None, stated: Days | None) -> Cyclone | None:
    """A height matters to a text only where its days lie beyond it, so one that grows by a day wakes few texts."""
    if not cyclone:
        return None
    height = cyclone.days
    days = Days(max(height.first, stated.first), min(height.last, stated.last)) if height and stated else None
    return Cyclone(cyclone.id, cyclone.year, days)


def _find(votes: Votes[Talk], tracks: Sequence[Track]) -> Cyclones:
    translations = respellings(votes) | latin_names(votes)
    namings: dict[str, list[tuple[Talk, Naming]]] = defaultdict(list)
    for talk in votes:
        for naming in talk.namings:
            namings[translations.get(naming.name, naming.name)].append((talk, naming))
    cyclones: Cyclones = {}
    for name, named in namings.items():
        if not is_number(name) and any(naming.vouched_for for _, naming in named):
            cyclones |= _by_year(name, named, votes)
    tracked = attach_tracks(cyclones, votes, tracks, translations)
    cyclones |= numbered_cyclones(cyclones, votes, tracked)
    active: dict[Disaster, Counter[date]] = defaultdict(Counter)
    posted: dict[Disaster, Counter[date]] = defaultdict(Counter)
    for talk, voters in votes.items():
        for naming in talk.namings:
            if cyclone := cyclones.get((talk, naming.name)):
                for day in naming.active_days:
                    if _is_near(day.year, cyclone.year, 1):
                        active[cyclone][day] += len(voters)
                if talk.day and talk.day.year == cyclone.year:
                    posted[cyclone][talk.day] += len(voters)
    for cyclone in set(cyclones.values()):
        cyclone.days = busiest_run(active[cyclone] or posted[cyclone])
    return cyclones


def _by_year(name: str, named: list[tuple[Talk, Naming]], votes: Votes[Talk]) -> Cyclones:
    current = {talk.day.year for talk, naming in named if talk.day and talk.is_about(naming) and naming.certain}
    retired = OFFICIAL_NAMES[name].retired if name in OFFICIAL_NAMES else None
    years = [_year(talk, naming, current) for talk, naming in named]
    years = [min(year, retired) if year and retired else year for year in years]
    counts: Counter[int] = Counter()
    for (talk, _), year in zip(named, years, strict=True):
        if year:
            counts[year] += len(votes[talk])
    known: list[int] = []
    for year in sorted(counts, key=lambda year: (-counts[year], year)):
        if not any(_is_near(year, other, _SAME_STORM_YEARS) for other in known):
            known.append(year)

    @cache
    def meant(said: int | None, posted: int | None, recalled: bool) -> int | None:
        if said:
            return min(known, key=lambda other: abs(other - said))
        last = [retired] if retired and posted and not known else []
        earlier = [other for other in (*known, *last) if not posted or other <= posted]
        return max(earlier, default=None if recalled else posted)

    @cache
    def cyclone(year: int | None) -> Disaster:
        return Disaster(f"{name}-{year}" if year else name, name, "typhoon", year)

    return {
        (talk, naming.name): cyclone(meant(said, talk.day and talk.day.year, naming.recalled))
        for (talk, naming), said in zip(named, years, strict=True)
    }


def _year(talk: Talk, naming: Naming, current: set[int]) -> int | None:
    """The year that a text gives a storm: beside its name, in what it did, or by being about it."""
    if naming.year:
        return naming.year
    # While a storm is in the news, another year in its sentence is that of a record that it broke, or some such.
    if naming.active_year and not (talk.day and talk.day.year in current):
        return naming.active_year
    return talk.day.year if talk.day and talk.is_about(naming) else None


def _is_near(year: int, other: int | None, years: int) -> bool:
    return other is None or abs(year - other) <= years


def _subjects(votes: Votes[Talk], cyclones: Cyclones) -> dict[Talk, Disaster | None]:
    subjects = {}
    talked_of: dict[date, Counter[tuple[Disaster, tuple[str, ...]]]] = defaultdict(Counter)
    for talk, voters in votes.items():
        named = (cyclones.get((talk, naming.name)) for naming in talk.namings if not naming.recalled)
        subject = subjects[talk] = next(filter(None, named), None)
        if talk.day and subject:
            talked_of[talk.day][subject, talk.home] += len(voters)

    @cache
    def unnamed(day: date, home: tuple[str, ...]) -> Disaster | None:
        """Which cyclone an unnamed 台风 is: the one that others named around that day, in that region if any did."""
        local: Counter[Disaster] = Counter()
        anywhere: Counter[Disaster] = Counter()
        for offset in NEARBY_DAYS:
            for (cyclone, where), count in talked_of.get(day + timedelta(offset), {}).items():
                anywhere[cyclone] += count
                if home and where == home:
                    local[cyclone] += count
        if local or any(gazetteer().place(region).country for region in home):
            return likeliest(local, day)
        return next((cyclone for cyclone, _ in anywhere.most_common(1)), None)

    return {t: s or (unnamed(t.day, t.home) if t.day and t.unnamed else None) for t, s in subjects.items()}
