from datetime import date, datetime, time

import numpy as np
import pandas as pd
import pytest

from extraction.reading import documents_from_rows
from extraction.records import Document
from ontology.errors import StormChainError

POSTED = datetime(2018, 9, 16, 17, 20)


def read(row):
    (document,) = documents_from_rows([row], "table")
    return document


@pytest.mark.parametrize(
    "row",
    [
        {"id": "7", "time": "2018-09-16 17:20", "text": "水退了", "author": "甲"},
        {" ID ": 7.0, "Created At": POSTED, "TEXT": "水退了", "screenName": "甲"},
        {"微博id": "7\t", "发布时间": POSTED, "微博正文": "水退了", "用户昵称": "甲", "链接": "无"},
        {"_id": np.int64(7), "created_at": POSTED, "content": "水退了", "user": {"_id": 9, "nick_name": "甲"}},
        {"id": "7.0", "日期": date(2018, 9, 16), "时间": time(17, 20), "标题": "快讯", "正文": "水退了", "作者": "甲"},
        {
            "note_id": 1,
            "comment_id": 7,
            "create_time": 1,
            "create_date_time": POSTED,
            "content": "水退了",
            "user": "甲",
        },
    ],
)
def test_layouts_give_the_same_document(row):
    assert read(row) == Document("7", POSTED, "水退了", "甲", None, "table", 1)


def test_data_frame_records_become_plain_values():
    frame = pd.DataFrame(
        {
            "id": [7, None, None],
            "time": pd.to_datetime(["2018-09-16 09:20Z", None, None]),
            "text": ["水退了", None, None],
            "author": pd.array([None, "乙", None], dtype="string"),
        }
    )
    first, second = documents_from_rows(frame.to_dict("records"), "frame")
    assert (first.id, first.time, first.author) == ("7", POSTED, None)
    assert type(first.time) is datetime
    assert (second.time, second.text, second.author, second.row) == (None, "", "乙", 2)


@pytest.mark.parametrize("missing", [None, "", " ", "无", "NULL", float("nan"), pd.NaT, pd.NA])
def test_an_empty_time_is_none(missing):
    assert read({"time": missing, "text": "水退了"}).time is None


@pytest.mark.parametrize("text", [" 水退了\r\n", "无", "nan", "=1+1", "ＡＢ\u2028颱風"])
def test_the_text_is_unchanged(text):
    assert read({"text": text}).text == text


def test_a_missing_id_depends_on_time_and_text_but_not_on_the_row():
    rows = [{"text": "甲"}, {"text": "乙"}, {"text": "甲", "time": POSTED}]
    forwards = [document.id for document in documents_from_rows(rows, "a")]
    backwards = [document.id for document in documents_from_rows(reversed(rows), "b")]
    assert forwards == backwards[::-1]
    assert len(set(forwards)) == 3


@pytest.mark.parametrize(
    ("extract", "text"), [("全市停课", "台风登陆\n全市停课"), ("台风登陆了", "台风登陆了"), (None, "台风登陆")]
)
def test_a_title_is_joined_to_its_extract_and_said_once(extract, text):
    assert read({"标题/微博内容": "台风登陆", "摘要": extract}).text == text


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"id": 1, "备注": "水退了"}, "no text column .*'id', '备注'"),
        ({"text": "水退了", "time": "9月16日"}, "cannot read the time '9月16日'"),
        ({"text": "水退了\ud83d"}, r"half a character \(\\ud83d\)"),
        ({"text": "水退了", "author": "\ude00"}, "'author' holds half a character"),
        ({"text": "水" * 200_001}, "limit of 200,000"),
        ({"text": ["水", "退了"]}, "Make it one string"),
        ("水退了", "not a record"),
    ],
)
def test_a_bad_row_is_named_with_its_cause(row, cause):
    with pytest.raises(StormChainError, match=f"^table, row 2: .*{cause}"):
        list(documents_from_rows([{"text": "路通了"}, row], "table"))
