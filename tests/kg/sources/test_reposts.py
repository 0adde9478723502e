from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction.records import Document
from extraction.reposts import cut_short_at, own_part, parent_texts, quoted_posts
from kg.sources import Record
from kg.workspace.holding import document_key
from tests.kg.sources.at_once import independent_sources
from tests.marked import grounder, unmark

POSTED = datetime(2018, 9, 16, 17, 20)
NUMBER = "4284950807250891"
ORIGINAL = "[昨天:time]台风[山竹:name]使[台山市:place][2万户停电:PowerOutage]，"
ORIGINAL += "抢修人员还在路上，请大家留在家中等待通知，[3人受伤:Casualty]"
WORDS = unmark(ORIGINAL)[0]
CUT = ORIGINAL[: ORIGINAL.index("[3人")] + " t...展开全文c"


def record(marked, hours=0, identifier=None, **fields):
    text, tagging = unmark(marked)
    time, truncated = POSTED + timedelta(hours=hours), cut_short_at(text) is not None
    document = Document(identifier or f"post{hours}", time, text, truncated=truncated, **fields)
    return Record(document_key(document), document, tagging, grounder().ground(*own_part(document, tagging)))


def sources(*rows):
    """The rows are joined by the posts that they quote, as in a build."""
    records = {}
    for post in (post for row in rows for post in quoted_posts(row.document)):
        tagging = unmark(ORIGINAL if post.text == WORDS else post.text)[1]
        records[document_key(post)] = Record(document_key(post), post, tagging, grounder().ground(post, tagging))
    return independent_sources(list((records | {row.key: row for row in rows}).values()), grounder())


def reporting(found, kind):
    return [source for source in found if any(mention.kind == kind for mention in source.reading.mentions)]


LAYOUTS = {
    "chain": lambda words, hours: record(f"{words}//@乙:转发微博//@甲:{ORIGINAL}", hours),
    "column": lambda words, hours: record(words, hours, parent_text=WORDS),
    "id": lambda words, hours: record(words, hours, parent_id=NUMBER),
}


@pytest.mark.parametrize(
    ("layout", "present"), [("chain", True), ("chain", False), ("column", True), ("column", False), ("id", True)]
)
def test_reposts_are_one_source_and_commenters_keep_their_own_words(layout, present):
    comments = ["转发微博", "", "大家要平安", "我们村的[路断了:TrafficDamage]"]
    rows = [LAYOUTS[layout](words, hours) for hours, words in enumerate(comments, 1)]
    found = sources(*rows, *([record(ORIGINAL, 0, NUMBER)] if present else []))
    original, wish, report = found
    assert reporting(found, "PowerOutage") == [original]
    assert (original.kept.document.text, original.kept.document.quoted) == (WORDS, not present)
    assert original.reading.mentions[0].time.start == datetime(2018, 9, 15)
    assert [copy.key for copy in original.copies] == [row.key for row in rows[:2]]
    assert {record.parent for record in (*original.copies, wish.kept, report.kept)} == {original.kept.key}
    assert [mention.kind for mention in report.reading.mentions] == ["TrafficDamage"]
    assert ([storm.name for storm in wish.reading.storms], wish.reading.home.name) == (["山竹"], "台山市")


def test_a_comment_on_a_repost_keeps_the_originals_facts():
    original, comment = sorted(
        sources(record("加油", 1, parent_text=f"转发微博//@甲:{WORDS}")), key=lambda s: not s.kept.document.quoted
    )
    assert reporting([original], "PowerOutage")
    assert comment.kept.parent == original.kept.key


def test_the_same_few_words_under_different_posts_are_different_sources():
    rows = [record("加油", 1, parent_text=WORDS), record("加油", 2, parent_text="隔壁镇的桥也断了")]
    assert [source.copies for source in sources(*rows) if not source.kept.document.quoted] == [(), ()]


def test_a_comment_about_another_place_does_not_take_its_parents_storm():
    found = sources(record("[北京:place]也在[下暴雨:Rainstorm]", 1, parent_text=WORDS))
    (comment,) = reporting(found, "Rainstorm")
    assert comment.kept.parent
    assert (comment.reading.storms, comment.reading.home.name) == ((), "北京市")


def test_a_post_cut_short_gives_way_to_the_full_one_and_still_dates_it():
    (source,) = sources(record(CUT, 0), record(ORIGINAL, 30))
    assert (source.kept.document.text, source.time, len(source.copies)) == (WORDS, POSTED, 1)


def test_a_row_cut_short_gives_way_to_a_repost_that_quotes_it_whole():
    found = sources(record(CUT, 0, NUMBER), record("转发微博", 1, parent_id=NUMBER, parent_text=WORDS))
    assert reporting(found, "Casualty") == reporting(found, "PowerOutage") == found
    assert len(found) == 1


def test_a_short_start_needs_the_same_id():
    cut = "[台山市:place]今天的情况是…全文"
    full = "[台山市:place]今天的情况是[停电:PowerOutage]"
    assert len(sources(record(cut, 0), record(full, 1))) == 2
    assert len(sources(record(cut, 0, "7"), record(full, 0, "7"))) == 1


def test_of_two_rows_with_one_weibo_id_a_mere_start_gives_way():
    start = ORIGINAL[: ORIGINAL.index("抢修")] + "..."
    assert len(sources(record(start, 0, NUMBER), record(ORIGINAL, 0, NUMBER))) == 1
    assert len(sources(record("隔壁镇的桥也断了", 0, NUMBER), record(ORIGINAL, 0, NUMBER))) == 2


def test_reposts_that_name_each_other_are_both_kept():
    found = sources(record("转发", 0, "a", parent_id="b"), record("转发微博", 1, "b", parent_id="a"))
    assert sorted(record.document.id for source in found for record in (source.kept, *source.copies)) == ["a", "b"]


def post(identifier, text, file, parent_id=None):
    return Document(identifier, None, text, file=file, parent_id=parent_id)


PARENTS = {
    post("z0JH2lOMb", "路断了，水深一米", "a"): None,
    replace(post("3501756485200075", "路断了，水…展开全文", "b"), truncated=True): None,
    post("7", "甲", "a"): None,
    post("7", "乙", "b"): None,
    post("8", "丙", "a"): None,
    post("1", "小心", "c", "3501756485200075"): "路断了，水深一米",
    post("2", "小心", "b", "7"): "乙",
    post("3", "小心", "c", "7"): None,
    post("4", "小心", "c", "8"): "丙",
    post("5", "丙", "c", "8"): None,
}


@given(st.permutations(list(PARENTS)))
def test_parents_are_found_by_id_across_files_in_any_order(documents):
    assert dict(zip(documents, parent_texts(documents), strict=True)) == PARENTS
