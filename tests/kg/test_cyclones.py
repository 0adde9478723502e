from datetime import datetime

import pytest

from kg.disasters.best_tracks import read_tracks
from stormchain import StormChainError, Workspace
from tests.marked import Built

STORM = "[台风:Typhoon]“[山竹:name]”"
LANDFALL = ("2018-09-16 18:00", f"今年第22号{STORM}[9月16日17时:time]在[台山市:place][登陆:action]。")
OTHER = ("2018-09-16 09:00", "第23号[台风:Typhoon>a]“[百里嘉:name]”致[湛江:place][停航:Suspension<a]")
# Made-up fixes, in the layout of the real files.
TRACK = """\
66666 0000    1 0025 0000 0 6 (nameless)                         20190319
2018082300 1 220 1200 1000      13
66666 1822    2 0026 1822 0 6 MANGKHUT                           20190319
2018091600 5 205 1155  940      50
2018091618 0 225 1100 1000       9
"""


def outage(words, posted="2018-09-17 08:00"):
    return posted, words + "造成[江门:place][停电:PowerOutage]"


def test_two_spellings_of_a_foreign_name_are_one_storm():
    names = ["米尔顿", "米尔顿", "米尔敦", "米尔纳德"]
    posts = [
        (f"2024-10-1{n} 08:00", f"[飓风:Typhoon]“[{name}:name]”致[{n + 2}万户停电:PowerOutage]")
        for n, name in enumerate(names)
    ]
    assert Built(*posts).disasters() == ["米尔纳德-2024", "米尔顿-2024"]


def written(tmp_path, content=TRACK):
    path = tmp_path / "CH2018BST.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "words",
    [
        "第22号[台风:Typhoon]",
        "今年第二十二号[台风:Typhoon]",
        "1822号[超强台风:Typhoon]",
        "[台风:Typhoon][Mangkhut:name]",
        "[台风:Typhoon]MANGKHUT",
    ],
)
def test_a_number_or_a_latin_name_leads_to_the_same_storm(words):
    others = [(posted, f"{n}时消息：{text}") for n, (posted, text) in enumerate([OTHER] * 3)]
    assert Built(LANDFALL, *others, outage(words)).filed("PowerOutage") == [("山竹-2018", "江门市")]


def test_an_unlisted_latin_name_is_learnt_from_the_text_that_glosses_it():
    gloss = ("2031-08-01 08:00", "[台风:Typhoon]“[青鸾:name]”（英文名：Qingluan）[今天:time][生成:action]")
    built = Built(gloss, outage("[台风:Typhoon][QINGLUAN:name]", "2031-08-20 08:00"))
    assert built.filed("PowerOutage") == [("青鸾-2031", "江门市")]


@pytest.mark.parametrize(
    ("words", "disaster"), [("第16号[台风:Typhoon]", "第16号台风-2018"), ("16号[台风:Typhoon]", "山竹-2018")]
)
def test_another_number_is_another_storm_unless_it_is_the_day(words, disaster):
    assert Built(LANDFALL, outage(words)).filed("PowerOutage") == [(disaster, "江门市")]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("康妮", "[台风:Typhoon>a]“[康妮:name]”登陆五周年，它"),
        ("康妮", "五年前的今天，[台风:Typhoon>a][康妮:name]"),
        ("康妮", "[台风:Typhoon>a][康妮:name]已经过去5年，它"),
        ("山竹", "[9月16日:time]，[台风:Typhoon>a][山竹:name]"),
    ],
)
def test_an_anniversary_makes_no_namesake(name, words):
    storm = (LANDFALL[0], LANDFALL[1].replace("山竹", name))
    built = Built(storm, ("2023-09-16 20:00", words + "造成[江门:place][停电:PowerOutage<a]"))
    assert built.disasters() == [f"{name}-2018"]
    assert [event["time_basis"] for event in built.nodes("PowerOutage")] == ["posted"]


@pytest.mark.parametrize(
    "stray",
    [
        "“[顺风:name]”号渔船[沉没:FisheryLoss]",
        "今年的[台风:Typhoon][安比:name]、[台风:Typhoon][云雀:name]、[台风:Typhoon][丽琵:name]都有[大风:Gale]",
        f"{STORM}走了。想起[法国:place]也闹过[洪水:Flood]。",
        "[4月3日:time]，[成都:place]某协会[捐款:Supplies]",
        "[英国:place]也有[9米巨浪:HugeWave]",
    ],
)
def test_what_is_only_brought_up_is_no_disaster(stray):
    assert Built(LANDFALL, ("2018-09-28 08:00", stray)).disasters() == ["山竹-2018"]


def bulletin(agency, speed, opening=""):
    lead = f"[{agency}:org]消息。" if agency else ""
    return "2018-09-15 09:00", f"{opening}{lead}[15日8时:time]{STORM}[中心风速{speed}米/秒:Typhoon]"


def test_each_agency_has_its_own_state_and_others_back_the_one_they_agree_with():
    built = Built(
        bulletin("国家气象中心", 52),
        bulletin("日本气象厅", 45),
        bulletin("广东省气象台", 52),
        bulletin("新华社", 45, "快讯！"),
        bulletin(None, 60),
    )
    states = {(state.get("agency"), state["wind_speed"], state["sources"]) for state in built.nodes("TyphoonState")}
    assert states == {("中央气象台", 52, 2), ("日本气象厅", 45, 2), (None, 60, 1)}


