import io
import json
import os
import sys
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlsxwriter

from extraction import reading
from extraction.reading import limits
from ontology.errors import StormChainError

POSTED = datetime(2018, 9, 16, 17, 20)
EXPECTED = [("1", POSTED, '树倒了, 他说"快跑"\n路断了'), ("2", None, "水\u2028退了")]
RECORDS = [
    {"id": 1, "time": "2018-09-16 17:20", "text": EXPECTED[0][2]},
    {"id": "2", "time": None, "text": EXPECTED[1][2]},
]
JSON_LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
HEADER, FIRST, SECOND = "id|time|text", '1|2018-09-16 17:20|"树倒了, 他说""快跑""\n路断了"', "2||水\u2028退了"


def table(*lines, delimiter=",", end="\n"):
    return "".join(line.replace("|", delimiter) + end for line in lines)


def save(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def save_workbook(path, sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd hh:mm"}) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 1, cells)
    return path


def read(*paths):
    documents, unreadable = reading.read(*paths)
    assert not unreadable
    return documents


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content", "rows"),
    [
        ("a.jsonl", "\n".join(JSON_LINES), [1, 2]),
        ("a.jsonl", "\r\n{}\r\n" + "\r\n\r\n".join(JSON_LINES) + "\r\n", [3, 5]),
        ("a.json", json.dumps(RECORDS, ensure_ascii=False, indent=1), [1, 2]),
        ("a.json", json.dumps({"user": {"id": 9}, "message": "ok", "weibo": RECORDS}), [1, 2]),
        ("a.json", json.dumps({"ok": 1, "data": {"list": RECORDS}}), [1, 2]),
        ("a.json", "\n".join(json.dumps(record, indent=2) for record in RECORDS), [1, 6]),
        ("a.txt", "\n".join(JSON_LINES), [1, 2]),
        ("a.txt", table(HEADER, FIRST, SECOND, delimiter="\t"), [2, 4]),
        ("a.csv", table(HEADER, FIRST, "id|ip|time|text", "2|广东||水\u2028退了"), [2, 5]),
        ("a.csv", table(HEADER, FIRST, SECOND), [2, 4]),
        ("a.CSV", table(HEADER, FIRST, SECOND, delimiter=";", end="\r\n"), [2, 4]),
        ("a.csv", table(HEADER, FIRST, SECOND, delimiter=", "), [2, 4]),
        ("a.csv", table(HEADER, FIRST, SECOND, delimiter="\t"), [2, 4]),
        ("a.tsv", table(HEADER, FIRST, SECOND, delimiter="\t"), [2, 4]),
        ("a.csv", table("微博内容", "日期|2018年9月", "", HEADER, FIRST, "||", SECOND), [5, 8]),
        ("a.csv", table(HEADER, FIRST, "\ufeff" + HEADER, SECOND + "||"), [2, 5]),
        ("a.csv", table(HEADER + "|url", FIRST, SECOND), [2, 4]),
    ],
)
def test_files_as_people_save_them_give_the_same_documents(tmp_path, name, content, rows, encoding):
    documents = read(save(tmp_path / name, content, encoding))
    assert [(document.id, document.time, document.text) for document in documents] == EXPECTED
    assert [(document.file, document.row) for document in documents] == [(name, row) for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
@pytest.mark.parametrize("text", ["台风", "颱風", "😭😭😭😭", "！！！？？①②", "向App求助", "雨" * 150_000], ids=len)
def test_tiny_odd_and_long_texts_are_decoded_rightly(tmp_path, text, encoding):
    assert [document.text for document in read(save(tmp_path / "a.csv", f"text\n{text}", encoding))] == [text]


def test_a_row_with_an_empty_text_is_kept(tmp_path):
    documents = read(save(tmp_path / "a.csv", "id,text\n1,\n,\n2\n"))
    assert [(document.id, document.text) for document in documents] == [("1", ""), ("2", "")]


@pytest.mark.parametrize("note", ["导出于2021年7月21日", "Exported 2021-07-21,,,,", ",,,,(次)"])
def test_a_note_in_a_table_is_set_aside_but_not_a_post_without_words(tmp_path, note):
    rows = f"id,time,text,pic_urls,likes\n,2018-09-16 17:00,,,\n,,,a.jpg,\n{note}\n"
    documents, (bad,) = reading.read(save(tmp_path / "a.csv", rows))
    assert ([document.row for document in documents], bad.row) == ([2, 3], 4)
    assert "a note" in bad.reason


@pytest.mark.parametrize("header", ["id,time,text,likes", "time,id,text,likes", "text,id,time,likes"])
@pytest.mark.parametrize("total", ["Total,,,12", '合计：,,,"1,200"', ",总计,,4.93E+15", "小计,,,"])
def test_a_row_of_totals_is_no_post(tmp_path, header, total):
    post = {"id": "1", "time": "2018-09-16 17:00", "text": "合计", "likes": "12"}
    row = ",".join(post[name] for name in header.split(","))
    assert [document.id for document in read(save(tmp_path / "a.csv", f"{header}\n{row}\n{total}\n"))] == ["1"]


@pytest.mark.parametrize(("name", "content"), [("a.csv", ""), ("a.csv", "id,text\n"), ("a.json", "[]")])
def test_a_file_with_no_rows_gives_no_documents(tmp_path, name, content):
    assert read(save(tmp_path / name, content)) == []


def test_every_sheet_with_a_text_column_is_read_with_excels_row_numbers(tmp_path):
    sheets = {
        "说明": [["导出说明"]],
        "一": [[], ["台风微博"], ["id", "发布时间", "正文"], [4285001234567890, POSTED, "树倒了"]],
        "空": [],
        "二": [["text", "time", "id"], [], ["水退了", 43359.5, 7]],
    }
    documents = read(save_workbook(tmp_path / "a.xlsx", sheets))
    assert [(document.id, document.time, document.text, document.sheet, document.row) for document in documents] == [
        ("4285001234567890", POSTED, "树倒了", "一", 4),
        ("7", datetime(2018, 9, 16, 12), "水退了", "二", 3),
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["text", "time"], ["水退了", "不久前"]], "a.xlsx, row 2: cannot read the time"),
        ([["id", "备注"], [1, "水退了"]], "a.xlsx: no text column .*'id', '备注'"),
    ],
)
def test_a_bad_workbook_is_named_with_its_cause(tmp_path, rows, message):
    with pytest.raises(StormChainError, match=message):
        read(save_workbook(tmp_path / "a.xlsx", {"一": rows}))


