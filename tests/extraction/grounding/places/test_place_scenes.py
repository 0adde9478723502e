"""Texts are marked up by hand: [place] {organisation} <hazard> «impact» ‹response› (action)."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.folding import fold
from extraction.grounding.places import gazetteer, locate
from extraction.records import Span

ELEMENTS = {"[": "place", "{": "org", "<": "hazard", "«": "impact", "‹": "response", "(": "action"}


def read(marked):
    text, spans = "", []
    for piece in re.split(r"([\[{<«‹(].+?[\]}>»›)])", marked):
        element = ELEMENTS.get(piece[:1])
        words = piece[1:-1] if element else piece
        if element:
            spans.append(Span(len(text), len(text) + len(words), element, kind=re.sub(r"[\d.万]", "", words)))
        text += words
    return locate(fold(text), spans)


def scenes(marked):
    """Each event's places, with / between those of a list and - for none."""
    return " ".join("/".join(place.name for place in scene.places) or "-" for scene in read(marked).scenes.values())


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("台山", "440781"),
        ("广西", "450000"),
        ("浙江台州温岭", "331081"),
        ("广东省台山市海宴镇", "440781111"),
        ("东莞", "441900"),
        ("恩施", "422800"),
        ("恩施市", "422801"),
        ("海南州", "632500"),
        ("吉林", "220000"),
        ("吉林市", "220200"),
        ("襄樊", "420600"),
        ("增城市", "440118"),
        ("广州南沙", "440115"),
        ("乾县", "610424"),
        ("粤北", "440000"),
        ("桂东南", "450000"),
        ("珠三角", "440000"),
        ("苏皖", "320000+340000"),
        ("广西湖南贵州", "430000+450000+520000"),
        ("汕头潮南区潮阳区", "440513+440514"),
        ("潮汕国际机场", "445200/潮汕国际机场"),
        ("四川南部", "510000"),
        ("四川南部县", "511321"),
        ("北京东城", "110101"),
        ("海南东方", "469007"),
        ("汕尾市城区", "441500"),
        ("福建省鼓楼区", "350102"),
        ("河北省桥西区", "130000"),
        ("香港黃大仙", "810008"),
        ("中国台湾花莲", "710003"),
        ("京港澳高速鹤壁段", "410600/京港澳高速"),
        ("南海东北部海面", "south-china-sea"),
        ("菲律宾以东洋面", "northwest-pacific"),
        ("吕宋岛", "PH"),
        ("静冈县", "JP"),
        ("美国佛罗里达州", "US"),
    ],
)
def test_a_name_alone_finds_its_place(name, code):
    assert read(f"[{name}]").places[0].code == code


