import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.folding import fold
from extraction.sentences import pieces, sentences


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("颱風登陸", "台风登陆"),
        ("１２．５ｍｍ", "12.5mm"),
        ("⻑江隨著降雨顯著上漲，衞生部門瞭解", "长江随着降雨显著上涨，卫生部门了解"),
        ("村民张著群", "村民张著群"),
        ("織篢站", "织篢站"),
        ("⻔头沟⼤⾬", "门头沟大雨"),
        ("深\u200b圳，停电！", "深 圳，停电！"),
    ],
)
def test_folding_gives_one_spelling(text, folded):
    assert fold(text) == folded


@given(st.text())
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


@given(st.text("雨水。，！\n”a/@"), st.integers(1, 12))
def test_sentences_and_pieces_cover_the_text(text, limit):
    for cuts in (sentences(text), pieces(text, limit)):
        assert "".join(text[start:end] for start, end in cuts) == text
    assert all(end - start <= limit for start, end in pieces(text, limit))


def test_a_quoted_post_starts_a_sentence():
    assert sentences("小心//@甲:路断了。1/3被淹") == [(0, 2), (2, 11), (11, 16)]


def test_a_long_text_is_cut_after_a_sentence_rather_than_a_clause():
    assert pieces("昨天下了暴雨。路上，全是积水", 12) == [(0, 7), (7, 14)]
