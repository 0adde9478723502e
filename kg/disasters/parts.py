"""Split each source into parts by cyclone, region and day, leaving out the dates that cannot be believed."""

from collections.abc import Mapping
from datetime import date, timedelta

from msgspec.structs import replace

from extraction.records import CycloneState, Mention, Period
from kg.disasters.disaster import Cyclone, Part
from kg.nesting import regions
from kg.sources import Source
from kg.timing import happened, is_upper_bound, stated_period
from ontology.schema import CYCLONE, Schema

Said = Mention | CycloneState

# Days after a storm's end. Old bulletins are posted again with their 昨天 intact, so a relative date later than
# the first figure is not believed; what is plainly dated later than the second belongs to something else.
_BELIEVED = {"hazard": 3, "impact": 5, "response": 10}
_RELATED = {"hazard": 10, "impact": 365, "response": 365}
# Days before its height: when it can have been born, and when it can have had effects.
_LIFE, _RELATED_BEFORE = 20, 10
# A closure is ordered for the days ahead, but what is dated further off than this has not happened yet.
_AHEAD = {"hazard": 0, "impact": 2, "response": 2}
_LONG_AGO = timedelta(days=30)


def split(source: Source, named: Mapping[str, Cyclone], subject: Cyclone | None, schema: Schema) -> list[Part]:
    """`named` has the cyclone that it means by each name, and `subject` is the one that it is about."""
    posted, home = source.time.date() if source.time else None, home_of(source)
    parts: dict[object, Part] = {}
    told: list[Said] = [*source.reading.mentions, *_names(source), *source.reading.states]
    for said in told:
        cyclone = named.get(said.storm or "", subject)
        if day := _stated_day(said, source):
            said, cyclone = _believed(said, day, source, cyclone, schema)
            day = _stated_day(said, source)
        where = () if cyclone and _is_the_cyclone(said) else regions(said.place) or home
        dated = bool(day) and not is_upper_bound(said)
        if not (part := parts.get(key := (cyclone, where, day, dated))):
            part = parts[key] = Part(cyclone.id if cyclone else None, where, day or posted, dated)
        if isinstance(said, Mention):
            part.mentions.append(said)
        else:
            part.states += (said,)
    return list(parts.values()) or [Part(subject.id if subject else None, home, posted, False)]


def home_of(source: Source) -> tuple[str, ...]:
    if home := regions(source.reading.home):
        return home
    everywhere = {region for mention in source.reading.mentions for region in regions(mention.place)}
    return tuple(everywhere) if len(everywhere) == 1 else ()


def _believed(
    said: Said, day: date, source: Source, cyclone: Cyclone | None, schema: Schema
) -> tuple[Said, Cyclone | None]:
    """What is said and its cyclone, once its day has been weighed. What a user has corrected stands."""
    element = schema.classes[said.kind].element if isinstance(said, Mention) else "hazard"
    itself = _is_the_cyclone(said)
    trusted = isinstance(said, Mention) and not {"time", "status"}.isdisjoint(said.corrected)
    ahead = source.time and (day - source.time.date()).days > _AHEAD[element]
    if ahead and happened(said) and not (itself or trusted):
        said = replace(said, status="possible")
    if cyclone and cyclone.year and day.year > cyclone.year + 1:
        # A post years later gives the storm's own day, which reads as a day of the year of posting.
        if isinstance(said, Mention) and not said.storm_stated:
            return said, None
        return said if trusted or element == "response" else _undated(said, source), cyclone
    if not (cyclone and cyclone.days):
        return said, cyclone
    late = (day - cyclone.days.last).days > _BELIEVED[element]
    apart = not cyclone.days.holds(day, before=_LIFE if itself else _RELATED_BEFORE, after=_RELATED[element])
    # Damage dated long after the storm was only seen then, unless that is the date of a count.
    seen_late = late and element == "impact" and not apart and not is_upper_bound(said)
    if not trusted and (seen_late or (late and said.relative_time) or (apart and itself)):
        return _undated(said, source), cyclone
    return said, None if apart else cyclone


def _is_the_cyclone(said: Said) -> bool:
    return isinstance(said, CycloneState) or said.kind == CYCLONE


def _names(source: Source) -> list[Mention]:
    """A name is a mention of its cyclone, which a sentence can give as a cause."""
    return [
        Mention(span=span, kind=CYCLONE, status="occurred", storm=storm.name, storm_stated=True, topic=True)
        for storm in source.reading.storms
        for span in storm.spans
        if source.reading.spans[span].element == "name"
    ]


def _stated_day(said: Said, source: Source) -> date | None:
    """A vague time such as 1998年 still tells an old disaster from today's."""
    time = said.time
    if (
        time
        and time.basis == "stated"
        and (stated_period(said) or not source.time or source.time - time.end > _LONG_AGO)
    ):
        return time.start.date()
    return None


def _undated(said: Said, source: Source) -> Said:
    posted = Period(source.time, source.time, "posted") if source.time else None
    return replace(said, time=posted, as_of=None) if isinstance(said, Mention) else replace(said, time=None)
