import json
from contextlib import closing

import apsw
import pytest

from kg.workspace import erasing
from stormchain import StormChainError, Workspace
from tests.marked_workspace import MarkedWorkspace

SECRET = "我和外婆困在青石巷的阁楼上"
MINE = f"[郑州市:place][暴雨:Rainstorm]，{SECRET}，[停电:PowerOutage]一整天了"
PLAIN = f"郑州市暴雨，{SECRET}，停电一整天了"
WHEN = "2021-07-20 18:00"
POSTS = [
    ("1", WHEN, MINE, {"author": "小禾"}),
    ("2", WHEN, "[洛阳市:place]也在下[暴雨:Rainstorm]", {"author": "阿川"}),
    ("3", WHEN, "帮转", {"parent_id": "1", "parent_text": PLAIN, "parent_author": "小禾", "written": PLAIN}),
    ("4", WHEN, f"[新乡市:place]有[洪水:Flood]//@阿川:保重//@小禾:{PLAIN}"),
    ("5", WHEN, f"扩散//@小禾:{PLAIN[:-5]}"),
    ("6", WHEN, "看看", {"parent_text": f"加油//@小禾:{PLAIN}"}),
]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    made = MarkedWorkspace(tmp_path / "workspace", *POSTS)
    monkeypatch.setattr("kg.workspace.readings.load_tagger", lambda: made)
    return made


def holds(workspace, words):
    return [path.name for path in workspace.path.iterdir() if words.encode() in path.read_bytes()]


def write(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows), encoding="utf-8")
    return path


def post(id_, text="今天郑州特大暴雨导致多条道路积水，求助电话13912340000"):
    return {"id": id_, "time": WHEN, "text": text}


