from datetime import date, datetime, time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from extraction import reading
from extraction.records import Document
from ontology.errors import StormChainError

POSTED = datetime(2018, 9, 16, 17, 20)
FIELDS = ["id", "bid", "time", "date", "likes", "ip", "pictures", "parent_id", "verification"]


def table(*rows, **options):
    return reading.read(pd.DataFrame(rows, dtype=object), **options)


def read(row, **options):
    (document,) = table(row, **options).documents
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
    assert replace(read(row), parent_id=None) == Document("7", POSTED, "水退了", "甲", None, "DataFrame", 1)


def test_data_frame_records_become_plain_values():
    frame = pd.DataFrame(
        {
            "id": [7, None, None],
            "time": pd.to_datetime(["2018-09-16 09:20Z", None, None]),
            "text": ["水退了", None, None],
            "author": pd.array([None, "乙", None], dtype="string"),
        }
    )
    first, second = reading.read(frame).documents
    assert (first.id, first.time, first.author) == ("7", POSTED, None)
    assert type(first.time) is datetime
    assert (second.time, second.text, second.author, second.row) == (None, "", "乙", 2)


@pytest.mark.parametrize("missing", [None, "", " ", "无", "NULL", float("nan"), pd.NaT, pd.NA])
def test_an_empty_time_is_none(missing):
    assert read({"time": missing, "text": "水退了"}).time is None


@pytest.mark.parametrize("text", [" 水退了\r\n", "无", "nan", "=1+1", "ＡＢ\u2028颱風"])
def test_the_text_is_kept_as_written(text):
    document = read({"text": text})
    assert (document.text, document.written or document.text) == (text.strip(), text)


def test_half_an_emoji_does_not_cost_the_row():
    assert read({"text": "水退了\ud83d"}).text == "水退了\ufffd"


def test_a_missing_id_depends_on_time_and_text_but_not_on_the_row():
    rows = [{"text": "甲"}, {"text": "乙"}, {"text": "甲", "time": POSTED}]
    forwards = [document.id for document in table(*rows).documents]
    backwards = [document.id for document in table(*reversed(rows)).documents]
    assert forwards == backwards[::-1]
    assert len(set(forwards)) == 3


@pytest.mark.parametrize(
    ("extract", "text"), [("全市停课", "台风登陆\n全市停课"), ("台风登陆了", "台风登陆了"), (None, "台风登陆")]
)
def test_a_title_is_joined_to_its_extract_and_said_once(extract, text):
    assert read({"标题/微博内容": "台风登陆", "摘要": extract}).text == text


@pytest.mark.parametrize(
    ("cells", "field", "value"),
    [
        ({"user_authentication": "蓝V"}, "official", True),
        ({"账号类型": "机构认证"}, "official", True),
        ({"账号类型": "自媒体"}, "official", False),
        ({"user_authentication": "黄V"}, "official", False),
        ({"user": {"verified": True, "verified_type": 3}}, "official", True),
        ({"user": {"verified": True, "verified_type": 0}}, "official", False),
        ({"user": {"verified": False}}, "official", False),
        ({"verified": True}, "official", None),
        ({"转发数": "1.2万"}, "reposts", 12_000),
        ({"shared_count": "100万+"}, "reposts", 1_000_000),
        ({"评论数": "1,204"}, "comments", 1204),
        ({"转发数": "1.234万"}, "reposts", 12_340),
        ({"转发数": "1.200"}, "reposts", 1200),
        ({"转发数": "1 200 000"}, "reposts", 1_200_000),
        ({"attitudes_count": 0}, "likes", 0),
        ({"点赞数": "赞"}, "likes", None),
        ({"发布位置": "珠海·情侣路"}, "check_in", "珠海·情侣路"),
        ({"geo": {"detail": {"title": "情侣路"}}}, "check_in", "情侣路"),
        ({"user": {"location": "广东"}}, "check_in", None),
        ({"ip_location": "发布于 云南"}, "ip_region", "云南"),
        ({"ip_location": "来自河南"}, "ip_region", "河南"),
        ({"IP Location": "nodata"}, "ip_region", None),
        ({"ip": "192.0.2.7"}, "ip_region", None),
        ({"pic_urls": ["a.jpg", "b.jpg"]}, "pictures", ("a.jpg", "b.jpg")),
        ({"原始图片url": "a.jpg,b.jpg"}, "pictures", ("a.jpg", "b.jpg")),
        ({"微博图片url": "['a.jpg', 'b.jpg']"}, "pictures", ("a.jpg", "b.jpg")),
        ({"原始图片url": "无"}, "pictures", ()),
        ({"id": 2, "retweet_id": "1"}, "parent_id", "1"),
        ({"id": 2, "weibo_id": 1}, "parent_id", "1"),
        ({"comment_id": 2, "note_id": 1}, "parent_id", "1"),
        ({"note_id": 1}, "parent_id", None),
        ({"retweet_id": "4.29E+15"}, "parent_id", None),
        ({"源微博正文": "路<br />断了"}, "parent_text", "路\n断了"),
        ({"id": "3.50176E+15", "bid": "z0JH2lOMb"}, "id", "3501756485200075"),
        ({"id": 3501756485200070, "bid": "z0JH2lOMb"}, "id", "3501756485200075"),
        ({"id": "3.50176E+15"}, "id", "3.50176E+15"),
        ({"id": '="3501756485200075"'}, "id", "3501756485200075"),
        ({"text": "堤上已经 ...展开全文c"}, "truncated", True),
        ({"text": "救援已经展开"}, "truncated", False),
    ],
)
def test_each_field_is_read_as_collectors_write_it(cells, field, value):
    assert getattr(read({"text": "水退了"} | cells), field) == value


