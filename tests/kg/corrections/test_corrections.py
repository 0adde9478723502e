import dataclasses
from datetime import datetime

import pytest

from extraction.labelling.files import read_labels
from kg.workspace.building import preview
from ontology.owl import load_schema
from stormchain import StormChainError
from tests.marked_workspace import MarkedWorkspace

OUTAGE = (
    "[今天:time]台风[山竹:name]带来的[大风:Gale>a]导致[台山市:place][3万户停电:PowerOutage<a]，"
    "街上一片漆黑，大家都在等消息"
)
POSTS = [
    ("1", "2018-09-16 18:00", OUTAGE),
    ("2", "2018-09-16 19:00", "[台风:Typhoon][山竹:name]来了，[台山市:place]我家也[停电:PowerOutage]了"),
    ("3", "2018-09-16 20:00", "[台风:Typhoon][山竹:name]致[深圳市:place][330人死亡:Casualty]"),
    ("4", "2018-09-16 21:00", "[台风:Typhoon][山竹:name]过后，[深圳市:place]已有[100人死亡:Casualty]"),
    ("5", "2018-09-17 09:00", "受[台风:Typhoon][山竹:name]影响，[珠海市:place]、[中山市:place]出现[内涝:Waterlogging]"),
    ("6", "2018-09-17 10:00", "[台风:Typhoon][山竹:name]逼近，[明天:time][阳江市:place]可能有[滑坡:Landslide?]"),
    ("7", "2021-07-20 18:00", "[今天:time][郑州市:place]下了[暴雨:Rainstorm]"),
    ("8", "2021-07-22 18:00", "[今天:time][新乡市:place]发生[洪水:Flood]"),
    ("9", "2021-07-21 18:00", "[今天:time][邯郸市:place]也是[暴雨:Rainstorm]"),
]
MORE = ("10", "2018-09-16 22:00", "[台风:Typhoon][山竹:name]真厉害，[台山市:place]到现在还在[停电:PowerOutage]")
HENAN, HEBEI = "河南暴雨-2021-07-20", "河北暴雨-2021-07-21"


@pytest.fixture
def workspace(tmp_path):
    return MarkedWorkspace(tmp_path / "workspace", *POSTS)


def disasters(workspace):
    return {disaster.id: disaster.events for disaster in workspace.disasters()}


def test_a_rejected_event_stays_out_as_texts_add_to_it_until_it_is_undone(workspace, tmp_path):
    row = workspace.corrections.reject(workspace.id("台山市PowerOutage"))
    workspace.post(MORE)
    assert "台山市PowerOutage" not in workspace.events()
    assert workspace.corrections.list() == [row]
    assert (row.number, row.action, row.subject, row.applies) == (1, "reject", "台山市 停电", True)
    workspace.corrections.undo(1)
    untouched = MarkedWorkspace(tmp_path / "untouched", *POSTS)
    untouched.post(MORE)
    assert workspace.graph() == untouched.graph()


def test_a_rejected_mention_leaves_the_event_to_its_other_texts(workspace):
    workspace.corrections.reject(workspace.id("台山市PowerOutage"), "1")
    workspace.post(MORE)
    outage = workspace.events()["台山市PowerOutage"]
    assert (outage["sources"], outage.get("households")) == (2, None)


def test_one_place_of_a_list_is_corrected_alone(workspace):
    workspace.corrections.reject(workspace.id("珠海市Waterlogging"))
    assert [name for name in workspace.events() if "Waterlogging" in name] == ["中山市Waterlogging"]


def test_a_correction_follows_its_text_to_a_longer_copy(workspace):
    workspace.corrections.reject(workspace.id("台山市PowerOutage"), "1")
    assert workspace.post(("11", "2018-09-16 23:00", f"转：{OUTAGE}")).copies == 1
    assert workspace.events()["台山市PowerOutage"]["sources"] == 1


