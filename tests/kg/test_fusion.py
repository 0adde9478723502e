from datetime import datetime

import pytest

from tests.marked import Built

STORM = "[台风:Typhoon][山竹:name]"


def rain(posted, when="", place="郑州", wording="暴雨"):
    return posted, (f"[{when}:time]" if when else "") + f"[{place}:place]出现[{wording}:Rainstorm]"


def toll(posted, count, as_of="", place="广东"):
    return posted, (f"截至[{as_of}:time]，" if as_of else "") + f"{STORM}已致[{place}:place][{count}人死亡:Casualty]"


def test_wordings_of_one_class_place_and_episode_are_one_event():
    built = Built(rain("2021-07-20 10:00", "今天"), rain("2021-07-21 10:00", "昨天", wording="强降雨"))
    [event] = built.nodes("Rainstorm")
    assert (event["sources"], event["start_time"], event["time_basis"]) == (2, datetime(2021, 7, 20), "stated")
    assert event["first_reported"] == datetime(2021, 7, 20, 10)


def test_an_undated_mention_joins_the_latest_earlier_episode_and_neither_extends_nor_bridges():
    built = Built(
        rain("2021-07-18 10:00", "今天"),
        rain("2021-07-19 20:00", wording="大雨"),
        rain("2021-07-21 10:00", "今天", wording="大暴雨"),
        rain("2021-07-17 20:00", wording="阵雨"),
    )
    episodes = {(event.get("end_time"), event["sources"]) for event in built.nodes("Rainstorm")}
    assert episodes == {(datetime(2021, 7, 18, 23, 59, 59), 2), (datetime(2021, 7, 21, 23, 59, 59), 1), (None, 1)}


def test_forecasts_and_denials_are_kept_apart_from_events():
    built = Built(
        rain("2021-07-20 10:00", "今天"),
        ("2021-07-20 11:00", "[郑州:place]可能有[山洪:FlashFlood?]，无[伤亡:Casualty!]"),
    )
    assert [event["type"] for event in built.nodes("Event")] == ["Rainstorm"]
    assert [(label, node["type"]) for label in ("Forecast", "Denial") for node in built.nodes(label)] == [
        ("Forecast", "FlashFlood"),
        ("Denial", "Casualty"),
    ]


def test_a_topic_hashtag_files_a_post_and_only_a_factual_one_is_evidence():
    topic = Built(("2023-07-31 10:00", "#[北京:place][暴雨:Rainstorm]# 大家注意安全"))
    assert topic.disasters() == ["北京暴雨-2023-07-31"]
    assert topic.nodes("Event") == []
    fact = Built(("2023-08-01 10:00", "#[北京:place][暴雨:Rainstorm>a]已致[7人遇难:Casualty<a]#"))
    assert fact.links() == {("北京市Rainstorm", "北京市Casualty", "stated")}


@pytest.mark.parametrize(
    ("posts", "latest", "history"),
    [
        ([toll("2018-09-16 21:00", 2), toll("2018-09-17 09:00", 4)], 4, [2, 4]),
        ([toll("2018-09-17 09:00", 4), toll("2018-09-25 09:00", 2)], 4, [4, 2]),
        ([toll("2018-09-17 09:00", 6), toll("2018-09-18 12:00", 5, "9月18日10时")], 5, [6, 5]),
        ([toll("2018-09-17 09:00", 4, "9月17日8时"), toll("2018-09-20 09:00", 2, "9月16日20时")], 4, [2, 4]),
        (
            [
                toll("2018-09-16 21:00", 2, "今天20时"),
                toll("2018-09-17 09:00", 4),
                ("2018-09-17 22:00", f"转一条消息，截至[今天20时:time]，{STORM}造成[广东:place][2人死亡:Casualty]"),
            ],
            4,
            [2, 4],
        ),
        ([toll("2018-09-17 09:00", 23), toll("2018-09-18 12:00", 1, "9月18日10时")], 23, [23, 1]),
    ],
    ids=[
        "grows",
        "stale toll",
        "revised with a date",
        "old date posted late",
        "reposted with its 今天",
        "one incident",
    ],
)
def test_a_toll_shows_the_latest_figure_and_keeps_its_history(posts, latest, history):
    built = Built(*posts)
    [event] = built.nodes("Casualty")
    assert event["fatalities"] == latest
    assert [f["value"] for f in sorted(built.out(event, "HAS_FIGURE"), key=lambda f: f["as_of"])] == history


def test_the_missing_fall_with_the_report_that_raises_the_toll():
    reports = [("2018-09-17 09:00", 32, "16"), ("2018-09-18 09:00", 45, "3"), ("2018-09-19 09:00", 32, "约16")]
    built = Built(
        *((t, f"{STORM}致[广东:place][{dead}人死亡:Casualty]、[{lost}人失踪:Casualty]") for t, dead, lost in reports)
    )
    [event] = built.nodes("Casualty")
    assert (event["fatalities"], event["missing"]) == (45, 3)


def test_figures_of_a_province_its_cities_a_shared_scope_and_abroad_stay_apart():
    shared = f"{STORM}共造成[广东:place]、[广西:place]2省区[6人死亡:Casualty]"
    built = Built(
        toll("2018-09-17 09:00", 4),
        toll("2018-09-17 10:00", 3, place="广州"),
        toll("2018-09-17 11:00", 60, place="菲律宾"),
        ("2018-09-18 09:00", shared),
    )
    tolls = {built.place(event): event["fatalities"] for event in built.nodes("Casualty")}
    assert tolls == {"广东省": 4, "广州市": 3, "菲律宾": 60, "广东省、广西壮族自治区": 6}


