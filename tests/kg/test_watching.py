"""A watch ends in the graph of one build, and reads no half row on the way."""

import json
import threading
from threading import Event
from unittest.mock import patch

import pandas as pd
import pytest
from filelock import FileLock

from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j_loading import Changes
from kg.stores.neo4j_uris import UnreachableError
from kg.watching import followed
from kg.workspace import folder
from stormchain import StormChainError, Workspace

HEADER = "id,time,text\n"
POSTS = [
    {"id": str(n), "time": f"2018-09-16 1{n}:00", "text": f"台风“山竹”导致{place}{n + 2}万户停电，抢修正在进行"}
    for n, place in enumerate(["台山市", "阳江市", "珠海市", "深圳市"])
]
ROWS = [",".join(post.values()) + "\n" for post in POSTS]
LINES = [json.dumps(post, ensure_ascii=False) + "\n" for post in POSTS]


class Watched:
    """A watch on a clock of its own, which moves only while the watch sleeps."""

    def __init__(self, root, monkeypatch):
        self.root, self.inbox, self.workspace = root, root / "inbox", Workspace(root / "inbox" / "workspace")
        self.inbox.mkdir()
        self.now, self.script, self.updates = 1000.0, iter(()), []
        for module in ("followed", "mirror", "watch"):
            monkeypatch.setattr(f"kg.watching.{module}.time", self)

    def monotonic(self):
        return self.now

    def time(self):
        return max(path.stat().st_mtime for path in self.inbox.rglob("*"))

    def sleep(self, seconds):
        for thread in threading.enumerate():
            if "_load_for" in thread.name:
                thread.join()
        self.now += seconds
        if self.now >= self._until:
            if (pause := next(self.script, None)) is None:
                self._stop.set()
            self._until = self.now + (pause or 0)

    def run(self, script, **options):
        """The script writes files, and yields the seconds for which the watch is then to go on."""
        self.script, self._stop, self._until = iter(script), Event(), 0
        for update in self.workspace.watch(self.inbox, stop=self._stop, **options):
            self.updates.append(update)

    def append(self, name, content):
        with (self.inbox / name).open("ab") as file:
            file.write(content if isinstance(content, bytes) else content.encode())

    def texts(self):
        query = "MATCH (t:Document) RETURN t.text AS text ORDER BY t.id"
        return [row["text"] for row in self.workspace.rows(query).rows] if self.workspace.has_graph() else []

    def problems(self):
        return [problem for update in self.updates for problem in update.problems]

    def equals_one_build(self):
        (once := Workspace(self.root / "once")).add(self.inbox)
        ours, theirs = (EmbeddedStore(each.path / "graph.sqlite").read() for each in (self.workspace, once))
        return ours == theirs and self.workspace.texts.list() == once.texts.list()


@pytest.fixture
def watched(tmp_path, monkeypatch):
    return Watched(tmp_path, monkeypatch)


def texts(count):
    return [post["text"] for post in POSTS[:count]]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", "".join(LINES).encode()), ("a.csv", (HEADER + "".join(ROWS)).encode("gb18030"))],
    ids=["jsonl", "csv"],
)
def test_a_file_written_in_any_pieces_gives_only_whole_rows(watched, name, content):
    def script():
        for start in range(0, len(content), 37):
            watched.append(name, content[start : start + 37])
            yield 3
            assert watched.texts() == texts(content[: start + 37].count(b"\n") - name.endswith("csv"))

    watched.run(script())
    assert sum(update.summary.read for update in watched.updates) == len(POSTS)
    assert watched.equals_one_build()


def test_a_last_row_with_no_line_end_is_taken_once_the_file_lies_still_and_withdrawn_if_it_grows(watched):
    def script():
        watched.append("a.csv", HEADER + ROWS[0] + ROWS[1][:-8])
        yield followed.LAST_ROW_SECONDS - 2
        assert watched.texts() == texts(1)
        yield 4
        assert len(watched.texts()) == 2
        watched.append("a.csv", ROWS[1][-8:])
        yield 1
        assert watched.texts() == texts(2)

    watched.run(script())
    assert watched.equals_one_build()


def test_a_row_that_was_cut_when_the_watch_stopped_is_mended_by_the_next(watched):
    watched.append("a.csv", HEADER + ROWS[0] + ROWS[1][:-8])
    watched.run([3])
    assert len(watched.texts()) == 2
    watched.append("a.csv", ROWS[1][-8:] + ROWS[2])
    watched.run([])
    assert watched.texts() == texts(3)
    assert watched.equals_one_build()


def test_renamed_and_rewritten_files_end_as_they_now_stand(watched):
    def script():
        watched.append("a.jsonl", LINES[0])
        watched.append("b.json.part", json.dumps([POSTS[2] | {"likes": 9}]))
        yield 1
        assert watched.texts() == texts(1)
        (watched.inbox / "a.jsonl").rename(watched.inbox / "z.jsonl")
        watched.append("a.jsonl", LINES[1])
        (watched.inbox / "b.json.part").rename(watched.inbox / "b.json")
        yield 1
        assert watched.texts() == texts(3)
        (watched.inbox / "b.json").write_text(json.dumps([POSTS[3], POSTS[2] | {"likes": 8}]))
        yield 1

    watched.run(script())
    assert watched.equals_one_build()


