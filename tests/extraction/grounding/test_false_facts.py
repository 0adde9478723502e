"""What a text seems to report and does not: the wrong class, status, place or day."""

import pytest

from tests.marked import record

POSTED = "2022-06-21 19:00"


def last(marked):
    return record(POSTED, marked).reading.mentions[-1]


def first(marked):
    return record(POSTED, marked).reading.mentions[0]


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("[鱼排损毁:CropLoss]", "FisheryLoss"),
        ("[环山公路:place]多处[被冲毁:BuildingDamage]", "TrafficDamage"),
        ("[青石桥:place][被冲毁:TrafficDamage]", "BuildingDamage"),
        ("[两台变压器泡水:BuildingDamage]", "PowerOutage"),
        ("几辆车被洪水[冲走:Casualty]", "TrafficDamage"),
        ("一人被洪水[冲走:Casualty]", "Casualty"),
        ("[荔枝落果:CropLoss]", "CropLoss"),
        ("[果树折断:CropLoss]", "CropLoss"),
        ("[大树砸坏汽车:TreeFall]", "TreeFall"),
        ("[地铁站进水:BuildingDamage]", "BuildingDamage"),
        ("[江水倒灌:SeawaterIntrusion]", "Flood"),
    ],
)
def test_damage_is_classed_by_what_was_hit(marked, kind):
    assert last(marked).kind == kind


@pytest.mark.parametrize(
    ("marked", "status"),
    [
        ("村里还没有[恢复供电:Recovery?]", "negated"),
        ("村里有没有[恢复供电:Recovery?]", "possible"),
        ("新泵站可以缓解老城的[内涝:Waterlogging]", "possible"),
        ("善款将用于[重建:Recovery]", "possible"),
        ("省里下达救灾资金，用于[清淤:Repair]和[倒损民房:BuildingDamage]修复", "possible"),
        ("善款已用于[重建:Recovery]", "occurred"),
        ("过往车辆请[绕行:Control]", "possible"),
        ("三条公交线临时[绕行:Control]", "occurred"),
        ("谣言1：体育馆[屋顶坍塌:BuildingDamage]", "negated"),
        ("幸好抓住栏杆，不然就被[冲走:Casualty]了", "negated"),
        ("别的小区没有任何一处出现[积水:Waterlogging]", "negated"),
        ("各站[水位均低于警戒水位:Flood]", "negated"),
    ],
)
def test_status(marked, status):
    assert last(marked).status == status


@pytest.mark.parametrize(
    ("marked", "is_aside"),
    [
        ("园林[抢险:Rescue]电话已公布", True),
        ("县长检查指导[排涝:Repair]工作", True),
        ("县长参加[排涝:Repair]", False),
        ("镇里修订了[防汛预案:Activation]", True),
        ("镇里启动了[防汛预案:Activation]", False),
        ("仓库备足[防汛物资:Supplies]", True),
        ("从储备库调运[防汛物资:Supplies]", False),
        ("其他道路[正常通行:Recovery]", True),
        ("积水排完，已可[正常通行:Recovery]", False),
        ("值班员密切关注[积水:Waterlogging]情况", True),
        ("这里但凡下雨就[内涝:Waterlogging]", True),
        ("小时候一来风就[停课:Suspension]，这回的[木兰:name]不知怎样", True),
        ("人群像[洪水:Flood]一样地涌出来", True),
        ("保障地震、海啸、[滑坡:Landslide]", True),
        ("暴雨未停。因前方事故，东收费站[封闭:Control]。", True),
        ("因暴雨引发事故，东收费站[封闭:Control]。", False),
    ],
)
def test_what_is_only_named_is_no_evidence(marked, is_aside):
    assert last(marked).topic == is_aside