def test_a_forecast_stays_apart_from_the_state_in_its_sentence():
    now = f"[15日8时:time]{STORM}位于[北纬18.2度、东经120.6度:place]，[风力16级:Typhoon]，"
    built = Built(("2018-09-15 09:00", now + "将于[明天下午:time]在[广东:place][登陆:action?]（[14级:Typhoon?]）"))
    [disaster] = built.nodes("Disaster")
    [state], [forecast] = built.out(disaster, "HAS_STATE"), built.out(disaster, "HAS_FORECAST")
    assert (state["lon"], state["precision"], state["wind_force"]) == (120.6, "coordinates", 16)
    assert (forecast["action"], forecast["precision"], forecast["wind_force"]) == ("landfall", "province", 14)
    assert (forecast["time"], forecast["issued"]) == (datetime(2018, 9, 16, 12), datetime(2018, 9, 15, 9))
    assert built.nodes("TyphoonState") == [state]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("由[强台风级:Typhoon][减弱:action]为[台风级:Typhoon]", [("weakening", "typhoon", None, None)]),
        ("的[风力从15级增至17级:Typhoon]", [(None, None, 17, None)]),
        ("中心位于[阳春市:place]，[风力13级:Typhoon]", [(None, None, 13, "阳春市")]),
        ("中心位于[阳江:place]东南方向约90公里处，[风力13级:Typhoon]", [(None, None, 13, None)]),
        ("影响[深圳:place]，[中心风力13级:Typhoon]", [(None, None, 13, None)]),
        ("[移入:action][广西:place]", [("moving", None, None, "广西壮族自治区")]),
        ("[远离:action][深圳:place]", []),
        ("带来[阵风:Gale]（[16级:Typhoon]）", []),
    ],
)
def test_a_state_holds_only_what_is_said_of_the_centre(words, expected):
    built = Built(("2018-09-16 21:00", f"[16日20时:time]{STORM}{words}"))
    states = built.nodes("TyphoonState")
    assert [(s.get("action"), s.get("grade"), s.get("wind_force"), built.place(s)) for s in states] == expected


@pytest.mark.parametrize("name", ["MANGKHUT", "Unlisted"], ids=["by name", "by number"])
def test_a_best_track_joins_its_cyclone_in_beijing_time(tmp_path, name):
    built = Built(LANDFALL, tracks=read_tracks(written(tmp_path, TRACK.replace("MANGKHUT", name))))
    first, last = (state for state in built.nodes("TyphoonState") if state["basis"] == "best_track")
    assert (first["time"], first["lon"], first["lat"]) == (datetime(2018, 9, 16, 8), 115.5, 20.5)
    assert (first["agency"], first["grade"], first["wind_force"], first["pressure"]) == (
        "CMA",
        "severe_typhoon",
        15,
        940,
    )
    assert last.keys().isdisjoint({"grade", "wind_speed"})
    assert built.disasters() == ["山竹-2018"]


def test_a_track_of_another_year_is_left_alone_and_its_own_gives_the_number(tmp_path):
    unnumbered = (LANDFALL[0], LANDFALL[1].replace("今年第22号", ""))
    built = Built(unnumbered, outage("第22号[台风:Typhoon]", "2018-10-20 08:00"), tracks=read_tracks(written(tmp_path)))
    assert built.filed("PowerOutage") == [("山竹-2018", "江门市")]
    earlier = read_tracks(written(tmp_path, TRACK.replace("\n2018", "\n2013")))
    assert [state["basis"] for state in Built(LANDFALL, tracks=earlier).nodes("TyphoonState")] == ["reported"]


def test_a_track_saved_by_notepad_reads_the_same(tmp_path):
    clean = read_tracks(written(tmp_path))
    assert read_tracks(written(tmp_path, "\ufeff" + TRACK.replace("\n", " \r\n") + "\r\n")) == clean


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("time,lon,lat\n", "line 1 is not a storm's header"),
        (TRACK.rsplit("2018091618", 1)[0], "line 3 is cut short"),
        (TRACK.replace("2018091600", "2018139900"), "line 4 is not a time"),
        (TRACK.encode("utf-16"), "not plain text"),
    ],
    ids=["empty", "a table", "cut", "no such day", "UTF-16"],
)
def test_a_bad_track_is_refused_before_anything_is_stored(tmp_path, content, message):
    with pytest.raises(StormChainError, match=message):
        Workspace(tmp_path / "workspace").add(tracks=[written(tmp_path, content)])
    assert not (tmp_path / "workspace").exists()


def test_a_workspace_remembers_a_track_and_takes_it_once(tmp_path):
    posts, workspace = tmp_path / "posts.jsonl", Workspace(tmp_path / "workspace")
    text = "今年第22号台风“山竹”于9月16日17时在广东台山登陆，造成多地停电。"
    posts.write_text(f'{{"id": "1", "time": "2018-09-16 18:00", "text": "{text}"}}', "utf-8")
    workspace.add(tracks=[written(tmp_path)] * 2)
    workspace.add(posts)
    assert [row["basis"] for row in workspace.rows("track").rows].count("best_track") == 2
    with pytest.raises(StormChainError, match=r"no best track 2019.*2018"):
        workspace.remove_tracks("Mangkhut", "2019")
    assert workspace.remove_tracks("2018 mangkhut") == 1
    assert "best_track" not in [row["basis"] for row in workspace.rows("track").rows]
