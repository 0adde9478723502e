"""The records follow from the rows that they hold, however those came and whatever went."""

from datetime import datetime

import apsw
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction.records import Document, Reading, Tagging
from extraction.reposts import parent_texts
from kg.workspace.format import create_tables
from kg.workspace.record_file import RecordFile, Tagged

ROWS = st.builds(
    Document,
    id=st.sampled_from("123"),
    time=st.sampled_from([None, datetime(2018, 9, 16)]),
    text=st.sampled_from(["停电", "好//@甲:停电", "停水"]),
    author=st.sampled_from([None, "甲"]),
    file=st.sampled_from("ab"),
    row=st.integers(1, 2),
    likes=st.sampled_from([None, 0, 5]),
    parent_id=st.sampled_from([None, "1", "2"]),
    parent_text=st.sampled_from([None, None, "停电"]),
)


def holding(rows=()):
    create_tables(db := apsw.Connection(":memory:"))
    (records := RecordFile(db)).add(rows)
    return records


def tag(records):
    """Returns what the model read of each document that waited."""
    read = {key: (document.text, parent) for key, document, parent in records.waiting()}
    documents = records.documents()
    records.save_tags([Tagged(key, documents[key], Tagging(True), "g", Reading(True)) for key in read], model="m")
    return read


@settings(max_examples=300)
@given(st.lists(st.tuples(st.lists(ROWS, max_size=4), st.sets(st.integers(0, 7), max_size=3)), max_size=5))
def test_rows_that_come_and_go_leave_what_the_rest_would_give_at_once(steps):
    records, held, read = holding(), [], {}
    for rows, leaving in steps:
        withdrawn = [row for n, row in enumerate(held) if n in leaving]
        records.add(rows, withdrawn=withdrawn)
        held = list(dict.fromkeys([*(row for row in held if row not in withdrawn), *rows]))
        again = tag(records)
        assert all(read.get(key) != post for key, post in again.items())
        read = {key: post for key, post in (read | again).items() if key in records}
    documents = records.documents()
    assert documents == holding(reversed(held)).documents()
    assert (set(records.rows()), len(records.rows())) == (set(held), len(held))
    parents = parent_texts(list(documents.values()))
    assert read == {key: (d.text, parent) for (key, d), parent in zip(documents.items(), parents, strict=True)}


def test_equal_texts_wait_side_by_side():
    records = holding(Document(str(n), None, text) for n, text in enumerate("甲乙甲丙乙"))
    assert "".join(waiting.document.text for waiting in records.waiting()) == "甲甲乙乙丙"


def test_adding_a_row_takes_as_many_steps_whatever_is_stored():
    def steps(stored):
        records = holding(Document(str(n), None, f"第{n}条//@甲:停电", parent_id="0") for n in range(stored))
        counted = []
        records.db.set_progress_handler(lambda: bool(counted.append(1)), 1)
        row = Document("新", None, "也停了//@甲:停电", parent_id="0")
        assert records.add([row, replace(row, likes=1)]).new == 1
        return len(counted)

    assert steps(10) == steps(1000)
