"""What an edit of the ontology does to texts that were tagged before it."""

import pytest
from msgspec.structs import replace

from extraction.grounding.edits import untouched
from extraction.grounding.grounder import Grounder
from extraction.records import Document
from ontology.owl import load_schema
from tests.marked import grounder, unmark
from tests.ontology_edits import TAILINGS, edited, leaf

SNOW = leaf(":Snow", ":Hazard", "暴雪")
VOLUME = ':volume a owl:DatatypeProperty ; rdfs:domain :WaterWorksDamage ; :unit "立方米" .'
GROUNDER = Grounder(edited(TAILINGS + SNOW + VOLUME).schema)


def read(marked, by=GROUNDER):
    text, tagging = unmark(marked)
    return text, by.ground(Document("1", None, text), tagging)


@pytest.mark.parametrize(
    ("marked", "spans"),
    [
        ("矿区尾砂外泄", "尾砂外泄:尾砂外泄"),
        ("[尾矿库尾砂外泄:WaterWorksDamage]", "尾矿库尾砂外泄:尾砂外泄"),
        ("[矿区尾砂外泄:BuildingDamage]", "矿区尾砂外泄:尾砂外泄"),
        ("[尾砂外泄:Control]", "尾砂外泄:尾砂外泄"),
        ("[高州市尾砂:place][外泄:Flood]", "高州市:place 尾砂外泄:尾砂外泄"),
        ("[尾砂外泄致3人死亡:Casualty]", "尾砂外泄:尾砂外泄 致3人死亡:Casualty"),
        ("[厂房被暴雪压塌:BuildingDamage]", "暴雪:Snow 压塌:BuildingDamage"),
        ("尾砂外泄，[3处塌方:Landslide]", "尾砂外泄:尾砂外泄 3处塌方:Landslide"),
        ("[特大暴雪:Rainstorm]", "特大暴雪:Snow"),
        ("[暴雪橙色预警:Warning]", "暴雪橙色预警:Warning"),
        ("[暴雪娱乐公司:org]", "暴雪娱乐公司:org"),
    ],
)
def test_a_new_wording_is_found_however_the_tagger_cut_it(marked, spans):
    text, reading = read(marked)
    assert " ".join(f"{text[s.start : s.end]}:{s.kind or s.element}" for s in reading.spans) == spans


@pytest.mark.parametrize(
    ("marked", "status"),
    [("未发生尾砂外泄", "negated"), ("警惕尾砂外泄", "possible"), ("[尾砂外泄:Flood?]", "possible")],
)
def test_it_takes_its_status_from_cues_or_from_the_tagger(marked, status):
    assert [mention.status for mention in read(marked)[1].mentions] == [status]


@pytest.mark.parametrize("marked", ["[暴雨:Rainstorm]导致尾砂外泄", "[暴雨:Rainstorm>a]之后[尾砂:Flood][外泄:Flood<a]"])
def test_it_takes_its_cause_from_cues_or_from_the_tagger(marked):
    assert read(marked)[1].causes == ((0, 1),)


@pytest.mark.parametrize(
    "marked",
    [
        "尾砂外泄约2万立方米",
        "尾砂外泄，约2万立方米",
        "尾砂外泄，约[2万立方米:Control]",
        "[尾砂外泄:WaterWorksDamage]，总量约2万立方米",
        "约2万立方[米尾砂:place]外泄",
    ],
)
def test_a_new_property_takes_its_figures(marked):
    (mention,) = read(marked)[1].mentions
    assert [(m.property, m.value, m.bound) for m in mention.measures] == [("volume", 20_000, "about")]


@pytest.mark.parametrize(
    "marked", ["尾砂外泄。库容2万立方米", "尾砂外泄，据了解，库容2万立方米", "尾砂外泄，300人围观"]
)
def test_it_leaves_a_figure_that_is_further_off_or_in_another_unit(marked):
    assert [mention.measures for mention in read(marked)[1].mentions] == [()]


@pytest.mark.parametrize(
    ("marked", "counts"),
    [
        ("[随州:place]下暴雪了", True),
        ("尾砂外泄约2万立方米", True),
        ("暴雪的新游戏上线了", False),
        ("[随州:place]的[暴雨:Rainstorm]戏真好看", False),
    ],
)
def test_an_irrelevant_text_counts_if_it_places_or_measures_a_new_class(marked, counts):
    text, tagging = unmark(marked)
    assert GROUNDER.ground(Document("1", None, text), replace(tagging, relevant=False)).relevant == counts


@pytest.mark.parametrize(
    ("edit", "kind", "element"),
    [
        ({"deleted": ["Waterlogging"]}, "HydrologicalHazard", "hazard"),
        ({"renamed": {"Waterlogging": "Ponding"}}, "Ponding", "hazard"),
        (
            {
                "dropped": ":Waterlogging rdfs:subClassOf :HydrologicalHazard .",
                "added": ":Waterlogging rdfs:subClassOf :Impact .",
            },
            "Waterlogging",
            "impact",
        ),
    ],
)
def test_the_taggers_class_follows_the_edit(edit, kind, element):
    (span,) = read("[水漫金山:Waterlogging]", Grounder(edited(**edit).schema))[1].spans
    assert (span.kind, span.element) == (kind, element)


TEXTS = [
    "[暴雨:Rainstorm]导致尾砂外泄",
    "[水库垮坝:WaterWorksDamage]约5000立方米",
    "[大风:Gale]刮了一夜。受此影响，全镇[停电:PowerOutage]",
    "[暴雪橙色预警:Warning]",
    "[树都横了:TreeFall]",
    "[台风:Typhoon][登岸:action]",
]


@pytest.mark.parametrize(
    ("edit", "touched"),
    [
        ({"added": TAILINGS}, [0]),
        ({"added": VOLUME}, [1]),
        ({"added": ":Gale :mayNotInduce :PowerOutage ."}, [2]),
        ({"added": SNOW}, [3]),
        ({"deleted": ["TreeFall"]}, [4]),
        ({"added": ':landfall skos:altLabel "登岸" .'}, [0, 1, 2, 3, 4, 5]),
    ],
)
def test_only_the_texts_that_an_edit_can_touch_are_grounded_again(edit, touched):
    schema = edited(**edit).schema
    holds, found = untouched(load_schema(), schema), []
    for n, (text, tagging) in enumerate(map(unmark, TEXTS)):
        document = Document("1", None, text)
        if holds(document, tagging, before := grounder().ground(document, tagging)):
            assert Grounder(schema).ground(document, tagging) == before
        else:
            found.append(n)
    assert found == touched
