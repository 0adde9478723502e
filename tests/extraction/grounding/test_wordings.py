from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.grounding.wordings import Wordings
from extraction.records import Span, Tagging
from ontology.owl import load_schema

SCHEMA = load_schema()
WORDINGS = Wordings(SCHEMA)


def span(text, words, kind, status="occurred"):
    start = text.index(words)
    if kind not in SCHEMA.classes:
        return Span(start, start + len(words), kind)
    return Span(start, start + len(words), SCHEMA.classes[kind].element, kind, status)


def refined(text, *spans, wordings=WORDINGS):
    found = wordings.refine(text, Tagging(True, spans)).spans
    return [(text[span.start : span.end], span.kind) for span in found]


def with_subclass(parent, wording):
    base = SCHEMA.classes[parent]
    leaf = replace(base, name="New", ancestors=(parent, *base.ancestors), wordings=(wording,))
    return Wordings(replace(SCHEMA, classes=SCHEMA.classes | {"New": leaf}))


def test_an_irrelevant_text_gets_nothing():
    assert WORDINGS.refine("这首歌叫泥石流", Tagging(False)) == Tagging(False)


def test_the_longest_wording_is_added():
    assert refined("🌧️气象台发布暴雨红色预警") == [("暴雨红色预警", "Warning")]


@pytest.mark.parametrize(
    "text", ["救援人员到了", "检查排水系统", "新建监测站", "带上搜救犬", "看完泪水决堤", "肺积水住院", "转移话题"]
)
def test_common_words_and_lookalikes_are_not_added(text):
    assert refined(text) == []


def test_a_wording_inside_a_place_is_left_alone():
    text = "积水潭桥很堵"
    assert refined(text, span(text, "积水潭桥", "place")) == [("积水潭桥", None)]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("村里发生泥石流", "occurred"),
        ("大水将道路冲成泥石流", "occurred"),
        ("好不容易躲过泥石流", "occurred"),
        ("山区可能发生泥石流", "possible"),
        ("泥石流风险较高", "possible"),
        ("预计今晚雨势加大，山区有泥石流", "possible"),
        ("预计今晚雨停。山区发生泥石流", "occurred"),
        ("预计今晚雨势加大，市里启动应急响应", "occurred"),
        ("全县未发生泥石流", "negated"),
        ("水库溃坝系谣言", "negated"),
        ("路面积水已退", "ended"),
        ("市里解除暴雨预警", "ended"),
        ("市里将于今晚解除暴雨预警", "possible"),
    ],
)
def test_an_added_span_takes_its_status_from_cues(text, status):
    assert [span.status for span in WORDINGS.refine(text, Tagging(True)).spans] == [status]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("暴雨引发山洪、泥石流", ["暴雨>山洪", "暴雨>泥石流"]),
        ("暴雨引发山洪，导致停电", ["暴雨>山洪", "山洪>停电"]),
        ("狂风和暴雨造成停电", ["狂风>停电", "暴雨>停电"]),
        ("受台风“海燕”影响，全市停课", ["台风>停课"]),
        ("因内涝实施交通管制", ["内涝>交通管制"]),
        ("暴雨过后停电", []),
        ("暴雨造成不便。小区停电", []),
        ("暴雨造成不便，工人连夜清淤", []),
        ("停电导致暴雨", []),
    ],
)
def test_added_spans_are_linked_as_the_sentence_states(text, links):
    tagging = WORDINGS.refine(text, Tagging(True))
    words = [text[span.start : span.end] for span in tagging.spans]
    assert [f"{words[cause]}>{words[effect]}" for cause, effect in tagging.causes] == links


def test_the_taggers_links_follow_their_spans_and_are_not_second_guessed():
    text = "海水倒灌。狂风吹倒大树。暴雨导致停电"
    marked = [("狂风", "Gale"), ("吹倒大树", "TreeFall"), ("暴雨", "Rainstorm"), ("停电", "PowerOutage")]
    spans = tuple(span(text, *mark) for mark in marked)
    tagging = WORDINGS.refine(text, Tagging(True, spans, ((0, 1),)))
    assert (tagging.spans[1:], tagging.causes) == (spans, ((1, 2),))


