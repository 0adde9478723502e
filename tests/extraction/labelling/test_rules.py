import json

import pytest
from click.testing import CliRunner

from app.cli import cli
from extraction.labelling.dependencies import widen
from extraction.labelling.evaluation import evaluate
from extraction.labelling.labelled import Labelled
from extraction.labelling.rules import RuleAnnotator
from extraction.records import Span, Tagging
from ontology.owl import load_schema
from tests.marked import unmark


@pytest.fixture(scope="module")
def annotator():
    return RuleAnnotator(load_schema())


@pytest.mark.parametrize(
    "marked",
    [
        "[台风:Typhoon]“[木棉:name]”于[9月3日17时:time]在[广东省台山市:place][登陆:action]",
        "[暴雨:Rainstorm>a]造成[12人死亡:Casualty<a]，已[转移群众3.5万人:Relocation]",
        "[郑州市气象台:org]发布[暴雨红色预警:Warning]",
        "[明天:time]可能有[10级大风:Gale?]",
    ],
)
def test_rules_label_the_elements(annotator, marked):
    text, tagging = unmark(marked)
    assert annotator.annotate(text) == Labelled(text, True, tagging.spans, tagging.causes)


def test_rules_do_not_judge_the_relevance_of_a_text_with_no_event(annotator):
    assert annotator.annotate("大家加油").relevant is None


def test_an_impact_takes_in_its_subject_but_not_a_place_or_an_adverb():
    # 台山 沿海 民房 倒塌 严重
    parse = [(2, "ATT"), (2, "ATT"), (3, "SBV"), (-1, "HED"), (3, "CMP")]
    assert widen([Span(0, 1, "place"), Span(3, 4, "impact")], parse) == [Span(0, 1, "place"), Span(1, 4, "impact")]


def test_scores_count_exact_spans_and_only_what_a_row_labels():
    places = (Span(0, 2, "place"), Span(3, 5, "place"))
    labels = [Labelled("", True, places), Labelled("", emotion="fear"), Labelled("", False, ())]
    found = [
        Tagging(True, (places[0], Span(3, 4, "place"), Span(6, 7, "place"))),
        *[Tagging(True, places, (), "fear")] * 2,
    ]
    scores = {score.label: (score.precision, score.recall, score.f1) for score in evaluate(labels, found)}
    assert scores["place"] == pytest.approx((1 / 3, 1 / 2, 0.4))
    assert (scores["relevant"][:2], scores["irrelevant"], scores["fear"]) == ((0.5, 1), (0, 0, 0), (1, 1, 1))


def test_what_annotate_prints_is_a_label_file_that_evaluate_takes(tmp_path):
    (tmp_path / "posts.csv").write_text("text\n郑州市暴雨导致停电\n")
    (tmp_path / "labels.jsonl").write_text(CliRunner().invoke(cli, ["annotate", str(tmp_path / "posts.csv")]).stdout)
    scores = json.loads(CliRunner().invoke(cli, ["evaluate", str(tmp_path / "labels.jsonl"), "--json"]).stdout)
    assert {score["label"]: score["f1"] for score in scores} == dict.fromkeys(
        ["place", "hazard", "impact", "relevant", "mean"], 1
    )