@pytest.mark.parametrize(
    ("marked", "place"),
    [
        ("[台风:Typhoon]在[电白区:place][登陆:action]。家里一早就[停电:PowerOutage]了", "广东省"),
        ("[台风:Typhoon][逼近:action]，[阳江:place]发出通知。中小学[停课:Suspension]", "阳江市"),
        (
            "[广东:place][暴雨:Rainstorm]，[韶关:place]也有。[最大雨量:Rainstorm]出现在[蕉岭县:place]。[9座水库超汛限:Flood]",
            "广东省",
        ),
        ("[梅州:place]受灾，省水利厅启动[Ⅳ级应急响应:Activation]", "广东省"),
        ("[北京:place]公交：[周口店公交场站:place]附近有[落石:Landslide]", "周口店公交场站"),
        ("[深圳:place][莲花山公园:place][树木倒伏:TreeFall]", "莲花山公园"),
        ("[广州:place][雅瑶市场:place][积水:Waterlogging]", "雅瑶市场"),
        ("[广州:place][梅园西路段:place][积水:Waterlogging]", "梅园西路"),
        ("[郑州南三环转西三环:place][积水:Waterlogging]", "南三环与西三环交叉口"),
        ("[南宁:place]机场往返[福建:place]的[航班取消:Suspension]", "南宁市"),
        (
            "[郑州:place]雨量：[荥阳:place][98.2:Rainstorm]、[新密:place][75.6:Rainstorm]。全员[值守:Prevention]",
            "郑州市",
        ),
        ("[郑州一小区:place][积水:Waterlogging]", "郑州市"),
        ("楼下[积水:Waterlogging]了 2[深圳·玉岭花园:place]", "玉岭花园"),
        ("今天跑了好多地方。" * 16 + "路上[积水:Waterlogging]了 2[深圳·玉岭花园:place]", "深圳市"),
    ],
)
def test_an_unsure_place_stays_at_the_level_that_is_sure(marked, place):
    assert last(marked).place.name == place


@pytest.mark.parametrize(
    ("marked", "place"),
    [
        ("[梅州:place]消息。全市[平均雨量40毫米:Rainstorm]，最大在[蕉岭县:place]", "梅州市"),
        ("【[茂名:place]渔船回港】船员[撤离:Relocation] 据最新消息，今早风暴的中心位于[南海:place]", "茂名市"),
        ("【[台风红色预警:Warning]！这些列车有变】[中央气象台:org]预计，[电白区:place]有雨", None),
        ("[中央气象台:org]发布[台风红色预警:Warning]：[文昌:place]风雨最强", None),
    ],
)
def test_a_later_place_is_not_always_the_scene(marked, place):
    mention = first(marked)
    assert (mention.place and mention.place.name) == place


@pytest.mark.parametrize(
    "marked",
    [
        "[昨天下午3点:time]开始[停电:PowerOutage]。[早上:time]起来看到路上有[积水:Waterlogging]",
        "公园[20日至27日:time][闭园:Suspension]。园内多处[树木倒伏:TreeFall]",
    ],
)
def test_an_unsure_day_is_left_unstated(marked):
    assert last(marked).time.basis == "posted"


def test_each_figure_of_a_shared_verb_goes_to_its_place():
    marked = "[山洪:FlashFlood>a]致[道县:place]、[江永县:place]、[宁远县:place]分别有3人、五人和[2人死亡:Casualty<a]"
    reading = record(POSTED, marked).reading
    tolls = [(m.place.name, m.measures[0].property, m.measures[0].value) for m in reading.mentions if m.measures]
    dead = tolls[-1][1]
    assert tolls == [("道县", dead, 3), ("江永县", dead, 5), ("宁远县", dead, 2)]
    assert [reading.spans[effect].kind for _, effect in reading.causes] == ["Casualty"] * 3


@pytest.mark.parametrize(("time", "basis"), [("6月21日18:30", "stated"), ("6月19日18:30", "posted")])
def test_now_keeps_a_time_only_if_it_has_just_passed(time, basis):
    assert last(f"[{time}:time]，目前[高速封闭:Control]").time.basis == basis
