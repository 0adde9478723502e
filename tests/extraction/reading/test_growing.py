"""Files that are read in blocks, and while they are written."""

import json
import tracemalloc
from collections import deque
from random import Random

import pytest

from extraction.reading import files, growing, outcomes, read, read_rows, text_files
from extraction.reading.files import File
from extraction.reading.growing import GrowingFile
from extraction.records import Document
from ontology.errors import StormChainError
from tests.extraction.reading.test_read_documents import save, save_workbook

POSTS = [{"id": n, "time": "2018-09-16 17:20", "text": f'树倒了😭, 他说"快跑"\n第{n}条路断了'} for n in range(8)]
LINES = [json.dumps(post, ensure_ascii=False) for post in POSTS]
ROWS = [f'{n},2018-09-16 17:20,"树倒了😭, 他说""快跑""\r\n第{n}条路断了"' for n in range(8)]
FILES = {
    "quoted.csv": "\r\n".join(["导出的微博", "id,time,text", *ROWS[:4], "9,不久前,甲", '9,,"山竹"来了', *ROWS[4:], ""]),
    "unended.csv": "\n".join(["id,time,text", *ROWS, "id,text,time", "9,水退了,2018-09-17 08:00"]),
    "open.csv": "\n".join(["id,time,text", *ROWS, '9,,"没有引号', "10,,水退了", ""]),
    "table.txt": "id\ttext\n" + "".join(f"{n}\t第{n}条路断了\n" for n in range(20)),
    "lines.jsonl": "\n".join([*LINES[:4], '{"text": "乙', "", *LINES[4:]]),
    "indented.json": "\n".join(json.dumps(post, ensure_ascii=False, indent=1) for post in POSTS),
    "array.json": json.dumps(POSTS, ensure_ascii=False, indent=0),
    "wrapped.json": '{"weibo": [\n' + ",\n".join(LINES) + "\n]}",
    "article.txt": "2018年9月16日\n" + "台风过后，路上都是倒下的树。\n" * 10,
}


@pytest.fixture
def small_blocks(monkeypatch):
    def shrink():
        monkeypatch.setattr(files, "_BLOCK", 7)
        monkeypatch.setattr(text_files, "OPENING", 40)
        monkeypatch.setattr("extraction.reading.decoding._SAMPLE", 20)

    return shrink