def test_a_correction_follows_a_quoted_post_to_its_original(tmp_path):
    workspace = MarkedWorkspace(tmp_path, *POSTS[1:])
    quoted = workspace.known(OUTAGE)
    workspace.post(("11", "2018-09-16 19:00", "保重", {"parent_text": quoted}))
    [report] = [found for found in workspace.corrections.find("一片漆黑") if found.type == "PowerOutage"]
    workspace.corrections.reject(report.event, report.document)
    assert not workspace.post(POSTS[0]).lapsed_corrections
    assert workspace.events()["台山市PowerOutage"]["sources"] == 1


def test_a_correction_outlasts_tags_that_shift(workspace):
    workspace.corrections.reject(workspace.id("台山市PowerOutage"), "2")
    workspace.fingerprint = "newer"
    workspace.post(("2", "2018-09-16 19:00", POSTS[1][2].replace("我家也[停电", "[我家也停电")))
    assert workspace.events()["台山市PowerOutage"]["sources"] == 1


@pytest.mark.parametrize("link", [("台山市Gale", "台山市PowerOutage"), ("Typhoon", "台山市Gale")])
def test_a_rejected_link_is_neither_stated_nor_inferred_again(workspace, link):
    assert link in workspace.links()
    workspace.corrections.reject_link(*map(workspace.id, link))
    workspace.post(("11", "2018-09-16 23:00", "[山竹:name]的[大风:Gale>a]让[台山市:place][停电:PowerOutage<a]了"))
    assert link not in workspace.links()
    assert set(link) < set(workspace.events())


def test_a_cyclone_can_be_rejected_without_its_disaster(workspace):
    before = set(workspace.events())
    workspace.corrections.reject(workspace.id("Typhoon"))
    assert set(workspace.events()) == before - {"Typhoon"}


@pytest.mark.parametrize(
    ("change", "label", "name", "shown"),
    [
        ({"kind": "WaterOutage"}, "Event", "台山市WaterOutage", {}),
        ({"kind": "停水"}, "Event", "台山市WaterOutage", {}),
        ({"place": "恩平"}, "Event", "恩平市PowerOutage", {"households": 30000}),
        ({"place": ""}, "Event", "PowerOutage", {}),
        ({"time": "2018-09-15 17:00"}, "Event", "台山市PowerOutage", {"start_time": datetime(2018, 9, 15, 17)}),
        ({"time": "2018-09-20"}, "Event", "台山市PowerOutage", {"end_time": datetime(2018, 9, 20, 23, 59, 59)}),
        ({"time": "2018-09-14..2018-09-15"}, "Event", "台山市PowerOutage", {"start_time": datetime(2018, 9, 14)}),
        ({"time": ""}, "Event", "台山市PowerOutage", {"time_basis": "posted"}),
        ({"figures": {"households": 3000}}, "Event", "台山市PowerOutage", {"households": 3000}),
        ({"figures": {"households": None}}, "Event", "台山市PowerOutage", {"households": None}),
        ({"status": "negated", "time": ""}, "Denial", "台山市PowerOutage", {}),
    ],
)
def test_a_change_holds_for_the_whole_event_as_it_grows(workspace, change, label, name, shown):
    workspace.corrections.change(workspace.id("台山市PowerOutage"), **change)
    workspace.post(MORE)
    event = workspace.events(label)[name]
    assert {key: event.get(key) for key in shown} == shown
    assert (event["sources"], event["corrected"]) == (3, True)


def test_a_forecast_can_be_said_to_have_occurred(workspace):
    workspace.corrections.change(workspace.id("阳江市Landslide", "Forecast"), status="occurred")
    assert "阳江市Landslide" in workspace.events()
    assert not workspace.events("Forecast")