def test_the_texts_of_a_deleted_or_emptied_file_stay(watched):
    def script():
        watched.append("a.csv", HEADER + ROWS[0].strip())
        watched.append("b.jsonl", LINES[1])
        yield followed.LAST_ROW_SECONDS + 2
        (watched.inbox / "a.csv").write_text(HEADER + ROWS[2])
        (watched.inbox / "b.jsonl").unlink()
        yield 1

    watched.run(script())
    assert watched.texts() == texts(3)


def test_a_half_written_workbook_waits_and_an_article_comes_soon(watched, tmp_path):
    pd.DataFrame(POSTS[:2]).to_excel(tmp_path / "whole.xlsx", index=False)
    content = (tmp_path / "whole.xlsx").read_bytes()

    def script():
        watched.append("a.xlsx", content[:999])
        yield 3
        watched.append("a.xlsx", content[999:])
        watched.append("news.txt", f"2018年9月16日\n{POSTS[2]['text']}。")
        yield 2
        assert len(watched.texts()) == 3

    watched.run(script())
    assert not watched.problems()
    assert watched.equals_one_build()


def test_a_bad_file_or_row_is_told_of_once_and_stops_nothing(watched):
    def script():
        watched.append("bad.xlsx", "no workbook")
        watched.append("a.jsonl", LINES[0] + "{broken\n")
        yield 20
        watched.append("a.jsonl", LINES[1])
        yield 20
        (watched.inbox / "bad.xlsx").unlink()

    watched.run(script())
    assert ["bad.xlsx" in problem for problem in watched.problems()] == [True]
    assert [update.summary.unreadable for update in watched.updates if update.summary] == [1, 0]
    assert watched.equals_one_build()


def test_a_wrong_header_is_told_of_though_the_file_never_lies_still(watched):
    def script():
        watched.append("a.csv", "a,b,c\n")
        for row in ROWS * 5:
            watched.append("a.csv", row)
            yield 1
        assert ["--column" in problem for problem in watched.problems()] == [True]
        (watched.inbox / "a.csv").write_text(HEADER + ROWS[0])
        yield 6
        assert watched.texts() == texts(1)

    watched.run(script())


def test_other_writers_come_in_between_and_a_removed_post_stays_out(watched, monkeypatch):
    monkeypatch.setattr(folder, "LOCK_WAIT", 0)

    def script():
        watched.append("a.jsonl", LINES[0] + LINES[1])
        yield 1
        watched.workspace.texts.remove(posts=["0"])
        with FileLock(watched.workspace.path / "writer.lock"):
            watched.append("a.jsonl", LINES[2])
            yield 12
        watched.append("a.jsonl", LINES[3])

    watched.run(script())
    assert watched.texts() == texts(4)[1:]
    assert ["Another build" in problem for problem in watched.problems()] == [True]


def test_a_folder_that_is_away_for_a_while_is_taken_up_again(watched, tmp_path):
    watched.workspace = Workspace(tmp_path / "outside")

    def script():
        watched.append("a.jsonl", LINES[0])
        yield 1
        watched.inbox.rename(tmp_path / "away")
        yield 5
        (tmp_path / "away").rename(watched.inbox)
        watched.append("a.jsonl", LINES[1])

    watched.run(script())
    assert len(watched.problems()) == 1
    assert watched.equals_one_build()


def test_neo4j_follows_builds_and_removals_and_catches_up_after_being_away(watched):
    loads, away = [], Event()

    def load(workspace, uri, *, replace):
        if away.is_set():
            raise UnreachableError("Cannot reach Neo4j.")
        loads.append((len(watched.texts()), replace))
        return Changes()

    def script():
        watched.append("a.jsonl", LINES[0])
        yield 5
        away.set()
        for line in LINES[1:3]:
            watched.append("a.jsonl", line)
            yield 8
        assert watched.texts() == texts(3)
        away.clear()
        yield 7
        watched.workspace.texts.remove(posts=["0"])
        yield 1

    with patch.object(Workspace, "load_neo4j", load):
        watched.run(script(), neo4j="bolt://127.0.0.1:7687", replace=True)
    assert loads == [(1, True), (3, False), (2, False)]
    assert watched.problems() == ["Cannot reach Neo4j."]


def test_a_login_that_is_refused_from_the_start_ends_it(watched):
    watched.append("a.jsonl", LINES[0])
    with patch.object(Workspace, "load_neo4j", side_effect=StormChainError("refused")), pytest.raises(StormChainError):
        watched.run([60], neo4j="bolt://127.0.0.1:7687")
    assert not watched.problems()


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ([], {}, "Give a folder"),
        (["nowhere"], {}, "no such folder"),
        (["."], {"neo4j": "nonsense"}, "Neo4j URI"),
        (["."], {"columns": {"colour": "颜色"}}, "colour"),
    ],
)
def test_a_mistake_shows_before_anything_is_made(tmp_path, inputs, options, message):
    with pytest.raises(StormChainError, match=message):
        Workspace(tmp_path / "workspace").watch(*(tmp_path / each for each in inputs), **options)
    assert not list(tmp_path.iterdir())