class Collector:
    """Writes a file piece by piece, and keeps what a workspace would hold of it."""

    def __init__(self, path):
        self.path, self.file = save(path, b""), GrowingFile(File(path, path.name))
        self.documents, self.unreadable = set(), []

    def append(self, data, **options):
        with self.path.open("ab") as stream:
            stream.write(data if isinstance(data, bytes) else data.encode())
        part = self.file.read(**options)
        self.documents = self.documents.difference(part.withdrawn) | {r for r in part.rows if isinstance(r, Document)}
        if part.rows or part.withdrawn:
            self.unreadable = [row for row in part.rows if not isinstance(row, Document)]
        return part

    def texts(self):
        return [document.text for document in sorted(self.documents, key=lambda document: document.row)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize("name", FILES)
def test_the_size_of_the_blocks_changes_nothing(tmp_path, small_blocks, name, encoding):
    path = save(tmp_path / name, FILES[name], encoding)
    whole = read(path)
    small_blocks()
    assert read(path) == whole
    assert len(whole.documents) >= (1 if name == "article.txt" else 8)


@pytest.mark.parametrize(
    ("encoding", "small"), [("utf-8", False), ("utf-8", True), ("gb18030", True), ("utf-16", True)]
)
@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_anywhere_gives_whole_rows_and_in_the_end_all(tmp_path, small_blocks, name, encoding, small):
    data = FILES[name].encode(encoding)
    documents, unreadable = read(save(tmp_path / "whole" / name, data))
    collector, chance, at = Collector(tmp_path / name), Random(name + encoding), 0
    if small:
        small_blocks()
    while at < len(data):
        part = collector.append(data[at : (at := at + chance.randint(1, 12))])
        assert collector.documents <= set(documents)
        assert set(collector.unreadable) <= set(unreadable)
        assert not part.withdrawn
    if not part.unfinished:
        assert collector.documents == set(documents)
    assert part.unfinished == (name in ("unended.csv", "open.csv", "article.txt"))
    collector.append(b"", ended=True)
    assert (collector.documents, collector.unreadable) == (set(documents), unreadable)


def test_an_end_that_was_taken_and_then_goes_on_is_withdrawn(tmp_path):
    collector = Collector(tmp_path / "a.csv")
    collector.append("id,text\n1,水退了\n2,路")
    assert collector.texts() == ["水退了"]
    collector.append("", ended=True)
    assert (collector.append("").rows, collector.texts()) == ([], ["水退了", "路"])
    assert [document.text for document in collector.append("断了\n").withdrawn] == ["路"]
    assert collector.texts() == ["水退了", "路断了"]


def test_a_date_that_could_be_either_way_follows_the_rows_after_it(tmp_path):
    collector = Collector(tmp_path / "a.csv")
    for row, texts in [
        ("time,text\n,甲\n03/09/2018,乙\n", "甲"),
        ("16/09/2018,丙\n", "甲乙丙"),
        ("9/17/2018,丁\n", "甲丙丁"),
    ]:
        collector.append(row)
        assert ("".join(collector.texts()), collector.unreadable) == (texts, read(collector.path).unreadable)


def test_rows_are_read_once_unless_the_file_is_written_again(tmp_path, small_blocks, monkeypatch):
    small_blocks()
    collector, made, make = Collector(tmp_path / "a.txt"), [], outcomes.to_document
    collector.append(FILES["table.txt"])
    monkeypatch.setattr(outcomes, "to_document", lambda *given: made.append(given) or make(*given))
    assert not collector.append("20\t水退了\n").anew
    assert 1 <= len(made) <= 2
    save(collector.path, FILES["table.txt"].replace("第9条", "第九") + "20\t水退了\n21\t路通了\n")
    assert collector.append("").anew
    assert "第九路断了" in collector.texts()


def test_a_half_written_workbook_waits(tmp_path):
    data = save_workbook(tmp_path / "whole.xlsx", {"一": [["text"], ["水退了"]]}).read_bytes()
    collector = Collector(tmp_path / "a.xlsx")
    assert collector.append(data[:1000]) == growing.Part([], [], anew=True, unfinished=True)
    with pytest.raises(StormChainError, match="not a readable workbook"):
        collector.append(b"", ended=True)
    collector.append(data[1000:], ended=True)
    assert collector.texts() == ["水退了"]


@pytest.mark.parametrize(("name", "line"), [("a.csv", "{}\n"), ("a.jsonl", '{{"text": "{}"}}\n')])
def test_a_large_file_is_not_held_whole(tmp_path, monkeypatch, name, line):
    monkeypatch.setattr("extraction.reading.intake._AT_ONCE", 1)
    path = save(tmp_path / name, line.format("text") + line.format("rain " * 2000) * 1500)
    tracemalloc.start()
    (last,) = deque(read_rows(path), 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert last.row == 1501
    assert peak < path.stat().st_size / 3


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("content", ["id,text\n1,rain\n", "正文\n水退了\n", LINES[0]])
def test_utf_16_without_its_mark_is_named(tmp_path, content, encoding):
    with pytest.raises(StormChainError, match=r"UTF-16 .*byte-order mark"):
        read(save(tmp_path / "a.csv", content, encoding))


def test_a_row_in_another_encoding_far_down_is_named(tmp_path):
    data = ("text\n" + "水退了\n" * 30_000).encode() + "路通了\n".encode("gbk")
    with pytest.raises(StormChainError, match="row 30002: not UTF-8"):
        read(save(tmp_path / "a.csv", data))