def test_a_figure_stands_above_those_that_the_user_saw_but_not_above_later_news(workspace):
    workspace.corrections.change(workspace.id("深圳市Casualty"), figures={"fatalities": 33})
    tolls = [workspace.events()["深圳市Casualty"]["fatalities"]]
    for day, toll in ((17, 330), (18, 120)):
        text = f"听说[台风:Typhoon][山竹:name]在[深圳市:place]造成[{toll}人死亡:Casualty]"
        workspace.post((str(day), f"2018-09-{day} 12:00", text))
        tolls.append(workspace.events()["深圳市Casualty"]["fatalities"])
    assert tolls == [33, 33, 120]


def test_one_texts_figure_takes_its_place_in_the_history(workspace):
    workspace.corrections.change(workspace.id("深圳市Casualty"), "3", figures={"fatalities": 33})
    values = workspace.query("MATCH (:Casualty)-[:HAS_FIGURE]->(f) RETURN f.value AS value, f.latest AS latest")
    assert dict(zip(values.value, values.latest, strict=True)) == {33: False, 100: True}


def test_corrections_build_on_each_other(workspace):
    corrections = workspace.corrections
    corrections.change(workspace.id("台山市PowerOutage"), "2", place="恩平")
    corrections.change(workspace.id("台山市PowerOutage"), place="开平市")
    corrections.reject(workspace.id("开平市PowerOutage"))
    workspace.post(MORE)
    assert [name for name in workspace.events() if "PowerOutage" in name] == ["恩平市PowerOutage"]


def test_a_renamed_disaster_keeps_its_name_when_earlier_texts_move_its_first_day(workspace):
    workspace.corrections.rename("河南暴雨", "七二〇")
    workspace.post(("11", "2021-07-19 18:00", "[今天:time][洛阳市:place]下起[暴雨:Rainstorm]"))
    assert disasters(workspace)["七二〇-2021-07-19"] == 3


def test_a_build_can_file_texts_under_a_corrected_name(workspace):
    workspace.corrections.rename(HENAN, "七二〇")
    workspace.post(("11", "2021-07-20 19:00", "小区[停水:WaterOutage]了"), disaster="七二〇")
    assert {id_: n for id_, n in disasters(workspace).items() if "七二〇" in id_} == {"七二〇-2021-07-20": 3}


def test_merged_disasters_take_in_each_others_later_texts(workspace):
    workspace.corrections.merge(HEBEI, HENAN)
    workspace.post(("11", "2021-07-21 19:00", "[今天:time][邢台市:place]下起[暴雨:Rainstorm]"))
    assert {id_: n for id_, n in disasters(workspace).items() if "2021" in id_} == {HENAN: 4}


@pytest.mark.parametrize("where", [{"since": "2021-07-22"}, {"place": "新乡"}])
def test_a_disaster_splits_by_day_or_by_place(workspace, where):
    workspace.corrections.split(HENAN, "豫北洪水", **where)
    workspace.post(("11", "2021-07-22 19:00", "[今天:time][卫辉市:place]到处[内涝:Waterlogging]"))
    assert (disasters(workspace)[HENAN], disasters(workspace)["豫北洪水-2021"]) == (1, 2)


def test_what_is_split_from_a_cyclone_by_place_is_still_its_work(workspace):
    workspace.corrections.split("山竹", "珠海内涝", place="珠海")
    assert {d.id: d.brought_by for d in workspace.disasters()}["珠海内涝-2018"] == "山竹-2018"


def without(name):
    def vary(knowledge):
        classes = {other: kind for other, kind in knowledge.schema.classes.items() if other != name}
        return knowledge._replace(schema=dataclasses.replace(knowledge.schema, classes=classes, fingerprint=name))

    return vary


def test_a_class_that_an_edit_removes_gives_way_to_its_parent(workspace):
    workspace.corrections.change(workspace.id("台山市PowerOutage"), kind="WaterOutage")
    graph, edited = preview(workspace.folder, without("WaterOutage"))
    corrected = [node.properties["type"] for node in graph.nodes if node.properties.get("corrected")]
    assert (corrected, edited.corrector.lapsed) == ([load_schema().classes["WaterOutage"].ancestors[0]], {})