def test_a_row_with_a_post_and_a_comment_is_the_comment():
    row = {"微博正文": "路断了", "作者": "甲", "评论内容": "注意安全", "评论者": "乙", "评论时间": POSTED}
    document = read(row | {"发布时间": "2018-09-15"})
    assert (document.text, document.author, document.time) == ("注意安全", "乙", POSTED)
    assert (document.parent_text, document.parent_author) == ("路断了", "甲")
    assert read(row, columns={"text": "微博正文"}).text == "路断了"


def test_chosen_columns_come_before_known_ones():
    row = {"内容": "另一栏", "险情": "堤垮了", "处置": "已转移", "上报于": POSTED}
    document = read(row, columns={"text": "险情+处置", "time": "上报于"})
    assert (document.text, document.time) == ("堤垮了\n已转移", POSTED)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": {"time": "上报时问"}}, "No input has a column '上报时问'"),
        ({"columns": {"txt": "text"}}, "no field 'txt'. Choose from text, time"),
        ({"collected": "上周"}, "Cannot read the collection date '上周'"),
    ],
)
def test_a_mistaken_option_is_an_error(options, message):
    with pytest.raises(StormChainError, match=message):
        table({"text": "水退了"}, **options)


# The id of a post of 2018-09-16 17:20:30.
POST = str((1537089630 - 515483463) << 22)


@pytest.mark.parametrize(
    "cell", ["9月16日 17:20", "09-16 17:20", "今天 17:20", "昨天17:20", "17:20", "5分钟前", "9/16/18"]
)
def test_the_id_dates_a_post_whenever_it_was_collected(cell):
    posted = read({"id": POST, "time": cell, "text": "水退了"}, collected="2024-01-01").time
    assert posted.replace(second=0) == POSTED


@pytest.mark.parametrize(
    ("cell", "collected"),
    [
        ("9月16日 17:20", "2018-09-16"),
        ("09月16日 17:20 来自iPhone客户端", date(2019, 3, 1)),
        ("昨天 17:20", "2018-09-17"),
        ("今天17:20", "2018年9月16日"),
        ("40分钟前", "2018-09-16 18:00"),
        ("刚刚", POSTED),
    ],
)
def test_the_collection_date_dates_a_post_with_no_such_id(cell, collected):
    assert read({"id": "4.28E+15", "time": cell, "text": "水退了"}, collected=collected).time == POSTED


@pytest.mark.parametrize(
    ("others", "days"), [(["16/09/2018"], [3, 16]), (["9/16/2018"], [9, 16]), (["16/9/2018", "9/17/2018"], [16, 17])]
)
def test_a_files_other_dates_show_whether_the_day_comes_first(others, days):
    documents, _ = table(*({"time": cell, "text": "水退了"} for cell in ["03/09/2018", *others]))
    assert [document.time.day for document in documents] == days


def test_hours_ago_stay_inside_a_collection_day():
    assert read({"time": "3小时前", "text": "水退了"}, collected="2018-09-16").time.date() == POSTED.date()


@pytest.mark.parametrize(("identifier", "cell"), [("7", "9月16日"), ("7", "5分钟前"), (POST, "3月1日")])
def test_a_date_that_nothing_settles_asks_for_the_option(identifier, cell):
    with pytest.raises(StormChainError, match=f"row 2: the time '{cell}' .* --collected"):
        table({"text": "路通了"}, {"id": identifier, "time": cell, "text": "水退了"})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "水退了", "time": "不久前"}, "cannot read the time '不久前'"),
        ({"text": "水退了", "time": "2月30日"}, "cannot read the time '2月30日'"),
        ({"text": "水退了", "time": "03/09/2018"}, "either way round"),
        ({"text": "水" * 200_001}, "limit of 200,000"),
        ({"text": ["水", "退了"]}, "Make it one string"),
    ],
)
def test_a_bad_row_is_set_aside_with_its_cause(row, cause):
    documents, [bad] = table({"text": "路通了"}, row, {"text": "电来了"})
    assert [document.row for document in documents] == [1, 3]
    assert str(bad).startswith("DataFrame, row 2: ")
    assert cause in bad.reason


@given(
    st.dictionaries(
        st.sampled_from(FIELDS), st.text("0123456789 -/:.+eE月日年时分前天万wZ['\"") | st.floats() | st.text()
    )
)
def test_no_cell_makes_reading_fail(row):
    intake = table({"text": "路通了"}, row | {"text": "水退了"}, collected="2018-09-16")
    assert len(intake.documents) + len(intake.unreadable) == 2