def test_a_folder_is_read_in_order_without_hidden_lock_and_other_files(tmp_path):
    for name in ["c.csv", "a.csv", "b/d.csv", ".e.csv", ".git/f.csv", "~$g.xlsx", "notes.md"]:
        save(tmp_path / name, "text\n水退了")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    assert [document.file for document in read(tmp_path)] == ["a.csv", "b/d.csv", "c.csv"]


@pytest.mark.parametrize("content", ["\n".join(JSON_LINES), json.dumps(RECORDS), table(HEADER, FIRST, SECOND)])
def test_a_dash_reads_standard_input(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    assert [(document.id, document.time, document.text) for document in read(Path("-"))] == EXPECTED


def test_a_missing_file_is_reported_before_any_is_read(tmp_path):
    with pytest.raises(StormChainError, match=r"gone\.csv: no such file"):
        read(save(tmp_path / "a.csv", "备注\n水退了"), tmp_path / "gone.csv")


def test_a_folder_with_nothing_readable_is_an_error(tmp_path):
    with pytest.raises(StormChainError, match="nothing to read"):
        read(save(tmp_path / "notes.md", "水退了").parent)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.png", "text", ": nothing to read"),
        ("a.pdf", "text", ", row 1: .pdf files are not read"),
        ("a.csv", b"text\n\xff\xff\xff", ": not UTF-8"),
        ("a.csv", "id,备注\n1,水退了", ", row 1: no text column (found 'id', '备注')"),
        ("a.csv", "id,time,type,备注\n1,,text,水退了", ", row 1: no text column"),
        ("a.csv", "text,text\n甲,乙", ", row 1: two columns are named 'text'"),
        ("a.csv", "id,text\n1,水退了,路通了\n", ", row 2: 3 cells under a header of 2"),
        ("a.csv", "id,text\n" + 'x","y\n' * 30_000, ", row "),
        ("a.jsonl", '{"备注": "甲"}\n{"备注": "乙"}', ", row 1: no text column (found '备注')"),
        ("a.jsonl", '{"a":' * 100_000, ", row 1: the nesting is over the limit"),
        ("a.json", '[\n{"text": "甲"},\n', ": invalid JSON (Expecting value: line 3"),
        ("a.txt", "id,备注\n1,水退了", ", row 1: no text column"),
        ("a.json", '{"data": [{"备注": "甲"}]}', ", row 1: no text column (found 'data')"),
        ("a.json", '["甲"]', ", row 1: not a record"),
        ("a.docx", b"PK\x03\x04 cut short", ": not a readable Word file"),
        ("a.xlsx", b"PK\x03\x04 cut short", ": not a readable workbook"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_gets_one_line_with_the_file_and_row(tmp_path, name, content, message):
    path = save(tmp_path / name, content)
    with pytest.raises(StormChainError) as raised:
        read(path)
    assert str(raised.value).removeprefix(f"{tmp_path}{os.sep}").startswith(f"{name}{message}")
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("name", "bad", "reason"),
    [
        ("a.csv", '2,"水退了', "a cell opens with a quote"),
        ("a.csv", '2,"山竹"来了', "a cell opens with a quote"),
        ("a.csv", "2,水退了,路通了", "3 cells under a header of 2"),
        ("a.csv", "2," + "水" * limits.ROW_CHARACTERS, "the row is over the limit"),
        ("a.jsonl", '{"text": "乙', "invalid JSON (Unterminated string"),
        ("a.jsonl", '{"id": 2}', "no text column"),
        ("a.jsonl", "404", "not a record"),
        ("a.jsonl", '{"text": "乙", "id": ' + "9" * 5000 + "}", "invalid JSON (a number is too long)"),
        ("a.jsonl", '{"text": "乙", "a": ' + "[" * 50 + "]" * 50 + "}", "the nesting is over the limit of 50"),
        ("a.jsonl", '{"text": "乙", "a": "' + "a" * limits.ROW_CHARACTERS + '"}', "the row is over the limit"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_row_costs_only_itself(tmp_path, name, bad, reason):
    lines = ["id,text", "1,甲", bad, '3,"丙"'] if name == "a.csv" else ["", '{"text": "甲"}', bad, '{"text": "丙"}']
    documents, [unreadable] = reading.read(save(tmp_path / name, "\n".join(lines)))
    assert [(document.text, document.row) for document in documents] == [("甲", 2), ("丙", 4)]
    assert str(unreadable).startswith(f"{name}, row 3: {reason}")


def test_a_file_is_refused_by_its_size_or_what_it_unpacks_to(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 20_000)
    with pytest.raises(StormChainError, match="the file is over the limit of 20,000 bytes"):
        read(save(tmp_path / "a.csv", "text\n" + "水" * 7000))
    with pytest.raises(StormChainError, match="its unpacked size is over the limit"):
        read(save_workbook(tmp_path / "a.xlsx", {"一": [["text"], ["水" * 7000]]}))


def test_a_line_far_past_the_limit_is_not_read_to_its_end(monkeypatch):
    stream = io.BytesIO(b'{"text": "a"}\n{"text": "' + b"a" * 2 * limits.LINE_BYTES)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
    with pytest.raises(StormChainError, match="standard input, row 2: the line is over the limit"):
        read("-")
    assert stream.tell() < 1.1 * limits.LINE_BYTES


@pytest.mark.parametrize("name", ["a.json", "a.txt", "a.jsonl"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_json_list_on_one_line_may_be_longer_than_a_line(tmp_path, monkeypatch, name, encoding):
    monkeypatch.setattr(limits, "LINE_BYTES", 100)
    assert len(read(save(tmp_path / name, json.dumps(RECORDS), encoding))) == 2


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(tmp_path):
    path = save_workbook(tmp_path / "a.xlsx", {"一": [["text"], ["水退了"]]})
    with ZipFile(path, "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * (limits.ARTICLE_BYTES + 1))
    with pytest.raises(StormChainError, match="its unpacked size is over the limit"):
        read(path)


def test_a_headline_stands_in_for_an_empty_body(tmp_path):
    documents = read(save(tmp_path / "a.csv", "标题,正文\n快讯,水退了\n台山停电,\n"))
    assert [document.text for document in documents] == ["水退了", "台山停电"]


def test_a_stray_cell_in_a_sheets_far_corner_is_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_column("A1", ["text", "水退了"])
        sheet.write("XFD1048576", "x")
    with pytest.raises(StormChainError, match="It runs to XFD1048576"):
        read(tmp_path / "a.xlsx")