def test_a_rejection_holds_when_an_edit_removes_the_events_class(workspace):
    workspace.corrections.reject(workspace.id("新乡市Flood"))
    graph, edited = preview(workspace.folder, without("Flood"))
    assert not [edge for edge in graph.edges if edge.type == "LOCATED_IN" and edge.target == "place:410700"]
    assert not edited.corrector.lapsed


def test_a_correction_that_no_longer_applies_says_so_and_applies_again_with_its_text(workspace):
    workspace.corrections.reject(workspace.id("新乡市Flood"))
    workspace.texts.remove(posts="8")
    [row] = workspace.corrections.list()
    assert (row.applies, row.subject, workspace.post().lapsed_corrections) == (False, "removed texts", [1])
    assert "no text" in row.reason
    assert not workspace.post(*POSTS).lapsed_corrections
    assert "新乡市Flood" not in workspace.events()


def test_corrected_texts_are_labels_that_training_reads(workspace, tmp_path):
    corrections = workspace.corrections
    corrections.reject_link(workspace.id("台山市Gale"), workspace.id("台山市PowerOutage"))
    corrections.change(workspace.id("台山市PowerOutage"), "2", kind="WaterOutage", status="negated")
    corrections.reject(workspace.id("新乡市Flood"))
    corrections.change(workspace.id("郑州市Rainstorm"), place="洛阳")
    assert corrections.export_labels(tmp_path / "labels.jsonl") == 3
    linked, changed, rejected = read_labels(tmp_path / "labels.jsonl", load_schema())
    assert [(linked.spans[a].kind, linked.spans[b].kind) for a, b in linked.causes] == [("Typhoon", "Gale")]
    assert (changed.spans[-1].kind, changed.spans[-1].status) == ("WaterOutage", "negated")
    assert [span.element for span in rejected.spans] == ["time", "place"]


def test_a_mistake_gets_one_line_and_changes_nothing(workspace, tmp_path):
    corrections, outage, before = workspace.corrections, workspace.id("台山市PowerOutage"), workspace.graph()
    (tmp_path / "mine.jsonl").write_text("mine")
    for message, mistake in {
        "No event has the id": lambda: corrections.reject("nothing"),
        "No text with the id 7": lambda: corrections.reject(outage, "7"),
        "No link leads": lambda: corrections.reject_link(outage, workspace.id("台山市Gale")),
        "Give what is to change": lambda: corrections.change(outage),
        "Did you mean PowerOutage": lambda: corrections.change(outage, kind="PowerOutge"),
        "No place is called": lambda: corrections.change(outage, place="没有这个地方"),
        "may be": lambda: corrections.change(outage, place="朝阳区"),
        "Cannot read the time": lambda: corrections.change(outage, time="昨天"),
        "dates no event": lambda: corrections.change(outage, time="2018-09-16..2018-09-01"),
        "There is no status": lambda: corrections.change(outage, status="maybe"),
        "has no property": lambda: corrections.change(outage, figures={"fatalities": 1}),
        "Give a number": lambda: corrections.change(outage, figures={"households": float("nan")}),
        "from its disaster": lambda: corrections.change(workspace.id("Typhoon"), place="台山"),
        "a name of": lambda: corrections.rename(HENAN, " "),
        "another disaster": lambda: corrections.split("山竹", "山竹", place="珠海"),
        "whole id": lambda: corrections.rename("暴雨", "大水"),
        "one disaster already": lambda: corrections.merge(HENAN, HENAN),
        "nothing of": lambda: corrections.split(HENAN, "别的", place="台山"),
        "no correction 1": lambda: corrections.undo(1),
        "No correction rejects": lambda: corrections.export_labels(tmp_path / "mine.jsonl"),
    }.items():
        with pytest.raises(StormChainError, match=message):
            mistake()
    assert (workspace.graph(), corrections.list()) == (before, [])
