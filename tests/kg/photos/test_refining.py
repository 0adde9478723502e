from itertools import pairwise
from pathlib import Path

import pytest

from extraction.grounding.places.geodesy import METRES_A_DEGREE, metres
from extraction.grounding.places.own import Entry
from extraction.records import Document
from kg.photos.areas import area_named, sampling_points
from kg.photos.posts import Posts
from kg.photos.refining import Sighting
from kg.places.atlas import Atlas
from kg.sources import Record
from ontology.errors import StormChainError
from tests.marked import Built, record

TIME = "2021-07-20T18:00"


def at(east, north):
    return round(113.65 + east / 91_360, 6), round(34.75 + north / METRES_A_DEGREE, 6)


ATLAS = Atlas(
    [
        Entry("青禾路", at(0, 0), lines=((at(0, 0), at(0, 402)), (at(0, 402), at(0, 1001)))),
        Entry("白沙路", at(2000, 0), lines=((at(2000, 0), at(2000, 1000)),)),
        Entry("青禾小区", at(120, 500)),
    ]
)


def photographed(*texts, points, atlas=ATLAS):
    """The events that move when the last post has photos at these points, each more confident than the one before."""
    posts = [(TIME, text) for text in texts]
    seen = {record(*posts[-1]).key: [Sighting(0.6 + n / 10, point) for n, point in enumerate(points)]}
    built = Built(*posts, sightings=seen, atlas=atlas)
    places = ((event, place) for event in built.nodes("Event") for place in built.out(event, "LOCATED_IN"))
    return {(e["type"], p["name"], (p["lon"], p["lat"])) for e, p in places if p["level"] == "photo"}


ROADS = "[郑州市:place][暴雨:Rainstorm]。[青禾路:place][积水:Waterlogging]，[白沙路:place][停电:PowerOutage]"


def test_each_photo_moves_the_events_of_its_own_road():
    assert photographed(ROADS, points=[at(10, 300), at(1990, 40), at(1000, 0)]) == {
        ("Waterlogging", "青禾路", at(10, 300)),
        ("PowerOutage", "白沙路", at(1990, 40)),
    }


def test_the_more_confident_of_two_photos_stands():
    assert photographed(ROADS, points=[at(0, 900), at(0, 300)]) == {("Waterlogging", "青禾路", at(0, 300))}


def test_of_several_roads_that_are_not_on_the_map_none_is_moved():
    assert photographed(ROADS, points=[at(0, 0)], atlas=Atlas()) == set()


def test_tolls_and_forecasts_stay_with_their_city():
    text = "[郑州市:place]路面[积水:Waterlogging]，已有[12人死亡:Casualty]，可能[停电:PowerOutage?]"
    assert photographed(text, points=[at(0, 0)]) == {("Waterlogging", "郑州市", at(0, 0))}


def test_a_photo_from_another_city_moves_nothing():
    assert photographed("[广州市:place][积水:Waterlogging]", points=[at(0, 0)]) == set()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("楼下[积水:Waterlogging]了", ["郑州市"]),
        ("[红柳路:place][积水:Waterlogging]了", ["红柳路"]),
        ("[红柳路:place][积水:Waterlogging]，[黄杨路:place][停电:PowerOutage]", []),
        ("[朝阳区:place][积水:Waterlogging]了", []),
    ],
)
def test_a_post_with_no_sure_division_gets_the_city_of_its_photo_if_nothing_speaks_against_it(text, names):
    assert photographed(text, points=[at(0, 0)]) == {("Waterlogging", name, at(0, 0)) for name in names}


def test_the_photo_of_a_copy_counts():
    text = "[郑州市:place][青禾路:place]今晚出现大面积[积水:Waterlogging]，过往车辆和行人只能绕道通行"
    assert photographed(text + "了", text, points=[at(0, 9)]) == {("Waterlogging", "青禾路", at(0, 9))}


@pytest.mark.parametrize(
    ("words", "inside", "outside"),
    [
        ("郑州市青禾路", at(45, 990), at(60, 500)),
        ("郑州市青禾小区", at(120, 695), at(120, 705)),
        ("113.65, 34.75", at(195, 0), at(205, 0)),
        ("郑州市", at(5000, 0), (113.26, 23.13)),
    ],
)
def test_a_place_bounds_the_search(words, inside, outside):
    assert area_named(words, ATLAS).holds([inside, outside]) == [True, False]


@pytest.mark.parametrize(("words", "count"), [("郑州市青禾路", 201), ("郑州市青禾小区", 64)])
def test_sampling_points_lie_five_metres_apart_along_the_road_or_within_200(words, count):
    points = sampling_points(words, ATLAS)
    assert len(points) == count
    assert [metres(*pair) for pair in pairwise(points)] == pytest.approx([5] * (count - 1), abs=0.2)


@pytest.mark.parametrize("words", ["郑州市", "郑州市红柳路", "100,30"])
def test_sampling_points_need_a_road(words):
    with pytest.raises(StormChainError, match="No road is known"):
        sampling_points(words, ATLAS)


@pytest.mark.parametrize(
    ("file", "post"),
    [
        ("img/20210720_4660000000000001_2.jpg", "4660000000000001"),
        ("images/4660000000000001/1.jpg", "4660000000000001"),
        ("006aBcDely1gsn.jpg", "7"),
        ("saved/b/1.jpg", "8"),
        ("saved/c/1.jpg", None),
        ("7.jpg", None),
    ],
)
def test_a_file_finds_its_post_by_name(file, post):
    pictures = {"4660000000000001": (), "7": ("https://example.com/large/006aBcDely1gsn.jpg?v=1",), "8": ("b\\1.jpg",)}
    posts = Posts([Record(n, Document(n, None, "积水", pictures=listed), None, None) for n, listed in pictures.items()])
    assert [found.key for found in posts.showing(Path(file))] == ([post] if post else [])
