"""Names that look like an event's scene and are not, through the whole of grounding."""

import pytest

from tests.marked import record


def last(marked):
    """The mentions of a text's last event."""
    mentions = record("2022-06-21 19:00", marked).reading.mentions
    return [mention for mention in mentions if mention.span == mentions[-1].span]


def codes(marked):
    return " ".join(mention.place.code if mention.place else "-" for mention in last(marked))


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[东莞市:place]路况：[石龙:place]有[积水:Waterlogging]", "441900102"),
        ("[东莞市:place]路况：[东城区:place]有[积水:Waterlogging]", "441900"),
        ("[东城区:place]有[积水:Waterlogging]", "110101"),
        ("[东莞市:place]路况：[连平高架桥:place]下[积水:Waterlogging]", "441900/连平高架桥"),
        ("[洛阳市:place]有雨，[洛南:place]一带[积水:Waterlogging]", "410300"),
        ("[福州市:place]雨大，[平湖:place]一带[积水:Waterlogging]", "350100"),
        ("[茂名市:place]通知：[滨海新区:place][停课:Suspension]", "440900"),
        ("[海口市:place]风大，对岸的[徐闻:place]也[停电:PowerOutage]", "440825"),
        ("[北京:place]、[广州:place]、[成都:place]无恙。[寿光:place][内涝:Waterlogging]", "370783"),
    ],
)
def test_a_small_place_far_from_all_the_others_is_not_believed(marked, expected):
    assert codes(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[修水县:place]镇长王长春带人[清淤:Repair]", "360424"),
        ("[修水县:place]的李长春同志带人[清淤:Repair]", "360424"),
        ("村民[高安:place]说家里[停电:PowerOutage]", "-"),
        ("记者赴长春，看到[内涝:Waterlogging]", "220100"),
        ("[白沙区域:place]有[积水:Waterlogging]", "-"),
        ("[河西地区:place]有[积水:Waterlogging]", "-"),
        ("[东南:place]一带[内涝:Waterlogging]", "-"),
        ("[安阳城区:place][积水:Waterlogging]", "410500"),
        ("[贵州榕江:place]发[洪水:Flood]", "522632"),
        ("[郑州:place]的[金水河人民桥:place][垮塌:BuildingDamage]", "410100/金水河人民桥"),
        ("[交警七大队一中队:org][疏导交通:Control]", "-"),
    ],
)
def test_people_bearings_and_rivers_are_told_from_divisions(marked, expected):
    assert codes(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[泉州:place]雨急，[市防汛指挥部:org]启动[Ⅳ级响应:Activation]", "350500"),
        ("[中央气象台:org]发布[台风蓝色预警:Warning]今年第九号风暴很可能在明天上午靠近[浙江:place]", "-"),
        ("[国家邮政局:org]加紧部署，强化[值守:Prevention]，尤其是[上海:place]", "-"),
        ("[长春大队:org]正在[疏导交通:Control]", "-"),
        ("[武安大队:org]正在[疏导交通:Control]", "130481"),
        ("[成都铁路局:org]组织[抢修:Repair]", "-"),
        ("[汕尾供电局:org]突击队在[海南:place]忙了三天。队员连夜[抢修:Repair]", "460000"),
        ("[东莞供电局:org]完成对[湛江:place]的[支援:Rescue]", "440800"),
        ("[玉林:place]告急，总队调派[南宁:place]、[柳州:place]的队伍[救援:Rescue]", "450900"),
    ],
)
def test_a_body_acts_where_it_works(marked, expected):
    assert codes(marked) == expected


@pytest.mark.parametrize(
    ("sequel", "expected"),
    [
        ("，[树木倒伏:TreeFall]", "440781"),
        ("，当地[树木倒伏:TreeFall]", "440781111"),
        ("，多地[树木倒伏:TreeFall]", "440000"),
        ("，又在[广西北海:place][登陆:action]，共[转移3万人:Relocation]", "-"),
    ],
)
def test_what_a_storm_does_is_not_confined_to_its_landfall(sequel, expected):
    assert codes("台风在[台山市海宴镇:place][登陆:action]" + sequel) == expected


def test_a_response_is_the_writers_towns_wherever_the_storm_lands():
    opening = "#[广州:place]天气# [广州:place]、[广州市三防办:org]提醒。台风在[台山:place][登陆:action]，"
    assert codes(opening + "[Ⅰ级响应:Activation]仍生效") == "440100"


def test_what_has_happened_is_not_where_a_storm_is_only_expected():
    assert codes("台风将在[浙江:place]到[福建:place][登陆:action?]，多趟[列车停运:Suspension]") == "-"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[道县:place]、[江永县:place]分别有[3人:Casualty]、[1人死亡:Casualty]", "431125"),
        ("[道县:place]、[江永县:place]分别派出3个、5个小组[排涝:Repair]", "431124 431125"),
        ("[道县:place]、[江永县:place]禁止[七座以上客车通行:Control]", "431124 431125"),
        ("[永州市:place]通报：[道县:place]、[江永县:place][停课:Suspension]；各校[排查:Prevention]", "431100"),
        ("[永州市:place][道县:place]、[江永县:place]有雨，其余各县[停课:Suspension]", "431100"),
        ("[郑州:place]求助 1.[巩义:place]缺水 2.[新密:place]缺药 3.景区有人[失联:Casualty]", "410100"),
        ("[郑州:place]求助 [巩义:place]： 1.缺水 2.有人[失联:Casualty]", "410181"),
        ("[永州市:place]通报，其余各县[停课:Suspension]和[道县:place]一样", "431100"),
        ("#[北京:place]# [北京:place]公交：1、[涿鹿:place]线照常。2、山区线[停运:Suspension]", "110000"),
        ("[广东:place][深圳:place]路况。一、[阳江:place]有雨。二、全线[封路:Control]", "440000"),
    ],
)
def test_an_item_of_a_list_keeps_to_itself(marked, expected):
    assert codes(marked) == expected


@pytest.mark.parametrize(("sequel", "count"), [(" [学院路:place]", 1), ("。", 4)])
def test_an_event_in_the_middle_of_a_list_is_a_note_on_one_item(sequel, count):
    roads = " ".join(f"[{road}路:place]" for road in ("人民", "解放", "建设", "文化"))
    assert len(last(f"[洛阳市:place]路况 {roads}[信号灯不亮:TrafficDamage]{sequel}")) == count


@pytest.mark.parametrize(
    ("marked", "train"),
    [
        ("[怀化:place]K512次[列车滞留:Trapped]", "K512次"),
        ("[Z12/3次停运:Suspension]", "Z12次"),
        ("G12、G14次[列车停运:Suspension]", None),
    ],
)
def test_the_train_that_was_hit_is_named(marked, train):
    assert [mention.spot for mention in last(marked)] == [train]
