import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.folding import fold
from extraction.grounding.places import OwnPlaces, gazetteer, locate
from extraction.grounding.places.own import Entry
from extraction.grounding.places.spots import standard
from extraction.records import Span
from tests.marked import unmark


def marked(text):
    """<place> {organisation}, with 积水, 被淹, 暴雨 and tolls marked where they stand."""
    for old, new in {"<": "[", ">": ":place]", "{": "[", "}": ":org]"}.items():
        text = text.replace(old, new)
    for word, kind in {"积水": "Waterlogging", "被淹": "Flood", "暴雨": "Rainstorm", "3人死亡": "Casualty"}.items():
        text = text.replace(word, f"[{word}:{kind}]")
    return unmark(text)


def sites(text, **options):
    """Each event's places, as division/name, with a comma between those of a list."""
    text, tagging = marked(text)

    def show(site):
        if site.place and "/" in site.place.code:
            return f"{gazetteer().place(site.place.code.split('/')[0]).name}/{site.place.name}"
        return site.place.name if site.place else "-"

    scenes = locate(fold(text), tagging.spans, **options).scenes.values()
    return " ".join(",".join(map(show, scene.sites)) for scene in scenes)


@pytest.mark.parametrize(
    "name",
    [
        "建设路文化路",
        "文化路建设路",
        "文化路与建设路交叉口",
        "建设路和文化路交会处",
        "文化路建设路口",
        "文化路建设路路口",
        "建设路×文化路",
        "文化路建设路东南角",
        "高新区文化路建设路十字路口",
        "12文化路建设路向北100米",
        "文化建设交叉口",
    ],
)
def test_a_crossing_has_one_name(name):
    assert standard(name) == "建设路与文化路交叉口"


def test_in_a_list_of_contacts_a_city_ends_with_its_entry():
    assert sites("#<河南>#<郑州>车队。老王在<焦作> 小李13800000000<文化路>积水") == "河南省/文化路"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("北三环东路", "北三环东路"),
        ("北三环和平路", "北三环与和平路交叉口"),
        ("文化路与和谐大街", "和谐大街与文化路交叉口"),
        ("青禾桥桥下", "青禾桥"),
        ("青禾立交下桥口", "青禾立交"),
        ("文化路建设路口铁路涵洞", "建设路与文化路交叉口涵洞"),
        ("文化路北段", "文化路"),
        ("柳树村路段", "柳树村"),
        ("310国道K12+300", "310国道"),
        ("地铁二号线", "地铁2号线"),
        ("地铁2号线柳林站B口", "柳林地铁站"),
        ("幸福小区3号楼2单元501", "幸福小区"),
        ("南二环辅路文化路口", "南二环与文化路交叉口"),
        ("34路", None),
        ("地下通道", None),
        ("东部沿海", None),
        ("13912340000号", None),
    ],
)
def test_a_name_loses_what_is_not_the_place(name, expected):
    assert standard(name) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<合肥市黄山路>积水", "合肥市/黄山路"),
        ("<合肥><黄山路>与<金寨路>交叉口积水", "合肥市/金寨路与黄山路交叉口"),
        ("<合肥>的<黄山路>与<金寨路>积水", "合肥市/金寨路与黄山路交叉口"),
        ("<合肥>的<黄山路>、<金寨路>积水", "合肥市/黄山路,合肥市/金寨路"),
        ("<合肥>的<黄山路>涵洞积水，小车被淹", "合肥市/黄山路涵洞 合肥市/黄山路涵洞"),
        (
            "<合肥>积水点：1.<黄山路> 2.<金寨路>向北200米 3.<五里墩立交>",
            "合肥市/黄山路,合肥市/金寨路,合肥市/五里墩立交",
        ),
        ("<合肥>的<黄山路>（<金寨路>至<潜山路>）积水", "合肥市/黄山路"),
        ("暴雨导致<合肥市黄山路>积水", "合肥市 合肥市/黄山路"),
        ("<合肥>多处积水，请绕行<黄山路>", "合肥市"),
        ("<合肥市黄山路>畅通，别处积水", "合肥市"),
        ("<合肥>求助 1.<黄山路>有人受伤 2.我家被淹", "合肥市"),
        ("<台山市海宴镇>、<端芬镇山底村>被淹", "端芬镇/山底村,海宴镇"),
        ("<蜀山区黄山路>通了。<长江中路>积水，<合肥>交警提醒", "合肥市/长江中路"),
        ("{肥西交警}：<人民路>积水", "肥西县/人民路"),
        ("<黄山路>积水", "-"),
        ("<长春>的<延安大路>积水", "长春市/延安大路"),
        ("<北京>的<G108房山段>积水", "房山区/G108"),
        ("<郑州>的<二七广场站K口>积水", "二七区/二七广场站"),
        ("<东莞>暴雨。<107国道西青段>积水", "东莞市 东莞市/107国道西青段"),
        ("<京广铁路>被淹，<郑州>的车停了", "郑州市"),
        ("<洛阳>暴雨。<广州大酒店>门口积水", "洛阳市 洛阳市/广州大酒店"),
        ("<开封>暴雨。<金耀门涵洞>积水", "开封市 开封市/金耀门涵洞"),
    ],
)
def test_an_event_takes_the_specific_places_that_are_its_own(text, expected):
    assert sites(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<合肥市黄山路>3人死亡", "合肥市/黄山路"),
        ("<合肥>的<黄山路>、<金寨路>3人死亡", "合肥市"),
        ("<合肥市黄山路>塌了，全市3人死亡", "合肥市"),
    ],
)
def test_a_count_goes_to_a_spot_only_if_it_is_that_spots_alone(text, expected):
    assert sites(text) == expected


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("楼下积水", {"check_in": "北京·天通苑"}, "北京市/天通苑"),
        ("楼下积水 2<北京·天通苑>", {}, "北京市/天通苑"),
        ("<郑州>积水", {"check_in": "北京·天通苑"}, "郑州市"),
        ("<朝阳区>积水", {"ip_region": "吉林"}, "朝阳区"),
        ("<郑州>积水", {"ip_region": "吉林"}, "郑州市"),
        ("<人民路>积水", {"ip_region": "北京"}, "-"),
        ("楼下积水", {"ip_region": "北京"}, "-"),
    ],
)
def test_a_check_in_places_and_an_ip_region_only_breaks_a_tie(text, options, expected):
    assert sites(text, **options) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<汕头>暴雨，飞往<昆明>、<曼谷>的飞机还在等。跑道积水", "汕头市 汕头市"),
        ("<北海>来了<韩国>儿童。街上积水", "北海市"),
        ("<郑州>暴雨，T197<商丘>-<西宁>因积水停运", "郑州市 郑州市"),
        ("通许交警上路了。街上积水", "通许县"),
        ("{广州消防黄埔大队}说街上积水", "黄埔区"),
    ],
)
def test_destinations_and_nationalities_are_no_scene_but_a_police_units_area_is(text, expected):
    assert sites(text) == expected


