"""In the examples, [an event] and <a place> are spans."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.grounding.figures import measure_events
from extraction.records import Span
from ontology.owl import load_schema

SCHEMA = load_schema()


def by_event(kind, marked):
    text, spans = "", []
    for part in re.split(r"(<.*?>|\[.*?\])", marked if "[" in marked else f"[{marked}]"):
        words = part.strip("<>[]")
        if part.startswith("<"):
            spans.append(Span(len(text), len(text) + len(words), "place"))
        elif part.startswith("["):
            spans.append(Span(len(text), len(text) + len(words), SCHEMA.classes[kind].element, kind, "occurred"))
        text += words
    found = measure_events(text, spans, SCHEMA)
    return [found.get(index, ()) for index, span in enumerate(spans) if span.kind]


def measures(kind, marked):
    return [measure for event in by_event(kind, marked) for measure in event]


@pytest.mark.parametrize(
    ("kind", "phrase", "low", "value", "unit"),
    [
        ("Relocation", "转移村民3万4", None, 34_000, "人"),
        ("Trapped", "两位老人被困", None, 2, "人"),
        ("Trapped", "四个孩子被困", None, 4, "人"),
        ("Affected", "受灾人口达6.2万", None, 62_000, "人"),
        ("Affected", "3～5万人受灾", 30_000, 50_000, "人"),
        ("Affected", "8000到1万人受灾", 8000, 10_000, "人"),
        ("BuildingDamage", "五六间房屋倒塌", 5, 6, "间"),
        ("CropLoss", "4.5万亩稻田被淹", None, 3000, "公顷"),
        ("CropLoss", "受灾面积3.2千公顷", None, 3200, "公顷"),
        ("EconomicLoss", "损失1,250万元", None, 12_500_000, "元"),
        ("Supplies", "捐款两个亿", None, 200_000_000, "元"),
        ("Waterlogging", "水深60公分", None, 0.6, "米"),
        ("Waterlogging", "水深一米二", None, 1.2, "米"),
        ("Waterlogging", "积水半米", None, 0.5, "米"),
        ("Waterlogging", "积水80厘米至1.5米", 0.8, 1.5, "米"),
        ("Rainstorm", "雨量30-70mm", 30, 70, "毫米"),
        ("Gale", "阵风九到十一级", 9, 11, "级"),
        ("Gale", "风速31m/s", None, 31, "米/秒"),
        ("Typhoon", "风速每小时180公里", None, 50, "米/秒"),
        ("Typhoon", "气压962百帕", None, 962, "百帕"),
        ("Typhoon", "气压962hPa", None, 962, "百帕"),
        ("Suspension", "取消76个航班", None, 76, "架次"),
    ],
)
def test_figures_come_in_base_units(kind, phrase, low, value, unit):
    assert [(found.low, found.value, found.unit) for found in measures(kind, phrase)] == [(low, value, unit)]


@pytest.mark.parametrize(
    ("marked", "bound"),
    [
        ("[300余人被困]", "over"),
        ("[三百多人被困]", "over"),
        ("至少[300人被困]", "over"),
        ("[被困300人]以上", "over"),
        ("[上百人被困]", "over"),
        ("[近300人被困]", "about"),
        ("[被困300人左右]", "about"),
        ("[不足300人被困]", "under"),
        ("[被困不超过300人]", "under"),
        ("桥附近[300人被困]", "exact"),
        ("山上[300人被困]", "exact"),
    ],
)
def test_a_figure_keeps_its_bound(marked, bound):
    assert [found.bound for found in measures("Trapped", marked)] == [bound]


@pytest.mark.parametrize(
    ("kind", "marked", "expected"),
    [
        ("Casualty", "4死9伤", {"fatalities": 4, "injuries": 9}),
        ("Casualty", "[4死][9伤][2失联]", {"fatalities": 4, "injuries": 9, "missing": 2}),
        ("Casualty", "死亡4人受伤9人", {"fatalities": 4, "injuries": 9}),
        ("Casualty", "[6人遇难]、[8人失联]", {"fatalities": 6, "missing": 8}),
        ("Casualty", "[6人]不幸遇难", {"fatalities": 6}),
        ("Casualty", "伤亡7人", {"casualties": 7}),
        ("Casualty", "7人死伤", {"casualties": 7}),
        ("Casualty", "死亡失踪7人", {"casualties": 7}),
        ("Rainstorm", "最大小时雨量88毫米", {"hourly_rainfall": 88}),
        ("Rainstorm", "24小时雨量88毫米", {"rainfall": 88}),
        ("Flood", "超警戒水位0.7米", {"above_warning_level": 0.7}),
        ("Relocation", "转移52户160人", {"households_relocated": 52, "people_relocated": 160}),
        ("Rescue", "[出动40人]，[救出12人]", {"responders": 40, "people_rescued": 12}),
        ("Typhoon", "以[每小时18公里]的速度北上", {"moving_speed": 5}),
    ],
)
def test_the_nearest_cue_names_the_property(kind, marked, expected):
    assert {found.property: found.value for found in measures(kind, marked)} == expected


@pytest.mark.parametrize(
    ("kind", "marked", "values"),
    [
        ("Casualty", "[死亡]人数已升至21人", [[21]]),
        ("Casualty", "21人不幸[遇难]", [[21]]),
        ("Casualty", "3人[死亡]5人[受伤]", [[3], [5]]),
        ("Casualty", "[死亡]3人[受伤]5人", [[3], [5]]),
        ("Casualty", "有人[受伤]，全村有800人", [[]]),
        ("Typhoon", "[最大风力13级]（40米/秒）", [[13, 40]]),
        ("Typhoon", "[最大风力13级]（[40米/秒]）", [[13], [40]]),
        ("Affected", "1[2.5万人受灾]", [[125_000]]),
        ("Affected", "[受灾12].5万人", [[125_000]]),
        ("Repair", "出动260人，连夜[抢修]", [[260]]),
        ("Repair", "出动260人。连夜[抢修]", [[]]),
    ],
)
def test_a_figure_beside_a_span_goes_to_one_event(kind, marked, values):
    assert [[found.value for found in event] for event in by_event(kind, marked)] == values


@pytest.mark.parametrize(
    ("marked", "partial"),
    [
        ("新增[2人死亡]，累计[9人死亡]", [True, False]),
        ("[死亡人数增加至9人]", [False]),
        ("[9人死亡]，其中[2人因抢险牺牲]", [False, True]),
        ("[9人死亡]，其中<东河镇>[2人死亡]", [False, True]),
        ("[9人死亡]，其中<东河县>[2人死亡]", [False, False]),
        ("[伤亡9人]，其中[2人死亡]", [False, False]),
    ],
)
def test_additions_and_parts_are_not_totals(marked, partial):
    assert [found.partial for found in measures("Casualty", marked)] == partial


@pytest.mark.parametrize(
    ("kind", "marked"),
    [
        ("Relocation", "统一[转移群众]"),
        ("Relocation", "统一人员转移"),
        ("Relocation", "一人一车转移"),
        ("Rescue", "奔赴一线救援"),
        ("Typhoon", "第14号台风"),
        ("Typhoon", "四级飓风"),
        ("Activation", "一级响应"),
        ("PowerOutage", "30%用户停电"),
        ("Suspension", "G1402次列车停运"),
        ("EconomicLoss", "损失300万美元"),
        ("EconomicLoss", "损失新台币300万元"),
        ("EconomicLoss", "损失3亿菲律宾比索"),
        ("TrafficDamage", "[车辆被淹] 千万不要点火"),
        ("BuildingDamage", "四处[漏水]"),
        ("Rainstorm", "[降雨]十多个小时"),
    ],
)
def test_words_codes_shares_and_foreign_money_are_no_figures(kind, marked):
    assert measures(kind, marked) == []


WORDS = [*"0159.,一两三十百万亿几半多余至-人米级个元死伤约（），。", "其中", "新增", "每小时", "公里", "毫米"]


@st.composite
def tagged_texts(draw):
    text = "".join(draw(st.lists(st.sampled_from(WORDS) | st.characters(), min_size=1, max_size=20)))
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    kinds = st.sampled_from(["Casualty", "Typhoon", "Flood", "Convection", "Unknown", None])
    return text, [Span(start, end, "impact", draw(kinds)) for start, end in pairwise(cuts)]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(tagged_texts())
def test_any_text_gives_only_measures_that_the_class_has(tagged):
    text, spans = tagged
    for index, found in measure_events(text, spans, SCHEMA).items():
        allowed = {(each.name, each.unit) for each in SCHEMA.classes[spans[index].kind].properties}
        assert found
        assert all((each.property, each.unit) in allowed and (each.low or 0) <= each.value for each in found)