def test_a_city_post_that_echoes_the_provinces_toll_does_not_make_it_the_citys():
    echo = ("2018-09-17 12:00", f"[深圳:place]的路上全是[倒树:TreeFall]。{STORM}已致[4人死亡:Casualty]。")
    built = Built(toll("2018-09-17 09:00", 4), echo)
    assert [(built.place(event), event["sources"]) for event in built.nodes("Casualty")] == [("广东省", 2)]


def test_a_toll_in_a_hashtag_does_not_take_the_place_of_the_post():
    built = Built(("2018-09-17 12:00", f"[珠海:place]今天[复课:Recovery]了。#{STORM}已致[7人死亡:Casualty]#"))
    assert [(built.place(event), event["fatalities"]) for event in built.nodes("Casualty")] == [(None, 7)]


def test_copies_are_one_source_read_as_of_their_first_appearance():
    text = "[昨天:time][郑州:place]遭遇[特大暴雨:Rainstorm]，请各位市民朋友尽量留在家中，不要到低洼地带和河道附近去"
    built = Built(("2021-07-21 08:00", text), ("2021-08-10 08:00", text + "！转发"))
    [event] = built.nodes("Rainstorm")
    assert (event["sources"], event["start_time"]) == (1, datetime(2021, 7, 20))
    [kept] = [document for document in built.nodes("Document") if built.out(document, "REPORTS")]
    assert kept["text"].endswith("转发")


def test_a_vague_report_of_landfall_backs_the_sharp_one():
    built = Built(
        ("2018-09-16 18:00", f"{STORM}[16日17时:time]在[台山市:place][登陆:action]，[最大风力14级:Typhoon]"),
        ("2018-09-17 08:00", f"{STORM}[昨天:time][登陆:action][广东:place]"),
        ("2018-09-15 08:00", f"{STORM}将于[明天:time][登陆:action?][海南:place]"),
    )
    [state] = built.nodes("TyphoonState")
    assert (state["time"], state["action"], state["wind_force"]) == (datetime(2018, 9, 16, 17), "landfall", 14)
    assert (built.place(state), state["sources"]) == ("台山市", 2)


def test_a_lone_landfall_beside_a_well_attested_one_is_a_stray_unless_it_is_abroad_on_another_day():
    posts = [("2018-09-16 18:00", f"第{n}报：{STORM}[16日17时:time]在[台山市:place][登陆:action]") for n in range(8)]
    stray = ("2018-09-16 12:00", f"{STORM}[今天11点:time][登陆:action][深圳:place]了")
    earlier = ("2018-09-15 12:00", f"{STORM}[今天:time][登陆:action][菲律宾:place]")
    built = Built(*posts, stray, earlier)
    assert [built.place(state) for state in built.nodes("TyphoonState")] == ["菲律宾", "台山市"]


def test_who_responded_and_what_was_hit_are_nodes():
    built = Built(
        (
            "2021-07-20 10:00",
            "[郑州市京广路隧道:place][交通中断:TrafficDamage]。[郑州市防指:org]启动[防汛一级应急响应:Activation]。",
        )
    )
    [damage], [activation] = built.nodes("TrafficDamage"), built.nodes("Activation")
    assert [(asset["name"], asset["type"]) for asset in built.out(damage, "AFFECTS")] == [("京广路隧道", "Tunnel")]
    assert [actor["name"] for actor in built.out(activation, "CARRIED_OUT_BY")] == ["郑州市防指"]
    assert activation["level"] == "Ⅰ级"


def warning(hour, words, status=""):
    return f"2021-07-20 {hour}:30", f"[郑州市气象台:org][今天{hour}时:time][郑州:place][{words}:Warning{status}]"


def test_warnings_of_one_colour_are_told_apart_by_hazard_and_lifted_one_by_one():
    built = Built(
        warning(10, "雷电黄色预警"),
        warning(11, "暴雨黄色预警"),
        warning(12, "黄色预警"),
        warning(16, "暴雨预警", "-"),
    )
    found = {(w["warns_of"], w["level"], w["sources"], w.get("ended_by")) for w in built.nodes("Warning")}
    assert found == {("Convection", "黄色", 1, None), ("Rainstorm", "黄色", 3, datetime(2021, 7, 20, 16))}


def test_a_warning_issued_again_is_no_longer_lifted():
    built = Built(warning(10, "暴雨黄色预警"), warning(12, "暴雨黄色预警", "-"), warning(18, "暴雨黄色预警信号"))
    assert ["ended_by" in event for event in built.nodes("Warning")] == [False]


def test_an_events_confidence_grows_with_independent_sources_and_not_with_copies():
    posts = [rain("2021-07-20 10:00", "今天", wording=wording) for wording in ("暴雨", "暴雨", "强降水", "特大暴雨")]
    found = [Built(*posts[:count]).nodes("Rainstorm")[0]["confidence"] for count in (1, 2, 3, 4)]
    assert found == [0.7, 0.7, 0.91, 0.97]


@pytest.mark.parametrize("count", ["千余", "十几二十", "300"])
def test_a_figure_is_a_float_as_it_is_when_read_back_from_a_workspace(count):
    built = Built(("2021-07-20 10:00", f"[郑州:place]{count}人[被困:Trapped]"))
    [figure] = built.nodes("Figure")
    assert type(figure["value"]) is type(figure.get("low", 0.0)) is float