@pytest.mark.parametrize(
    ("text", "words", "tagged", "expected"),
    [
        ("沿岸有风暴潮", "风暴潮", "Typhoon", ("风暴潮", "StormSurge")),
        ("沿岸海水倒灌", "倒灌", "Flood", ("海水倒灌", "SeawaterIntrusion")),
        ("发生特大泥石流", "特大泥石流", "Landslide", ("特大泥石流", "DebrisFlow")),
        ("路段塌方", "塌方", "TrafficDamage", ("塌方", "Landslide")),
        ("暴雨和其他警示", "暴雨", "Warning", ("暴雨", "Warning")),
        ("还有300多户停水", "300多户停水", "PowerOutage", ("300多户停水", "WaterOutage")),
        ("港外浪高5米", "浪高5米", "Waterlogging", ("浪高5米", "HugeWave")),
        ("农业损失90万元", "农业损失90万元", "EconomicLoss", ("农业损失90万元", "EconomicLoss")),
        ("早稻受灾", "早稻受灾", "CropLoss", ("早稻受灾", "CropLoss")),
        ("最大风力12级", "最大风力12级", "Typhoon", ("最大风力12级", "Typhoon")),
    ],
)
def test_a_class_is_corrected_only_when_the_wording_is_clear(text, words, tagged, expected):
    assert refined(text, span(text, words, tagged)) == [expected]


@pytest.mark.parametrize(
    ("text", "words", "kind", "status"),
    [
        ("塌方未造成人员受伤", "人员受伤", "Casualty", "negated"),
        ("网传东湖大堤决口，警方称消息不实", "决口", "WaterWorksDamage", "negated"),
        ("网传东湖大堤决口，现场正在抢险", "决口", "WaterWorksDamage", "occurred"),
        ("气象台已解除台风蓝色预警", "台风蓝色预警", "Warning", "ended"),
    ],
)
def test_a_plain_denial_or_lifting_overrules_the_tagger(text, words, kind, status):
    found = WORDINGS.refine(text, Tagging(True, (span(text, words, kind),))).spans
    assert [span.status for span in found if span.kind == kind] == [status]


def test_a_corrected_span_keeps_its_status():
    tagging = Tagging(True, (span("风暴潮", "风暴潮", "Flood", "possible"),))
    assert WORDINGS.refine("风暴潮", tagging).spans == (Span(0, 3, "hazard", "StormSurge", "possible"),)


def test_a_new_class_is_found_in_any_spelling_and_narrows_its_parent():
    text, wordings = "两处尾砂外泄", with_subclass("WaterWorksDamage", "尾砂外洩")
    assert refined(text, wordings=wordings) == [("尾砂外泄", "New")]
    assert refined(text, span(text, text, "WaterWorksDamage"), wordings=wordings) == [(text, "New")]


@pytest.mark.parametrize(("words", "kind"), [("暴雨天气", "Rainstorm"), ("怪事", "Hazard")])
def test_a_class_that_the_ontology_lacks_goes_by_word2vec_or_else_to_its_root(words, kind):
    unknown = Span(0, len(words), "hazard", "Unknown", "occurred")
    assert refined(words + "导致停电", unknown) == [(words, kind), ("停电", "PowerOutage")]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["暴雨", "预警", "海水", "倒灌", "导致", "停电", "受", "影响", "、", "。"])), st.data())
def test_spans_stay_ordered_and_links_stay_in_range(words, data):
    text = "".join(words)
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    spans = tuple(Span(start, end, "hazard", "Flood", "occurred") for start, end in list(pairwise(cuts))[::2])
    tagging = WORDINGS.refine(text, Tagging(True, spans, ((0, 1),) if len(spans) > 1 else ()))
    assert len(tagging.spans) >= len(spans)
    assert all(first.end <= second.start for first, second in pairwise(tagging.spans))
    assert all(0 <= cause < effect < len(tagging.spans) for cause, effect in tagging.causes)