def test_a_specific_place_keeps_its_divisions_and_has_no_point():
    place = gazetteer().named("410105", "文化路")
    assert (place.province, place.city, place.county) == ("河南省", "郑州市", "金水区")
    assert (place.precision, place.lon, place.lat) == ("line", None, None)
    assert gazetteer().lineage(place.code) == ("410105/文化路", "410105", "410100", "410000")


NAMES = "郑州 金水区 朝阳 广东 越南 南海 华南 米河镇 文化路 建设路 西三环 幸福里 地铁 5号线"
PARTS = "交叉口 涵洞 路段 段 村 站 与 和 至 经 2. 点 全市 其中 等 交警 北纬21点5度"
WORDS = [*NAMES.split(), *PARTS.split(), *"、，。：#（）+/@·1 \n\ud800\0"]
OWN = OwnPlaces([Entry("幸福里", (113.66, 34.76), ("文化路+",)), Entry("郑州", (113.6, 34.7)), Entry("/", (0, 0))])
TAGS = st.sampled_from([None, "place", "place", "org", "hazard", "impact", "response", "action"])


@settings(max_examples=400)
@given(st.lists(st.tuples(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), TAGS), max_size=10), st.text())
def test_the_reader_never_raises_and_every_code_leads_back_to_its_place(pieces, check_in):
    text, spans = "", []
    for words, element in pieces:
        start, text = len(text), text + "".join(words)
        spans += [Span(start, len(text), element)] if element else []
    located = locate(fold(text), spans, check_in=check_in, ip_region=check_in, own=OWN)
    found = [*located.places.values(), *(site.place for scene in located.scenes.values() for site in scene.sites)]
    assert all(gazetteer().place(place.code) == place for place in found if place)
    assert all(scene.sites for scene in located.scenes.values())
