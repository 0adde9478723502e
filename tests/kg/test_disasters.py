from datetime import datetime

import pytest

from tests.marked import Built

RAIN = ("2021-07-20 18:00", "[7月20日:time][郑州:place]遭遇[特大暴雨:Rainstorm]")
LANDFALL = ("2018-09-16 18:00", "[台风:Typhoon]“[山竹:name]”[9月16日17时:time]在[台山市:place][登陆:action]。")


def test_a_name_that_recurs_is_a_disaster_for_each_year():
    built = Built(
        ("2018-08-13 08:00", "[台风:Typhoon>a][摩羯:name]致[温岭市:place][停电:PowerOutage<a]"),
        ("2024-09-07 08:00", "[台风:Typhoon>a][摩羯:name]致[文昌市:place][停电:PowerOutage<a]"),
    )
    assert built.filed("PowerOutage") == [("摩羯-2018", "温岭市"), ("摩羯-2024", "文昌市")]


def test_posts_after_new_year_stay_with_last_years_storm():
    later = ("2019-01-10 08:00", "[台风:Typhoon]“[山竹:name]”过后，[台山市:place]完成[重建:Recovery]")
    assert Built(LANDFALL, later).disasters() == ["山竹-2018"]


def test_a_record_year_beside_the_name_makes_no_second_storm():
    record = ("2018-09-17 08:00", "这是[1949年:time]以来最强的[台风:Typhoon][山竹:name]，[深圳:place][停课:Suspension]")
    assert Built(LANDFALL, record).disasters() == ["山竹-2018"]


def test_a_recalled_storm_keeps_its_own_losses():
    recall = "[去年:time][台风:Typhoon>a][天鸽:name]造成[澳门:place][10人死亡:Casualty<a]。"
    built = Built(LANDFALL, ("2018-09-17 08:00", recall + "这次[山竹:name]让[珠海:place][停水:WaterOutage]。"))
    assert built.filed("Casualty") == [("天鸽-2017", "澳门特别行政区")]
    assert built.filed("WaterOutage") == [("山竹-2018", "珠海市")]


def test_a_storm_named_in_passing_is_no_disaster():
    passing = ("2018-09-17 08:00", "[山竹:name]比[台风:Typhoon][天鸽:name]还猛，[深圳:place][树倒了:TreeFall]")
    assert Built(LANDFALL, passing).disasters() == ["山竹-2018"]


def test_posts_from_the_landfall_province_join_the_cyclone_without_naming_it():
    built = Built(
        LANDFALL,
        ("2018-09-16 20:00", "[深圳:place]到处[积水:Waterlogging]"),
        ("2018-09-16 21:00", "[今天:time][西安:place]也有[积水:Waterlogging]"),
    )
    assert built.filed("Waterlogging") == [("山竹-2018", "深圳市"), ("陕西暴雨-2018-09-16", "西安市")]


def test_rain_falls_apart_by_province_and_run_of_days():
    built = Built(
        ("2021-07-19 10:00", "[今天:time][郑州:place]下[暴雨:Rainstorm]"),
        ("2021-07-20 10:00", "[今天:time][洛阳:place]有[大雨:Rainstorm]"),
        ("2021-07-20 11:00", "[今天:time][成都:place]遭遇[暴雨:Rainstorm]"),
        ("2021-08-22 10:00", "[今天:time][郑州:place]再迎[强降雨:Rainstorm]"),
    )
    assert built.disasters() == ["四川暴雨-2021-07-20", "河南暴雨-2021-07-19", "河南暴雨-2021-08-22"]


def test_an_undated_post_weeks_later_is_aftermath_and_no_new_episode():
    built = Built(
        ("2021-07-20 10:00", "[今天:time][郑州:place]下[暴雨:Rainstorm]"),
        ("2021-08-05 10:00", "[暴雨:Rainstorm]过后，[郑州:place]地铁[恢复运营:Recovery]"),
    )
    assert built.filed("Recovery") == [("河南暴雨-2021-07-20", "郑州市")]


def test_a_cyclone_brings_a_rainfall_episode_and_they_are_one_chain():
    built = Built(
        ("2023-07-28 12:00", "[台风:Typhoon][杜苏芮:name][今天:time]在[晋江市:place][登陆:action]"),
        ("2023-07-30 12:00", "受[台风:Typhoon>a][杜苏芮:name]影响，[今天:time][北京:place]出现[暴雨:Rainstorm<a]"),
        ("2023-07-31 09:00", "[门头沟区:place]突发[山洪:FlashFlood]"),
        ("2023-07-31 10:00", "[房山区:place][道路中断:TrafficDamage]"),
        ("2023-08-01 10:00", "[北京:place]已有[11人遇难:Casualty]"),
    )
    [cyclone] = [disaster for disaster in built.nodes("Disaster") if disaster["kind"] == "typhoon"]
    assert [episode["id"] for episode in built.out(cyclone, "BRINGS")] == ["北京暴雨-2023-07-30"]
    assert built.filed("Casualty") == [("北京暴雨-2023-07-30", "北京市")]
    assert ("Typhoon", "北京市Rainstorm", "stated") in built.links()


