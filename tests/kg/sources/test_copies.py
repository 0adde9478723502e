from datetime import datetime, timedelta

import pytest

from extraction.records import Document, Place, Reading, Tagging
from kg.sources import Record
from tests.kg.sources.at_once import independent_sources
from tests.marked import grounder

DAY = datetime(2021, 7, 20)
BULLETIN = "市防汛指挥部提醒广大市民，强降雨期间请尽量减少外出，远离河道、桥洞和地下车库，遇到险情及时报警求助"


def sources(texts, *, days=(0, 0), places="甲甲"):
    documents = [Document(str(n), DAY + timedelta(days[n]), text) for n, text in enumerate(texts)]
    readings = [Reading(True, places=(Place(place, place, "city"),)) for place in places]
    records = [Record(d.id, d, Tagging(True), reading) for d, reading in zip(documents, readings, strict=True)]
    return independent_sources(records, grounder())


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
    assert len(sources([BULLETIN, copy])) == 1


def test_half_a_text_is_no_copy():
    assert len(sources([BULLETIN, BULLETIN[:25]])) == 2


def test_copies_must_share_their_facts():
    assert len(sources([BULLETIN, BULLETIN], places="甲乙")) == 2


@pytest.mark.parametrize(
    ("text", "days", "count"), [("雨好大", 1, 1), ("雨好大", 20, 2), (BULLETIN, 20, 1), (BULLETIN, 365, 2)]
)
def test_the_same_words_long_afterwards_are_a_new_text(text, days, count):
    assert len(sources([text, text], days=(0, days))) == count


def test_the_longest_is_kept_and_the_earliest_dates_it():
    (source,) = sources([BULLETIN + "啊", BULLETIN], days=(3, 1))
    assert (source.kept.key, source.time) == ("0", DAY + timedelta(1))
