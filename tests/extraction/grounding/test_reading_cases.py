"""A table for each kind of input that trips up readers of Chinese, through the whole of grounding."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.marked import record

POSTED = "2022-06-21 19:00"


def mentions(marked, posted=POSTED):
    return record(posted, marked).reading.mentions


def links(marked):
    read = record(POSTED, marked)
    return [(quote(read, cause), quote(read, effect)) for cause, effect in read.reading.causes]


def quote(read, index):
    span = read.reading.spans[index]
    return read.document.text[span.start : span.end]


@pytest.mark.parametrize(
    ("marked", "start", "end"),
    [
        ("[今天下午一点半到四点:time]下了[暴雨:Rainstorm]", "2022-06-21 13:30", "2022-06-21 16:00"),
        ("[18日晚9点到20日早上6点:time]连降[暴雨:Rainstorm]", "2022-06-18 21:00", "2022-06-20 06:00"),
        ("[前天夜里十一点钟:time]突发[山洪:FlashFlood]", "2022-06-19 23:00", "2022-06-19 23:00"),
        ("[30日:time]发生[滑坡:Landslide]", "2022-05-30 00:00", "2022-05-30 23:59"),
        ("还记得[1996年:time]，村里发[洪水:Flood]", "1996-01-01 00:00", "1996-12-31 23:59"),
        ("[63年:time]的[洪水:Flood]", "1963-01-01 00:00", "1963-12-31 23:59"),
        ("[19日至24日:time]连降[暴雨:Rainstorm]", "2022-06-19 00:00", "2022-06-21 23:59"),
        ("[12月30日:time]下过[暴雨:Rainstorm]", "2021-12-30 00:00", "2021-12-30 23:59"),
        ("预计[1日:time]有[暴雨:Rainstorm?]", "2022-07-01 00:00", "2022-07-01 23:59"),
        ("[6月19日:time]，[五一:time]水库[泄洪:Control]", "2022-06-19 00:00", "2022-06-19 23:59"),
        ("[昨天:time]迎来[五十年:time]一遇的[洪水:Flood]", "2022-06-20 00:00", "2022-06-20 23:59"),
        ("[2008年6月13日:time]的[洪水:Flood]", "2008-06-13 00:00", "2008-06-13 23:59"),
        ("[19日:time]出现[1961年:time]当地有记录以来的[暴雨:Rainstorm]", "2022-06-19 00:00", "2022-06-19 23:59"),
        ("[18日:time]突发山洪。镇长[20日:time]称，已有[2人遇难:Casualty]", "2022-06-18 00:00", "2022-06-18 23:59"),
    ],
)
def test_times(marked, start, end):
    time = mentions(marked)[-1].time
    assert (str(time.start)[:16], str(time.end)[:16]) == (start, end)


@pytest.mark.parametrize(
    "marked",
    [
        "[4/5:time]G[信号中断:CommOutage]",
        "[20日:time]全线[恢复通车:Recovery]。这场雨造成[两处塌方:Landslide]",
        "[20日:time]省里[下拨救灾资金:Supplies]，用于[受损道路:TrafficDamage]",
        "[昨天:time]油站排起长队。台风登陆[当天:time]，不少[油站停业:Suspension]",
        "第一次进水的时候[晚上十点:time]，店里[积水:Waterlogging]很深",
        "[20日23时:time]起[景区关闭:Suspension]。邻市也挂了[红色预警:Warning]",
        "渡口[20日18时:time]起[停航:Suspension]，岛上[香蕉倒伏:CropLoss]",
        "[20日:time]，记者来到村里，看到不少[房屋倒塌:BuildingDamage]",
        "水库[今天:time][泄洪:Control]。连日来，各地都有[降雨:Rainstorm]",
        "[12日:time]，本市入选了今年第二批全国文明旅游示范城市的候选名单。如今遍地[倒树:TreeFall]",
        "“[6·15:time]”洪灾一周年，村子[重建:Recovery]好了",
        "刷新了原纪录（[1983-06-17:time]）的[降雨:Rainstorm]",
        "“[5·27:time]”特大暴雨发生以来，当地加紧[重建:Recovery]",
    ],
)
def test_what_dates_nothing(marked):
    assert mentions(marked)[-1].time.basis == "posted"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[柳州市湖南路:place][积水:Waterlogging]", [("广西壮族自治区", "柳州市", None)]),
        ("[江西赣州:place]突发[山洪:FlashFlood]", [("江西省", "赣州市", None)]),
        ("[长春:place]大雨，[朝阳区:place][积水:Waterlogging]", [("吉林省", "长春市", "朝阳区")]),
        ("[山东省市中区:place][内涝:Waterlogging]", [("山东省", None, None)]),
        ("[⻰门县:place]有[山洪:FlashFlood]", [("广东省", "惠州市", "龙门县")]),
        ("[廣東韶關:place][水浸:Waterlogging]", [("广东省", "韶关市", None)]),
        ("[中山市小榄镇:place][内涝:Waterlogging]", [("广东省", "中山市", None)]),
        ("[琼海:place][停电:PowerOutage]", [("海南省", None, "琼海市")]),
        ("[襄樊市:place][内涝:Waterlogging]", [("湖北省", "襄阳市", None)]),
        ("[英德市北江西岸:place][决口:WaterWorksDamage]", [("广东省", "清远市", "英德市")]),
        ("[浛洸镇:place][房屋被淹:BuildingDamage]", [("广东省", "清远市", "英德市")]),
        ("[福建:place]、[江西:place]有[暴雨:Rainstorm]", [("福建省", None, None), ("江西省", None, None)]),
        ("[湖南省消防总队:org]赶到[韶关:place][救援:Rescue]", [("广东省", "韶关市", None)]),
        ("[越南:place][7人死亡:Casualty]", [(None, None, None)]),
    ],
)
def test_places(marked, expected):
    found = mentions(marked)
    assert [(m.place.province, m.place.city, m.place.county) for m in found if m.span == found[-1].span] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[五六间房屋倒塌:BuildingDamage]", [("houses_collapsed", 5, 6, "exact")]),
        ("[逐一转移村民:Relocation]", []),
        ("[转移群众3万8:Relocation]", [("people_relocated", None, 38_000, "exact")]),
        ("[十万零五百人受灾:Affected]", [("people_affected", None, 100_500, "exact")]),
        ("[损失不到50万元:EconomicLoss]", [("economic_loss", None, 500_000, "under")]),
        ("[农田受淹逾1.5万亩:CropLoss]", [("crop_area", None, 1000, "over")]),
        ("[30到80厘米的增水:StormSurge]", [("surge_height", 0.3, 0.8, "exact")]),
        ("[雨量２８６．５毫米:Rainstorm]", [("rainfall", None, 286.5, "exact")]),
        ("[2人失踪:Casualty]", [("missing", None, 2, "exact")]),
        ("出动80人，[抢修12处:Repair]", [("responders", None, 80, "exact"), ("sites_repaired", None, 12, "exact")]),
    ],
)  # fmt: skip
def test_figures(marked, expected):
    assert [(q.property, q.low, q.value, q.bound) for m in mentions(marked) for q in m.measures] == expected


@pytest.mark.parametrize(
    ("marked", "properties"),
    [
        ("把[9名被困村民:Trapped]全部[转移:Relocation]", "people_trapped people_relocated"),
        ("[救出:Rescue][9名被困司机:Trapped]", "people_rescued people_trapped"),
        ("[9人被困:Trapped]，等待[救援:Rescue?]", "people_trapped"),
    ],
)
def test_people_who_are_helped_are_counted_by_the_help_too(marked, properties):
    found = [(q.property, q.value) for mention in mentions(marked) for q in mention.measures]
    assert found == [(name, 9) for name in properties.split()]


@pytest.mark.parametrize(
    ("marked", "statuses"),
    [
        ("发生[塌方:Landslide]，没有造成人员伤亡", "occurred negated"),
        ("网传[大坝垮塌:WaterWorksDamage]，官方已辟谣", "negated"),
        ("发布[暴雨橙色预警:Warning]，山区可能有泥石流", "occurred possible"),
        ("气象台解除[暴雨蓝色预警:Warning]", "ended"),
        ("看到这一幕我的泪水决堤", ""),
        ("模拟村庄遭遇[山洪:FlashFlood]，[3人被困:Trapped]", "possible possible"),
        ("我镇举行防汛演练。现场[转移群众:Relocation]，演练圆满结束", "possible"),
        ("多亏平时演练，全村及时[转移:Relocation]", "occurred"),
        ("一旦发生[内涝:Waterlogging]就关闸。昨夜[停电:PowerOutage]", "possible occurred"),
        ("将有[大雨:Rainstorm?]，局部[大暴雨:Rainstorm]", "possible possible"),
        ("将有[大雨:Rainstorm?]，而此前已降[暴雨:Rainstorm]", "possible occurred"),
        ("预计沿海[阵风:Gale]较大", "possible"),
        ("预计受[暴雨:Rainstorm]影响的人会更多", "occurred"),
        ("城区未出现大面积[积水:Waterlogging]和[停电:PowerOutage]", "negated negated"),
        ("未发生因[暴雨:Rainstorm]导致的事故", "occurred"),
        ("[复课:Recovery]时间另行通知", "possible"),
        ("全市没有一座[水库垮坝:WaterWorksDamage]", "negated"),
        ("老人险些[被冲走:Casualty]", "negated"),
        ("[最高水位31.2米:Flood]，低于警戒水位", "negated"),
        ("孩子差点被门前的急流[卷走:Casualty]", "negated"),
        ("未造成[伤亡:Casualty]和[房屋倒塌:BuildingDamage]，但导致[停电:PowerOutage]", "negated negated occurred"),
        ("好在未造成[交通堵塞:TrafficDamage?]", "negated"),
        ("物业没有安排专人[值守:Prevention]", "negated"),
        ("水太深，无法及时[抢修:Repair]", "negated"),
        ("这里是易[积水:Waterlogging]路段", "possible"),
        ("有下列情形即启动：[农田受淹:CropLoss]", "possible"),
        ("老桥有[垮塌:BuildingDamage]风险", "possible"),
        ("这栋旧楼[倒塌:BuildingDamage]的概率不小", "possible"),
        ("锯掉枯枝，避免[砸伤行人:Casualty]", "possible"),
        ("车站做了[列车停运:Suspension]应急演练", "possible"),
        ("【我镇举办防汛演练】干部带着[群众转移:Relocation]", "possible"),
        ("桥下[积水:Waterlogging]已排除", "ended"),
        ("[今明两天:time]全省多[雷雨:Rainstorm]", "possible"),
        ("[今天:time]全省多[雷雨:Rainstorm]", "occurred"),
    ],
)
def test_statuses(marked, statuses):
    assert [mention.status for mention in mentions(marked)] == statuses.split()


@pytest.mark.parametrize(
    ("marked", "is_evidence"),
    [
        ("前几年这里也[内涝:Waterlogging]过", False),
        ("每逢雨季这条街就[积水:Waterlogging]", False),
        ("以前没事，这次却[积水:Waterlogging]了", True),
        ("当年[台风:Typhoon][天鸽:name]让全城[停电:PowerOutage]", True),
        ("老城区进行[管网改造:Repair]", False),
        ("水毁路段开始[修复:Repair]施工", True),
        ("因线路检修，" + "东街西街、" * 50 + "[停电:PowerOutage]", False),
        ("安排[地质灾害:GeoHazard]值守人员", False),
        ("逐一排查[地质灾害:GeoHazard]点", False),
        ("酷热持续，启动[Ⅳ级应急响应:Activation]", False),
        ("高温退场，启动[防汛Ⅳ级应急响应:Activation]", True),
        ("发布[高温橙色预警:Warning]", False),
        ("发布[暴雨橙色预警:Warning]", True),
        ("让我想起老家那回[停电:PowerOutage]", False),
        ("村民向消防站[赠送:Supplies]了锦旗", False),
        ("乡里加强[滑坡:Landslide]管控", False),
        ("县里召开[抢险救灾:Rescue]表彰会", False),
        ("今天是[特大暴雨:Rainstorm]三周年", False),
        ("闸前[水位12.4米:Flood]，水势平稳", False),
        ("闸前[水位12.4米:Flood]，已超警戒", True),
        ("入库[流量300立方米每秒:Flood]", False),
        ("湖面[风力2级:Gale]", False),
        ("湖面[风力12级:Gale]", True),
        ("各镇落实[预警:Warning]措施", False),
        ("各镇都收到了[预警:Warning]", True),
        ("居民希望尽早[清淤:Repair]", False),
        ("县长到村里询问[重建:Recovery]的进展", False),
        ("按照上级要求，连夜[清淤:Repair]", True),
        ("两车追尾，现已[恢复通行:Recovery]", False),
        ("雨中两车追尾，现已[恢复通行:Recovery]", True),
        ("文明创建，" * 30 + "雨天有[积水:Waterlogging]。" + "垃圾分类，" * 40 + "逐户[检查:Prevention]", False),
        ("[暴雨:Rainstorm]来袭。" + "东街西街、" * 60 + "均已[封路:Control]", True),
    ],
)
def test_memories_habits_and_other_weather_are_no_evidence(marked, is_evidence):
    assert mentions(marked)[-1].topic != is_evidence


@pytest.mark.parametrize(
    "opening", ["雨量86.5毫米，", "🌧️🌧️(；′⌒`)\u200b", "𠮷家村", "１２３ｍｍ ", "颱風過後", "请大家互相转告" * 80]
)
def test_offsets_count_the_code_points_of_the_original(opening):
    assert quote(record(POSTED, opening + "山里发生泥石流"), -1) == "泥石流"


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("昨夜突降[暴雨:Rainstorm]。受此影响，多趟[列车停运:Suspension]。", [("暴雨", "列车停运")]),
        ("[山竹:name]带来狂风。受其影响，全市[停课:Suspension]。", [("山竹", "停课")]),
        ("山上[滑坡:Landslide]了。这导致[道路中断:TrafficDamage]。", [("滑坡", "道路中断")]),
        ("全镇[停电:PowerOutage]。原因是[大风:Gale]刮断了线路。", [("大风", "停电")]),
        ("这次[塌方:Landslide]系连日[降雨:Rainstorm]所致。", [("降雨", "塌方")]),
        ("昨夜突降[暴雨:Rainstorm]。今早多趟[列车停运:Suspension]。", []),
        ("下过[暴雨:Rainstorm]。天晴了。线路检修。受此影响，[停电:PowerOutage]。", []),
        ("明天有[暴雨:Rainstorm?]。受此影响，[道路中断:TrafficDamage]。", []),
    ],
)
def test_causes_are_followed_across_sentences_and_in_both_orders(marked, expected):
    assert links(marked) == expected


@pytest.mark.parametrize(
    ("marked", "actor", "level"),
    [
        ("据[市气象台:org]发布的[暴雨红色预警:Warning]", "市气象台", "红色"),
        ("据[市应急局:org]统计，已[转移:Relocation]完毕", None, None),
        ("[抢修:Repair]由[县供电局:org]负责", "县供电局", None),
        ("[省防指:org]将[Ⅲ级应急响应:Activation]提升至Ⅱ级", "省防指", "Ⅱ级"),
        ("[暴雨红色预警信号:Warning]降级为黄色", None, "黄色"),
        ("[泉州市防:org]指启动[Ⅱ级响应:Activation]", "泉州市防指", "Ⅱ级"),
        ("[天文台:org]发出八号东北[烈风或暴风信号:Warning]", "天文台", "8号"),
        ("[市气象台:org]说雨停了，大桥[重新开放:Recovery]", None, None),
    ],
)
def test_a_response_has_its_actor_and_its_new_level(marked, actor, level):
    [mention] = mentions(marked)
    assert (mention.organization, mention.level) == (actor, level)


@pytest.mark.parametrize(
    ("marked", "recalled"),
    [
        ("[山竹:name]走了。再看[台风:Typhoon]“[云娜:name]”“[海棠:name]”", {"山竹": False, "云娜": True, "海棠": True}),
        ("[天鸽:name]和[杨柳:name]谁更强", {"天鸽": True, "杨柳": False}),
        ("“[拉尼娜:name]”让[台风:Typhoon]偏多", {}),
    ],
)
def test_a_storm_listed_with_a_bygone_one_is_bygone_unless_it_is_the_subject(marked, recalled):
    posted = "2018-09-18 08:00" if "山竹" in marked else POSTED
    assert {storm.name: storm.recalled for storm in record(posted, marked).reading.storms} == recalled


PIECES = """
[台风:Typhoon] [山竹:name] [Yagi:name] [登陆:action] [中央气象台:org] [广东:place] [0级:Typhoon] [99日24时:time]
[昨天:time] [3人被困:Trapped] [转移:Relocation] [预警:Warning-] [暴雨:Rainstorm?]
第 22号 零号 九九年前 0周年 （ ） 。 ， # 受此影响 原因是 演练 提升至 12万5
"""


@given(st.lists(st.sampled_from(PIECES.split()), max_size=16), st.sampled_from([None, POSTED]))
def test_any_text_is_grounded_with_links_and_states_that_point_to_its_spans(pieces, posted):
    reading = record(posted, "".join(pieces)).reading
    pointed = [
        *(n for link in reading.causes for n in link),
        *(said.span for said in reading.mentions + reading.states),
    ]
    assert set(pointed) <= set(range(len(reading.spans)))
