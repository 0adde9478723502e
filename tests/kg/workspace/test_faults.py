import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import apsw
import pytest
from filelock import FileLock

from kg.workspace import building, readings
from kg.workspace.format import FORMAT
from stormchain import StormChainError, Workspace
from tests.marked_workspace import MarkedWorkspace

ROOT = Path(__file__).parents[3]
FIRST = ("0", "2021-07-20 18:00", "[今天:time][郑州市:place]下了[暴雨:Rainstorm]")
MANY = [(str(n), "2021-07-20 19:00", f"[洛阳市:place][{n}户停电:PowerOutage]{'，还在等' * 30}") for n in range(1, 121)]


@pytest.fixture
def workspace(tmp_path):
    return MarkedWorkspace(tmp_path / "workspace", FIRST)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    whole = MarkedWorkspace(tmp_path_factory.mktemp("undisturbed"), FIRST)
    whole.post(*MANY)
    return whole.graph()


def stop_at(when):
    def progress(stage, done, total):
        if (stage, done) == when:
            raise KeyboardInterrupt

    return progress


def test_an_interrupted_build_shows_the_last_graph_and_carries_on_without_tagging_again(
    workspace, monkeypatch, undisturbed
):
    monkeypatch.setattr(readings, "_SAVE_EVERY", 50)
    before, totals = workspace.graph(), {}
    with pytest.raises(KeyboardInterrupt):
        workspace.post(*MANY, progress=stop_at(("Tagging", 50)))
    assert (workspace.graph(), len(workspace.texts.list("waiting"))) == (before, len(MANY))
    workspace.post(*MANY, progress=lambda stage, done, total: totals.update({stage: total}))
    assert (totals["Tagging"], workspace.graph()) == (len(MANY) - 50, undisturbed)


def test_a_change_falls_with_the_build_that_brought_it(workspace):
    with pytest.raises(KeyboardInterrupt):
        workspace.post(*MANY[:2], change=lambda records: records.set("masked", False), progress=stop_at(("Linking", 2)))
    assert building.current_records(workspace.folder)[1].masked


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_killed_build_ends_in_the_same_graph():
    script = [sys.executable, ROOT / "benchmarks" / "kills.py", "--kills", "1", "--posts", "60"]
    finished = subprocess.run(script, capture_output=True, text=True, check=False)
    assert finished.returncode == 0, finished.stdout + finished.stderr


@contextmanager
def no_file_beyond(size):
    """To SQLite, this is a disk that fills up."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("size", [0, 40_000, 150_000, 400_000])
def test_a_full_disk_gets_one_line_and_leaves_the_last_graph(workspace, undisturbed, size):
    before = workspace.graph()
    with no_file_beyond(size):
        with pytest.raises(StormChainError, match="free space"):
            workspace.post(*MANY)
        assert workspace.graph() == before
    workspace.post(*MANY)
    assert workspace.graph() == undisturbed


def test_a_first_build_that_never_wrote_its_graph_has_none(tmp_path):
    workspace = MarkedWorkspace(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        workspace.post(FIRST, progress=stop_at(("Linking", 2)))
    workspace.folder.graph_file.touch()
    with pytest.raises(StormChainError, match="no graph"):
        workspace.disasters()
    assert workspace.post(FIRST).events == 1


def test_a_first_build_whose_input_fails_late_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("extraction.reading.intake._AT_ONCE", 1)
    good, bad, own = tmp_path / "good.csv", tmp_path / "bad.csv", tmp_path / "own"
    good.write_text("text\n下雨了\n雨停了\n", "utf-8")
    bad.write_text("colour,size\nred,1\n", "utf-8")
    own.mkdir()
    for folder in (tmp_path / "new", own):
        with pytest.raises(StormChainError, match="no text column"):
            Workspace(folder).add(good, bad)
    assert set(tmp_path.rglob("*")) == {good, bad, own}


def test_a_file_with_no_rows_changes_nothing(workspace, tmp_path):
    (empty := tmp_path / "empty.csv").write_text("id,text\n")
    for each in (workspace, Workspace(tmp_path / "new")):
        with pytest.raises(StormChainError, match="no rows"):
            each.add(empty, masked=False)
    assert building.current_records(workspace.folder)[1].masked
    assert not (tmp_path / "new").exists()


def test_a_second_writer_is_told_why_not_and_readers_go_on(workspace, monkeypatch):
    monkeypatch.setattr("kg.workspace.folder.LOCK_WAIT", 0)
    with FileLock(workspace.path / "writer.lock"):
        for write in (workspace.add, lambda: workspace.texts.remove(posts="0"), workspace.corrections.undo):
            with pytest.raises(StormChainError, match="Another build"):
                write()
        assert len(workspace.disasters()) == len(workspace.texts.list()) == 1


def test_a_newer_format_is_refused_untouched(workspace):
    def files():
        return {path.name: path.read_bytes() for path in workspace.path.iterdir()}

    db = apsw.Connection(str(workspace.folder.records_file))
    db.pragma("user_version", FORMAT + 1)
    db.close()
    before = files()
    for use in (workspace.add, workspace.disasters, workspace.texts.list, workspace.corrections.list):
        with pytest.raises(StormChainError, match="newer StormChain"):
            use()
    assert files() == before


def test_texts_keep_an_older_models_tags_until_they_are_tagged_again(workspace, tmp_path):
    (tmp_path / "new.txt").write_text("2021年7月20日，新乡市出现暴雨。", encoding="utf-8")
    assert workspace.add(tmp_path / "new.txt").models == 2
    stages = []
    for _ in range(2):
        summary = workspace.add(retag=True, progress=lambda stage, done, total: stages.append((stage, done, total)))
    assert (summary.models, [s for s in stages if s[0] == "Tagging"]) == (1, [("Tagging", 0, 1), ("Tagging", 1, 1)])


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_workspace_of_each_format_still_works(tmp_path, version):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{version}.zip"), tmp_path)
    workspace = Workspace(tmp_path)
    assert workspace.chain("山竹").events
    summary = workspace.add()
    assert (summary.texts, summary.lapsed_corrections, summary.waiting) == (20, [], 0)
    assert [row.action for row in workspace.corrections.list()] == ["change", "reject link", "rename"]
    assert workspace.chain("大山竹").links
    assert len(workspace.texts.list("unreadable")) == len(workspace.texts.list("repeated")) == 1
    assert workspace.add(retag=True).events
