from datetime import datetime, timedelta

import pytest

from kg.copies import copy_groups

DAY = datetime(2021, 7, 20)
BULLETIN = "市防汛指挥部提醒广大市民，强降雨期间请尽量减少外出，远离河道、桥洞和地下车库，遇到险情及时报警求助"


def groups(texts, *, days=(0, 0), facts=(0, 0)):
    return copy_groups(texts, [DAY + timedelta(day) for day in days], facts)


@pytest.mark.parametrize(
    "copy",
    [
        BULLETIN,
        BULLETIN + "。转发",
        "@用户 " + BULLETIN + " http://t.cn/abc",
        BULLETIN.replace("强降雨期间", "強降雨期間"),
    ],
)
def test_a_lightly_changed_text_is_a_copy(copy):
    assert groups([BULLETIN, copy]) == [[0, 1]]


def test_half_a_text_is_no_copy():
    assert groups([BULLETIN, BULLETIN[:25]]) == [[0], [1]]


def test_copies_must_share_their_facts():
    assert groups([BULLETIN, BULLETIN], facts=(1, 2)) == [[0], [1]]


@pytest.mark.parametrize(
    ("text", "days", "count"), [("雨好大", 1, 1), ("雨好大", 20, 2), (BULLETIN, 20, 1), (BULLETIN, 365, 2)]
)
def test_the_same_words_long_afterwards_are_a_new_text(text, days, count):
    assert len(groups([text, text], days=(0, days))) == count


def test_the_earliest_comes_first():
    assert groups([BULLETIN, BULLETIN + "啊"], days=(3, 1)) == [[1, 0]]