def test_a_bulletin_posted_again_weeks_later_does_not_move_the_storm():
    posts = [
        (f"2018-09-16 2{n}:00", f"[山竹:name][今天:time]给[{city}:place]带来[大风:Gale]")
        for n, city in enumerate(("深圳", "珠海"))
    ]
    stale = ("2018-10-05 09:00", "[台风:Typhoon][山竹:name][昨天:time][登陆:action]，[惠州:place]出现[暴雨:Rainstorm]")
    built = Built(LANDFALL, *posts, stale)
    [disaster], [rain] = built.nodes("Disaster"), built.nodes("Rainstorm")
    assert disaster["end_time"] == datetime(2018, 9, 16, 23, 59, 59)
    assert rain["time_basis"] == "posted"
    assert [state["time"] for state in built.nodes("TyphoonState")] == [datetime(2018, 9, 16, 17)]


@pytest.mark.parametrize(
    "later",
    [
        ("2021-08-02 17:00", "截至[8月2日12时:time]，[河南:place][暴雨:Rainstorm>a]致[302人遇难:Casualty<a]"),
        ("2021-08-02 17:00", "[8月2日:time]，[河南:place]通报，此次[暴雨:Rainstorm>a]致[302人遇难:Casualty<a]"),
        ("2021-08-05 17:00", "转：[昨天:time][郑州:place][暴雨:Rainstorm>a]致[12人死亡:Casualty<a]，愿平安"),
    ],
    ids=["as of", "day of the count", "repost"],
)
def test_a_later_toll_starts_no_new_disaster(later):
    assert Built(RAIN, later).filed("Casualty")[0][0] == "河南暴雨-2021-07-20"


def test_a_distant_cyclone_that_feeds_the_rain_does_not_take_over_its_flood():
    built = Built(
        RAIN,
        ("2021-07-21 10:00", "[河南:place][暴雨:Rainstorm<a]与[台风:Typhoon>a][烟花:name]有关"),
        ("2021-07-25 14:00", "[台风:Typhoon][烟花:name][今天:time]在[舟山:place][登陆:action]"),
    )
    assert {disaster for disaster, _ in built.filed("Rainstorm")} == {"河南暴雨-2021-07-20"}
    assert ("Typhoon", "河南省Rainstorm", "stated") in built.links()


def test_one_stray_landfall_does_not_take_over_a_provinces_flood():
    posts = [("2021-07-20 19:00", f"[郑州:place]第{n}街区[积水:Waterlogging]") for n in range(40)]
    stray = ("2021-07-20 20:00", "[台风:Typhoon][海棠:name][登陆:action][河南:place]了吗")
    assert Built(RAIN, stray, *posts).filed("Waterlogging") == [("河南暴雨-2021-07-20", "郑州市")]


@pytest.mark.parametrize("words", ["2014年第9号", "14年登陆过海南的", "2014年7月18日，", "1409号"])
def test_a_storms_year_is_read_from_the_words_before_it(words):
    post = ("2021-07-20 20:00", words + "[台风:Typhoon>a][威马逊:name]造成[文昌:place][停电:PowerOutage<a]")
    assert Built(post).disasters() == ["威马逊-2014"]


def test_of_two_cyclones_in_one_province_a_post_joins_the_nearer_in_time():
    built = Built(
        ("2023-09-02 08:00", "[台风:Typhoon][苏拉:name][今天:time]在[珠海:place][登陆:action]"),
        ("2023-09-02 09:00", "[台风:Typhoon>a][苏拉:name]致[深圳:place][停课:Suspension<a]"),
        ("2023-09-05 08:00", "[台风:Typhoon][海葵:name][今天:time]在[饶平县:place][登陆:action]"),
        ("2023-09-05 10:00", "[今天:time][饶平县:place][内涝:Waterlogging]"),
        ("2023-09-05 11:00", "[台风:Typhoon>a]致[饶平县:place][停电:PowerOutage<a]"),
    )
    assert built.filed("Waterlogging") == built.filed("PowerOutage") == [("海葵-2023", "饶平县")]


def test_a_text_that_does_not_say_is_filed_under_the_name_given():
    post = ("2022-06-01 10:00", "小区[停电:PowerOutage]了")
    assert Built(post).disasters() == []
    assert Built((*post, "龙舟水")).filed("PowerOutage") == [("龙舟水-2022", "")]


def test_the_name_given_can_be_a_cyclone_and_never_overrules_a_text():
    other = ("2018-09-13 09:00", "[台风:Typhoon][百里嘉:name]致[湛江:place][停航:Suspension]", "山竹")
    built = Built(LANDFALL, ("2019-01-25 10:00", "小区[停电:PowerOutage]了", "台风山竹"), other)
    assert built.filed("PowerOutage") == [("山竹-2018", "")]
    assert built.filed("Suspension") == [("百里嘉-2018", "湛江市")]
