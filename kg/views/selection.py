"""Parts of a chain: what a user's filters leave, and what a click points at."""

from collections.abc import Collection
from datetime import date, datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from kg.views.chain import Chain, ChainEvent, ChainLink, by_class
from kg.views.places import outwards
from kg.views.sites import sites
from ontology.schema import CYCLONE

_Time = Annotated[datetime, Meta(tz=False)]


class Filters(Struct, frozen=True):
    place: str | None = None
    classes: Collection[str] = ()
    days: tuple[date, date] | None = None
    basis: str | None = None
    least_sources: int = 1


class Pick(Struct, frozen=True, omit_defaults=True):
    """Some events or, with `cause`, the links into them from an event or a class."""

    disaster: str | None = None
    event: str | None = None
    kind: str | None = None
    site: str | None = None  # with the next, the events that a map at that level draws at this place
    level: str = "spot"
    since: _Time | None = None
    until: _Time | None = None
    undated: bool = False
    cause: str | None = None
    figure: str | None = None  # puts first the sentences that state this figure


def narrow(chain: Chain, filters: Filters) -> Chain:
    """A link goes when either of its ends does. The cyclone lies in no one place, so a place never hides it."""
    inside = {id_ for id_ in chain.places if any(p.id == filters.place for p in outwards(chain.places, id_))}
    events = [
        event
        for event in chain.events
        if event.sources >= filters.least_sources
        and (not filters.classes or event.type in filters.classes)
        and (not filters.place or event.place_id in inside or (event.type == CYCLONE and not event.place_id))
        and (not filters.days or _falls_in(event, *filters.days))
    ]
    ids = {event.id for event in events}
    links = [k for k in chain.links if k.cause in ids and k.effect in ids and filters.basis in (None, k.basis)]
    return replace(chain, events=events, links=links, class_links=by_class(events, links))


def picked(chain: Chain, pick: Pick) -> tuple[list[ChainEvent], list[ChainLink]]:
    """The events pointed at, and the links if any: the events are then their effects."""
    events = [event for event in chain.events if _matches(event, pick)]
    if pick.site:
        drawn = sites(replace(chain, events=events), pick.level)
        events = next((site.events for site in drawn if site.place.id == pick.site), [])
    if not pick.cause:
        return events, []
    causes, effects = {e.id for e in chain.events if pick.cause in (e.id, e.type)}, {event.id for event in events}
    links = [link for link in chain.links if link.cause in causes and link.effect in effects]
    linked = {link.effect for link in links}
    return [event for event in events if event.id in linked], links


def _falls_in(event: ChainEvent, first: date, last: date) -> bool:
    """An undated event goes by its first report."""
    start, end = event.start_time or event.first_reported, event.end_time or event.first_reported
    return bool(start and end and start.date() <= last and end.date() >= first)


def _matches(event: ChainEvent, pick: Pick) -> bool:
    start = event.start_time
    return (
        pick.event in (None, event.id)
        and pick.kind in (None, event.type)
        and not (pick.undated and start)
        and (not pick.since or bool(start and start >= pick.since))
        and (not pick.until or bool(start and start <= pick.until))
    )