@pytest.mark.parametrize(
    "name",
    [
        "西藏南路",
        "中山路",
        "南京大街",
        "朝阳",
        "和平",
        "城区",
        "鼓楼区",
        "黄河",
        "太湖",
        "金水河",
        "平顺省",
        "华南",
        "东区",
    ],
)
def test_roads_rivers_words_and_shared_names_are_not_guessed(name):
    assert read(f"[{name}]").places == {}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("#[长春]大雨# [朝阳区]<积水>", "220104"),
        ("[朝阳]<积水>了 2[北京·望京]", "110105"),
        ("[福州]无雨。[南京]的[鼓楼区]<积水>", "320106"),
        ("[佛山]的雨停了，[南海]仍有<积水>", "440605"),
        ("[天津]无雨，[河北]有<暴雨>", "130000"),
        ("[南宁]：[江南]<积水>", "450105"),
        ("#[汕头]大雨# [谷饶]<内涝>", "440513106"),
        ("[上海市][福建中路]<积水>", "310000"),
    ],
)
def test_the_sentence_then_the_document_settles_a_shared_name(marked, expected):
    (scene,) = read(marked).scenes.values()
    assert [place.code for place in scene.places] == [expected]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[浙江]、[福建]和[江西]有<暴雨>", "浙江省/福建省/江西省"),
        ("[浙江][温州]、[丽水]有<暴雨>", "温州市/丽水市"),
        ("[京津冀]有<暴雨>", "北京市/天津市/河北省"),
        ("<暴雨>袭击[宁波]，[绍兴]也有<积水>", "宁波市 绍兴市"),
        ("台风离开[台湾]后(登陆)[福建晋江]", "晋江市"),
        ("受<暴雨>影响，[九江]«停课»", "九江市 九江市"),
        ("[北京]<最大雨量98毫米>，出现在[怀柔]", "怀柔区"),
        ("[北京]<最大雨量98毫米>（[怀柔]），多处<积水>", "怀柔区 北京市"),
        ("新华社[北京]8月3日电 [舒兰]<洪水>未退。多处«停电»", "舒兰市 舒兰市"),
        ("记者在[北京]获悉，多地有<洪水>", "-"),
        ("{山东省消防总队}赶到[新乡]，‹救出›多人", "新乡市"),
        ("[武汉]的队伍驰援灾区，在<积水>中前进", "-"),
        ("{浙江省防指}启动‹应急响应›", "浙江省"),
        ("台风逼近[温岭]，{浙江省防指}启动‹应急响应›", "浙江省"),
        ("{淇县交警}正在‹巡查›", "淇县"),
        ("{通山交警}正在‹巡查›", "通山县"),
        ("[北京]天晴。{中央气象台}发布‹暴雨预警›", "-"),
        ("{国家防总}针对[湖南]启动‹应急响应›", "湖南省"),
        ("{香港天文台}将其(升格)为<台风>", "- -"),
        ("中心位于[汕头]东南方向约300公里的[南海]，<风力12级>", "南海"),
        ("[北京]晴。[华南]有<暴雨>", "-"),
        ("#[汕头]大雨# [潮汕]<水灾>", "汕头市"),
        ("[重庆]飞往[三亚]的«航班取消»", "重庆市"),
        ("暴雨后宁波市多处<积水>", "宁波市"),
        ("昨天晚上海水<倒灌>", "-"),
        ("沿海地区有<大风>", "-"),
        ("到处<积水>（via湖南天气）", "-"),
        ("[寿光]紧急‹调运蔬菜›，连夜驰援[郑州]", "郑州市"),
        ("[湖南]‹派出队伍›赴[河南]", "河南省"),
        ("[湖南]‹派出队伍›赴[岳阳]", "湖南省"),
        ("[江门]«停电»，队员转移后奔赴[阳江]", "江门市"),
        ("{深圳消防}驰援[湛江]。{深圳消防}连夜‹排涝›", "湛江市"),
        ("从[长沙]、[武汉]‹调派排涝车›，赶到[涿州]", "涿州市"),
        ("[郑州]<暴雨>，Z376/7[上海]-[西宁]«停运»", "郑州市 郑州市"),
        ("北向南通行的车辆注意<积水>", "-"),
        ("[珠海]的居民备了七八天水，仍然«停电»", "珠海市"),
        ("[贵阳]下雨，[金华收费站]<积水>", "贵阳市"),
        ("[郑州]下雨，[龙子湖]<积水>", "郑州市"),
        ("[广东]、[江南中西部]有<暴雨>", "广东省"),
        ("[山东]、[山西]、[河北]、[湖北]、[安徽]有雨。[河南]的[嵩山]<暴雨>", "河南省"),
        ("因<暴雨>，[武汉天河机场]«取消航班»", "武汉市 武汉市"),
        ("[珠江口]停航，[南海]有<大风>", "南海"),
        ("[南海]的风越来越大，没过多久[幸福小区]<积水>", "南海"),
    ],
)
def test_an_event_goes_to_its_scene(marked, expected):
    assert scenes(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[浙江]、[福建]两省«80万人受灾»", "浙江省、福建省"),
        ("[浙江]、[福建]等5省«80万人受灾»", "中国"),
        ("[浙江]、[福建]等9个受灾地区«80万人受灾»", "中国"),
        ("[温州]、[台州]等7市«80万人受灾»", "浙江省"),
        ("[温州]、[台州]各有«2人死亡»", "温州市/台州市"),
        ("[温州]«2人死亡»，[台州]«3人死亡»", "温州市 台州市"),
        ("[永嘉县]<山洪>，全省«30人死亡»。另有«9间房屋倒塌»", "永嘉县 浙江省 浙江省"),
        ("[永嘉县]<山洪>，全市«30人死亡»", "永嘉县 温州市"),
        ("[永嘉县]<山洪>，全国«30人死亡»", "永嘉县 中国"),
        ("[永嘉县]<山洪>。«3人死亡»", "永嘉县 永嘉县"),
        ("[浙江]大雨。[永嘉县]<山洪>。此次灾害共造成«30人死亡»", "永嘉县 浙江省"),
        ("台风在[浙江温岭](登陆)，造成«30人死亡»", "温岭市 浙江省"),
        ("[浙江]«9人死亡»，其中[温州]«6人死亡»，«损失5亿元»", "浙江省 温州市 浙江省"),
        ("已致«9人死亡»，其中[温州]«6人死亡»", "浙江省 温州市"),
        ("[浙江]«9人死亡»（[温州]«6人»，[台州]«3人»）", "浙江省 温州市 台州市"),
        ("[湖北]12个市及[神农架]«80万人受灾»", "湖北省"),
        ("#[海南]防台风# [越南]受灾严重。全国«40人死亡»", "越南"),
        ("#[海南]防台风# {越南政府}称，«40人死亡»", "越南"),
        ("[海南]停航。[越南]也遭重创，[北件省]«4人死亡»。另有«2人失踪»", "越南 越南"),
        ("[海南]停航。[北件省]«4人死亡»。另有«2人失踪»", "- -"),
        ("台风在[菲律宾]造成«20人死亡»后，逼近[广东]", "菲律宾"),
        ("台风(逼近)[广东]，此前已致«20人死亡»，均在[菲律宾]", "广东省 菲律宾"),
        ("台风(逼近)[广东]前已造成«20名»[菲律宾]人死亡", "广东省 菲律宾"),
    ],
)
def test_a_figure_goes_to_the_whole_that_it_counts(marked, expected):
    assert scenes(marked) == expected


