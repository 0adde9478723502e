from datetime import date

import pytest

from kg.views.chain import CourseStep
from kg.views.evidence import citing, stating
from kg.views.lags import class_lags
from kg.views.search import find_events, find_posts
from kg.views.selection import Filters, Pick, narrow, picked
from kg.views.sites import sites, track
from kg.workspace.folder import Folder
from tests.small_chain import CHAIN, at, chain_of


@pytest.mark.parametrize(
    ("filters", "events", "links"),
    [
        (Filters(), ["storm", "gale", "trees", "outage", "more trees", "repair"], 4),
        (Filters(place="440781"), ["storm", "trees", "outage"], 0),
        (Filters(place="440700", basis="stated"), ["storm", "gale", "trees", "outage"], 2),
        (Filters(classes={"Gale", "PowerOutage"}), ["gale", "outage"], 1),
        (Filters(days=(date(2018, 9, 17), date(2018, 9, 18))), ["outage", "more trees", "repair"], 1),
        (Filters(least_sources=3), ["storm", "gale", "trees"], 2),
    ],
)
def test_a_filter_keeps_its_events_and_the_links_between_them(filters, events, links):
    chain = narrow(CHAIN, filters)
    assert ([event.id for event in chain.events], len(chain.links), len(chain.class_links)) == (events, links, links)


@pytest.mark.parametrize(
    ("pick", "events", "links"),
    [
        (Pick(kind="TreeFall"), ["trees", "more trees"], 0),
        (Pick(kind="TreeFall", undated=True), ["more trees"], 0),
        (Pick(since=at(16, 16), until=at(17)), ["trees", "outage"], 0),
        (Pick(kind="TreeFall", cause="Gale"), ["trees"], 1),
        (Pick(event="repair", cause="outage"), ["repair"], 1),
        (Pick(site="440700", level="city"), ["gale", "trees", "outage"], 0),
        (Pick(event="gone"), [], 0),
    ],
)
def test_a_pick_finds_what_was_clicked(pick, events, links):
    found = picked(CHAIN, pick)
    assert ([event.id for event in found[0]], len(found[1])) == (events, links)


def test_a_street_with_no_point_stands_at_its_county_and_never_passes_for_a_spot():
    levels = {event.id: site.place.level for site in sites(CHAIN, "spot") for event in site.events}
    assert levels == {"gale": "city", "trees": "county", "outage": "spot", "more trees": "city", "repair": "province"}
    assert [site.place.name for site in sites(CHAIN, "province")] == ["广东省"]


def test_the_track_is_the_best_track_or_else_only_sharp_reports():
    def step(hour, **facts):
        return CourseStep(at(16, hour), at(16, hour), lon=113, lat=21, **facts)

    reported = [
        step(5, precision="sea", sources=9),
        step(8, precision="coordinates"),
        step(9, precision="city", sources=1),
    ]
    best = step(2, basis="best_track", precision="coordinates")
    assert track(chain_of([], course=reported)) == [reported[1]]
    assert track(chain_of([], course=[best, *reported])) == [best]


def test_lags_run_from_landfall_and_in_whole_days_where_only_days_are_known():
    hours = {pair[1]: lag.hours for pair, lag in class_lags(CHAIN).items()}
    assert hours == {"Gale": -2, "TreeFall": 3, "PowerOutage": 24, "Repair": 24}


def test_marks_lie_within_their_sentences_and_every_event_gets_its_turn(example_workspace):
    store, chain = Folder(example_workspace.path).store(), example_workspace.chain("山竹")
    ids = [event.id for event in chain.events[:4]]
    reports, statements = citing(store, ids, 6), stating(store, chain.links, 6)
    assert len(reports) == 6
    assert 2 < len(statements) <= 6  # one sentence may state several of the links
    assert len({sentence.marks[0].about for sentence in reports}) > 2
    assert all(s.start <= mark.start < mark.end <= s.end for s in reports + statements for mark in s.marks)
    assert stating(store, [link for link in chain.links if link.basis == "inferred"], 6) == []


def test_search_finds_what_every_word_leads_to(example_workspace):
    store, schema = Folder(example_workspace.path).store(), example_workspace.ontology.schema
    events = {event.id: event for event in example_workspace.chain("山竹").events}
    found = [events[hit.event] for hit in find_events(store, schema, "江门 outage", 9)]
    assert ("PowerOutage", "台山市") in {(event.type, event.place) for event in found}
    assert all(event.place_id.startswith("4407") and "Outage" in event.type for event in found)
    assert "气象台" in find_events(store, schema, "气象台", 1)[0].through
    [post] = find_posts(store, "台山 登陆", 1)
    assert [post.post.text[mark.start : mark.end] for mark in post.marks] == ["台山", "登陆"]
    assert find_posts(store, "'\"\\ .*", 9) == find_events(store, schema, "'\"\\ .*", 9) == []
