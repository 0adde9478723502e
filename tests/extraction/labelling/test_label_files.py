import json

import pytest

from extraction.labelling.files import holds_labels, read_labels
from ontology.errors import StormChainError
from ontology.owl import load_schema
from tests.marked import unmark

SPAN = {"start": 0, "end": 2, "element": "hazard", "class": "Rainstorm", "status": "occurred"}
BIO = "郑 B-LOC\n州 I-LOC\n暴 B-STF\n雨 I-STF\n导 O\n致 O\n停 B-SZQ\n电 I-SZQ\n\n\n无\tO\n伤亡\tB-Casualty\n"


def read(tmp_path, content):
    (tmp_path / "labels").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_labels(tmp_path / "labels", load_schema())


@pytest.mark.parametrize(
    "content", [BIO, BIO.replace("\n", "\r\n"), "\ufeff" + BIO, BIO.replace("LOC", "ns").replace("STF", "hazard")]
)
def test_bio_spans_get_their_classes_statuses_and_causes(content, tmp_path):
    wanted = map(unmark, ["[郑州:place][暴雨:Rainstorm>a]导致[停电:PowerOutage<a]", "无[伤亡:Casualty!]"])
    found = [(row.text, row.spans, row.causes) for row in read(tmp_path, content)]
    assert found == [(text, tagging.spans, tagging.causes) for text, tagging in wanted]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("暴 B-STF\n雨\n", "row 2: write a character"),
        ("暴 B-PER\n", "row 1: the tag B-PER names no element"),
        ("暴 B-STF\n".encode("gb18030"), "not in UTF-8"),
        ('{"text": "暴雨"}', "holds no labels"),
        ("", "holds no labels"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, message, tmp_path):
    with pytest.raises(StormChainError, match=message):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"spans": [SPAN | {"end": 9}]}, "outside the text"),
        ({"spans": [SPAN | {"class": "Drizzle"}]}, "no hazard class called Drizzle"),
        ({"spans": [SPAN | {"status": None}]}, "needs a status"),
        ({"spans": [SPAN, SPAN]}, "overlap"),
        ({"causes": [[0, 1]]}, "not there"),
        ({"relevant": "yes"}, "Expected `bool"),
        ({"relevant": None, "spans": None}, "no label"),
    ],
)
def test_a_bad_label_is_refused_with_its_row(change, message, tmp_path):
    good = {"text": "暴雨来了", "relevant": True, "spans": [SPAN]}
    with pytest.raises(StormChainError, match=f"row 2: .*{message}"):
        read(tmp_path, f"{json.dumps(good)}\n{json.dumps(good | change)}")


def test_a_table_of_posts_holds_no_labels(tmp_path):
    (tmp_path / "posts.csv").write_text("id,text\n1,暴雨 O\n")
    assert not holds_labels(tmp_path / "posts.csv")
