"""A chain built by hand, for the charts and the views."""

from datetime import datetime

from kg.views.chain import Chain, ChainEvent, ChainLink, CourseStep, by_class
from kg.views.disasters import DisasterRow
from kg.views.places import PlaceRow

PLACES = {
    place.id: place
    for place in (
        PlaceRow("440000", "广东省", "province", lon=113.4, lat=23.3),
        PlaceRow("440700", "江门市", "city", lon=113.08, lat=22.58, within="440000"),
        PlaceRow("440781", "台山市", "county", lon=112.79, lat=22.25, within="440700"),
        PlaceRow("440781/甲路", "甲路", "line", within="440781"),
        PlaceRow("440781/乙桥", "<乙&桥>\x01", "spot", lon=112.6, lat=22.0, within="440781"),
        PlaceRow("440300", "深圳市", "city", lon=114.06, lat=22.54, within="440000"),
    )
}


def at(day, hour=0):
    return datetime(2018, 9, day, hour)


def event(id_, kind, place=None, start=None, sources=1):
    times = {"start_time": start, "end_time": start, "first_reported": at(18, 9)}
    return ChainEvent(
        id_, kind, id_, sources, "山竹-2018", [], place_id=place, place=place and PLACES[place].name, **times
    )


def link(cause, effect, sources=0):
    return ChainLink(cause, effect, "INDUCES", "stated" if sources else "inferred", 0.7, sources)


def chain_of(events, links=(), course=()):
    disaster = DisasterRow("山竹-2018", "山竹", "typhoon", 2018, None, at(7), at(18), "stated", 9, len(events))
    return Chain(disaster, list(course), by_class(events, links), events, list(links), PLACES)


CHAIN = chain_of(
    [
        event("storm", "Typhoon", start=at(7), sources=9),
        event("gale", "Gale", "440700", at(16, 15), sources=5),
        event("trees", "TreeFall", "440781/甲路", at(16, 18), sources=3),
        event("outage", "PowerOutage", "440781/乙桥", at(17), sources=2),
        event("more trees", "TreeFall", "440300"),
        event("repair", "Repair", "440000", at(18)),
    ],
    [link("storm", "gale", 8), link("gale", "trees", 1), link("gale", "outage"), link("outage", "repair")],
    [CourseStep(at(16, 17), at(16, 17), 4, precision="county", action="landfall", lon=112.79, lat=22.25)],
)
