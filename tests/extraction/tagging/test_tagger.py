from itertools import product

import numpy as np
import pytest

from extraction.tagging.decoding import best_paths
from extraction.tagging.scheme import TAG_COUNT
from extraction.tagging.tagger import Tagger
from ontology.errors import StormChainError

REPORT = "受台风“木棉”影响，昨天夜间湛江市出现特大暴雨，导致3万户停电。"


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


def quotes(text, tagging):
    return [(text[span.start : span.end], span.kind or span.element) for span in tagging.spans]


def test_viterbi_finds_the_best_path_of_every_piece():
    rng = np.random.default_rng(0)
    transitions = rng.normal(size=(TAG_COUNT, TAG_COUNT)).astype(np.float32)
    pieces = [rng.normal(size=(length, TAG_COUNT)).astype(np.float32) for length in (2, 0, 3, 1)]

    def best(scores):
        paths = product(range(TAG_COUNT), repeat=len(scores))
        return list(max(paths, key=lambda p: sum(scores[range(len(p)), p]) + transitions[(0, *p), (*p, 0)].sum()))

    assert best_paths(pieces, transitions) == [best(scores) if len(scores) else [] for scores in pieces]


def test_the_shipped_model_reads_a_report_of_a_storm_that_never_was(tagger):
    [tagging] = tagger.tag([REPORT])
    found = quotes(REPORT, tagging)
    assert {("木棉", "name"), ("昨天夜间", "time"), ("湛江市", "place"), ("3万户停电", "PowerOutage")} <= set(found)
    assert ("Typhoon", "Rainstorm") in {(found[a][1], found[b][1]) for a, b in tagging.causes}


@pytest.mark.parametrize(
    "text", ["", "  \n", "新出的这部电视剧真好看，推荐给大家", "凌晨河北唐山发生4.8级地震，2人受伤"]
)
def test_a_text_on_another_subject_is_irrelevant(tagger, text):
    [tagging] = tagger.tag([text])
    assert not tagging.relevant


def test_tags_do_not_depend_on_the_batch(tagger):
    texts = [REPORT, "郑州地铁因积水停运", REPORT * 30, REPORT, "雨"]
    assert list(tagger.tag(texts)) == [tagging for text in texts for tagging in tagger.tag([text])]


def test_a_long_text_keeps_its_own_offsets(tagger):
    text = "🌀" + REPORT * 40
    [tagging] = tagger.tag([text])
    assert quotes(text, tagging).count(("湛江市", "place")) == 40
    assert max(effect for _, effect in tagging.causes) > len(tagging.spans) - 10


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "model.onnx").write_text("no")
    with pytest.raises(StormChainError, match="is not a model"):
        Tagger(tmp_path / "model.onnx")
