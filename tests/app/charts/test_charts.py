from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.charts.boundaries import boundaries
from app.charts.class_chain import class_chain
from app.charts.cloud import Word, cloud
from app.charts.event_map import event_map, framing
from app.charts.timeline import timeline
from app.markup import tag
from ontology.owl import load_schema
from tests.small_chain import CHAIN, chain_of, event, link

CLASSES = st.sampled_from(sorted(load_schema().tagger_classes))


def parsed(picture):
    return ElementTree.fromstring(picture.replace(' xmlns="http://www.w3.org/2000/svg"', ""))


def mapped(chain, level="spot", **options):
    return event_map(chain, load_schema(), level=level, around=framing(chain), **options)


def test_text_stays_text_in_content_and_attributes():
    hostile = '"><script>\x00&'
    element = ElementTree.fromstring(tag("p", [hostile, None, tag("b", hostile)], title=hostile, hidden=None))
    assert element.text == element[0].text == element.get("title") == '"><script>&'
    assert list(element.attrib) == ["title"]


def test_stated_links_are_solid_and_wider_with_evidence_and_inferred_ones_dashed():
    lines = {
        g.get("data-ends"): g.find("path") for g in parsed(class_chain(CHAIN, load_schema())).findall("g[@data-ends]")
    }
    assert [ends for ends, line in lines.items() if not line.get("stroke-dasharray")] == [
        "Typhoon Gale",
        "Gale TreeFall",
    ]
    assert float(lines["Typhoon Gale"].get("stroke-width")) > 2 * float(lines["Gale TreeFall"].get("stroke-width"))


@settings(max_examples=40)
@given(st.lists(st.tuples(CLASSES, CLASSES, st.integers(0, 5)), min_size=1, max_size=40))
def test_classes_never_overlap_or_leave_the_picture_whatever_links_them(links):
    names = sorted({name for cause, effect, _ in links for name in (cause, effect)})
    picture = parsed(class_chain(chain_of([event(n, n) for n in names], [link(*k) for k in links]), load_schema()))
    boxes = [[float(r.get(a)) for a in ("x", "y", "width", "height")] for r in picture.findall("g[@data-node]/rect")]
    width, height = map(float, picture.get("viewBox").split()[2:])
    assert len(boxes) == len(names)
    assert all(x >= 0 and y >= 0 and x + w <= width and y + h <= height for x, y, w, h in boxes)
    for (x, y, w, h), (a, b, c, d) in combinations(boxes, 2):
        assert x + w <= a or a + c <= x or y + h <= b or b + d <= y


def test_the_timeline_puts_events_in_order_and_the_undated_apart():
    picture = parsed(timeline(CHAIN, load_schema()))
    xs = {g.find("title").text.split(" · ")[-2]: g.find("circle").get("cx") for g in picture.findall("g[@data-node]")}
    assert sorted(xs, key=lambda name: float(xs[name]))[1:] == ["gale", "trees", "outage", "repair", "more trees"]
    assert [text.get("x") for text in picture.iter("text") if text.text == "undated"] == [xs["more trees"]]


def test_the_map_says_how_exact_each_point_is():
    hints = dict(g.find("title").text.split("\n")[:2] for g in parsed(mapped(CHAIN)).iterfind(".//g[@data-pick]"))
    assert hints["台山市"] == "Somewhere in this county"
    assert hints["<乙&桥>"] == "At its own point"


def test_the_map_asks_for_tiles_only_when_given_their_address():
    assert "href" not in mapped(CHAIN)
    tiles = [image.get("href") for image in parsed(mapped(CHAIN, tiles="http://tiles.test/{z}/{x}/{y}")).iter("image")]
    assert "http://tiles.test/8/208/111" in tiles  # 江门


@pytest.mark.parametrize(
    ("code", "lon", "lat"),
    [
        ("710000", 121, 23.7),
        ("710000", 123.5, 25.75),
        ("540000", 93.5, 27.2),
        ("650000", 79, 35),
        ("460000", 112.3, 16.8),
    ],
    ids=["Taiwan", "Diaoyu", "southern Tibet", "Aksai Chin", "Xisha"],
)
def test_the_boundaries_follow_the_standard_map(code, lon, lat):
    boxes = [ring.box for ring in boundaries()["province"] if ring.code == code]
    assert any(w - 0.1 < lon < e + 0.1 and s - 0.1 < lat < n + 0.1 for w, s, e, n in boxes)
    assert len(boundaries()["maritime"]) == 10


@pytest.mark.parametrize("events", [[], [event("alone", "Flood")]])
def test_a_chain_with_no_dates_places_or_links_still_draws(events):
    chain = chain_of(events)
    assert len(parsed(class_chain(chain, load_schema())).findall("g[@data-node]")) == len(events)
    assert len(parsed(timeline(chain, load_schema())).findall("g[@data-node]")) == len(events)
    assert "Tianditu" in mapped(chain)


def test_a_cloud_draws_its_heaviest_word_largest():
    words = parsed(cloud("", [Word(f"词{n}", n, "red") for n in range(1, 30)])).findall("text")
    assert len(words) > 20
    assert max(words, key=lambda word: float(word.get("font-size")))[0].tail == "词29"