@pytest.mark.parametrize(
    ("marked", "point"),
    [
        ("中心位于[北纬19.5度]、[东经113.2度]，<风力15级>", (113.2, 19.5)),
        ("<台风>在东经120度30分，北纬22度15分", (120.5, 22.25)),
        ("<台风>在北纬21点5度，东经113点5度", (113.5, 21.5)),
        ("<台风>在18.1°N, 125.0°E", (125.0, 18.1)),
        ("中心位于北纬19.5度、东经113.2度。沿海有<大风>", None),
        ("<台风>在北纬95度、东经113度", None),
    ],
)
def test_a_point_comes_from_the_events_sentence(marked, point):
    assert [scene.point for scene in read(marked).scenes.values()] == [point]


def test_a_carried_place_is_not_stated():
    assert [scene.stated for scene in read("[宁波]<暴雨>。到处<积水>").scenes.values()] == [True, False]


@pytest.mark.parametrize(
    ("marked", "home"),
    [
        ("[温州]和[台州]都在下雨", "浙江省"),
        ("#[北京]大雨# [海淀]也下了", "北京市"),
        ("雨真大 2[佛山]", "佛山市"),
        ("听说[北京]雨很大 2[上海·外滩]", "北京市"),
        ("[辽宁]和[广西]都在下雨", None),
    ],
)
def test_home_is_what_the_whole_document_is_about(marked, home):
    found = read(marked).home
    assert (found and found.name) == home


PIECES = [
    *(
        "[广东]",
        "[朝阳]",
        "[温州市]",
        "[越南]",
        "[南海]",
        "[华南]",
        "[京津冀]",
        "[中国]",
        "[北件省]",
        "[人民路]",
        "[·]",
    ),
    *("{中央气象台}", "{深圳交警}", "{交警}", "<暴雨>", "«3人死亡»", "‹转移2万人›", "(登陆)"),
    *("、", "，", "。", "#", "（", "）", "其中", "全省", "全国", "共", "等5省", "及", " "),
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_every_event_gets_a_scene_whose_places_the_gazetteer_knows(pieces):
    located = read("".join(pieces))
    assert len(located.scenes) == sum(piece[0] in "<«‹(" for piece in pieces)
    for place in (place for scene in located.scenes.values() for place in scene.places):
        assert gazetteer().place(place.code) == place