def test_every_row_is_in_one_group(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    rows = [post("1"), post("2"), post("1"), post("3", "这部电视剧的结局真好看"), "{oops"]
    s = workspace.add(write(tmp_path / "posts.jsonl", *rows))
    assert (s.read, s.new, s.repeated, s.unreadable, s.kept, s.copies, s.irrelevant) == (5, 3, 1, 1, 1, 1, 1)
    listed = workspace.texts.list()
    assert [row.row for row in listed] == [1, 2, 3, 4, 5]
    assert {row.group for row in listed[:2]} == {"kept", "copy"}
    assert [row.group for row in listed[2:]] == ["repeated", "irrelevant", "unreadable"]
    assert workspace.texts.list("copy")[0].copy_of == workspace.texts.list("kept")[0].key
    assert "JSON" in listed[4].reason
    assert "13912340000" not in listed[0].text


def test_a_fault_far_into_the_input_stores_none_of_it(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("extraction.reading.intake._AT_ONCE", 1)
    monkeypatch.setattr("kg.workspace.storing._BATCH", 1)
    before = workspace.texts.list()
    with pytest.raises(StormChainError, match="invalid JSON"):
        workspace.add(write(tmp_path / "a.jsonl", post("7"), post("8")), write(tmp_path / "b.json", "[{"))
    assert workspace.texts.list() == before


def test_a_mended_file_replaces_its_own_unreadable_rows_and_not_a_namesakes(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.add(write(tmp_path / "a" / "posts.jsonl", post("1"), "{oops"))
    workspace.add(write(tmp_path / "b" / "posts.jsonl", post("2"), post("3"), "{oops"))
    workspace.add(write(tmp_path / "a" / "posts.jsonl", post("1"), post("4")))
    assert [row.row for row in workspace.texts.list("unreadable")] == [3]
    with pytest.raises(StormChainError, match="no file"):
        workspace.texts.remove(files=write(tmp_path / "c" / "posts.jsonl", post("5")))
    workspace.texts.remove(files=tmp_path / "b" / "posts.jsonl")
    assert [row.id for row in workspace.texts.list()] == ["1", "4"]


def test_a_file_with_no_readable_row_is_listed_once_and_can_be_removed(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    write(tmp_path / "in" / "good.jsonl", post("1"))
    write(tmp_path / "in" / "bad.jsonl", "{oops")
    assert [workspace.add(tmp_path / "in").unreadable for _ in range(2)] == [1, 1]
    assert [row.file for row in workspace.texts.list("unreadable")] == ["bad.jsonl"]
    workspace.texts.remove(files="bad.jsonl")
    assert list(workspace.texts.counts()) == ["good.jsonl"]


@pytest.mark.parametrize("what", [{"posts": "1"}, {"authors": "小禾"}, {"files": "posts.jsonl"}])
def test_removed_words_are_in_no_file_even_while_a_reader_has_it_open(workspace, what):
    with workspace.folder.writing() as records:
        answered = {key: SECRET.encode() for key, document in records.documents().items() if SECRET in document.text}
        records.attach("answers", answered)
    workspace.corrections.change(workspace.id("郑州市PowerOutage"), time="2021-07-20")
    with closing(apsw.Connection(str(workspace.folder.graph_file))) as graph, workspace.folder.reading() as records:
        assert graph.pragma("page_count") and records.count()
        workspace.post(("7", WHEN, f"唉//@小禾:{PLAIN}"))
        assert len(holds(workspace, SECRET)) > 2
        workspace.texts.remove(**what)
        assert holds(workspace, "青石巷") == []


@pytest.mark.parametrize("what", [{"posts": "1"}, {"authors": "小禾"}, {"files": "posts.jsonl"}])
def test_removed_words_leave_neo4j_at_the_next_load(workspace, neo4j_uri, neo4j_driver, what):
    def loaded():
        workspace.load_neo4j(neo4j_uri)
        everything = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN properties(n), properties(r)"
        return str(neo4j_driver.execute_query(everything).records)

    assert SECRET in loaded()
    workspace.texts.remove(**what)
    assert "青石巷" not in loaded()


def test_reposts_keep_their_own_words_and_corrections(workspace):
    workspace.corrections.reject(workspace.id("新乡市Flood"))
    workspace.known("[新乡市:place]有[洪水:Flood]//@阿川:保重")
    removal = workspace.texts.remove(authors="@小禾")
    assert (removal.rows, removal.reposts, removal.copies) == (1, 4, [])
    assert [row.text for row in workspace.texts.list()][1:] == ["帮转", "新乡市有洪水//@阿川:保重", "扩散", "看看"]
    assert workspace.corrections.list()[0].applies
    assert holds(workspace, "小禾") == []


def test_other_peoples_copies_are_named_and_removed_on_request(workspace):
    workspace.post(("7", WHEN, f"看到一条：{MINE}", {"author": "路人"}), file="more.jsonl")
    [key] = workspace.texts.remove(posts="1").copies
    assert [row.id for row in workspace.texts.list() if row.key == key] == ["7"]
    workspace.post(POSTS[0])
    assert workspace.texts.remove(posts="1", copies=True).rows == 2
    assert holds(workspace, SECRET) == []


@pytest.mark.parametrize("what", [{"posts": "4660584511438849"}, {"authors": "小禾"}])
def test_a_post_goes_whether_or_not_its_collector_kept_the_spaces(tmp_path, monkeypatch, what):
    spaced = PLAIN.replace("，", "， ")
    workspace = MarkedWorkspace(tmp_path, ("4660584511438849", WHEN, PLAIN, {"author": "小禾"}))
    workspace.post(("4660584511438849", WHEN, spaced), ("2", WHEN, "帮转", {"parent_text": spaced}), file="more.csv")
    monkeypatch.setattr("kg.workspace.readings.load_tagger", lambda: workspace)
    workspace.texts.remove(**what)
    assert holds(workspace, SECRET) == []


def test_a_post_does_not_take_along_its_authors_other_posts(tmp_path):
    texts = ["转发微博", "转发微博", "市气象台发布今天第一条暴雨预警", "市气象台发布今天第一条暴雨预警，现已解除"]
    workspace = MarkedWorkspace(tmp_path, *((str(n), WHEN, text, {"author": "甲"}) for n, text in enumerate(texts)))
    assert workspace.texts.remove(posts=["0", "2"]).rows == 2


def test_a_text_that_two_files_hold_goes_with_the_last_of_them(workspace):
    workspace.post(POSTS[1], file="again.jsonl")
    removal = workspace.texts.remove(files="again.jsonl")
    assert (removal.texts, removal.also_in) == (0, ["posts.jsonl"])
    assert [row.file for row in workspace.texts.list() if row.id == "2"] == ["posts.jsonl"]


def test_a_removal_that_was_stopped_is_finished_by_the_same_command(workspace, monkeypatch):
    def stop(path):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(erasing, "_rewrite", stop)
        workspace.texts.remove(posts="1")
    workspace.texts.remove(posts="1")
    assert holds(workspace, SECRET) == []
    with pytest.raises(StormChainError, match="no post 1"):
        workspace.texts.remove(posts="1")


def test_an_unsure_or_unknown_removal_changes_nothing(workspace):
    workspace.post(("1", WHEN, "另一条帖子"), file="more.jsonl")
    before = workspace.texts.list()
    for message, what in {
        "Different texts": {"posts": "1"},
        "no author 无名": {"posts": "2", "authors": "无名"},
        "no file": {"files": "other.csv"},
        "Give a file": {"authors": ""},
    }.items():
        with pytest.raises(StormChainError, match=message):
            workspace.texts.remove(**what)
    assert workspace.texts.list() == before
