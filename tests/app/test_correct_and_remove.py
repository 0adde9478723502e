import json

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.printing.terminal import console
from tests.marked_workspace import MarkedWorkspace

OUTAGE = "[今天:time][郑州市:place][暴雨:Rainstorm>a]导致[3万户停电:PowerOutage<a]，大家都在等消息"
POSTS = [
    ("1", "2021-07-20 18:00", OUTAGE, {"author": "甲"}),
    ("2", "2021-07-20 19:00", OUTAGE, {"author": "乙"}),
    ("3", "2021-07-21 18:00", "[今天:time][新乡市:place]发生[洪水:Flood]\x1b[2J"),
]


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STORMCHAIN_WORKSPACE", raising=False)
    console.cache_clear()
    return MarkedWorkspace("stormchain-workspace", *POSTS)


def run(*arguments, fails=False):
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert bool(result.exit_code) is fails, result.output
    return result.stderr if fails else result.stdout


@pytest.mark.parametrize(
    "mistake", ["biuld", "--wrkspace", "texts copies", "geocode", "correct undo x", "build --crs x"]
)
def test_a_mistyped_command_gets_one_line(workspace, mistake):
    [line] = run(*mistake.split(), fails=True).splitlines()
    assert line.startswith("Error: ") and line.endswith("--help`.")


def test_a_user_finds_corrects_lists_exports_and_undoes(workspace):
    before = workspace.graph()
    [outage] = json.loads(run("correct", "find", "PowerOutage", "--json"))
    assert f"{outage['event']}  PowerOutage · 郑州市" in run("correct", "find", "停电")
    assert "\x1b" not in run("correct", "find", "洪水")
    run("correct", "reject-link", outage["causes"][0], outage["event"])
    assert "households 30000 → 3000" in run("correct", "change", outage["event"], "--figure", "households=3000")
    run("correct", "reject", outage["event"], "--in", "2")
    run("correct", "split", "河南暴雨", "新乡洪水", "--place", "新乡")
    run("correct", "rename", "新乡洪水", "豫北洪水")
    run("correct", "merge", "豫北洪水", "河南暴雨")
    assert [row["applies"] for row in json.loads(run("correct", "list", "--json"))] == [False] + [True] * 5
    assert "no: no text" in run("correct", "list")
    assert "no longer apply: 1." in run("build")
    assert "1 labelled text" in run("correct", "export", "labels.jsonl")
    run("correct", "undo", *"123456")
    assert workspace.graph() == before


def test_a_figure_that_is_no_number_gets_one_line(workspace):
    assert "fatalities=33" in run("correct", "change", "any", "--figure", "三十", fails=True)


def test_a_removal_names_the_copies_that_stay_and_how_to_remove_them(workspace):
    command = run("remove", "--author", "甲").splitlines()[-1].split()
    assert "Removed 1 row" in run(*command[1:])
    assert json.loads(run("texts", "--json"))[0]["kept"] == 1
    assert "新乡市发生洪水" in run("texts", "kept")


def test_a_build_shows_its_unreadable_rows(workspace, tmp_path):
    (tmp_path / "more.jsonl").write_text('{"text": "洛阳暴雨"}\n' + "{oops\n" * 5, encoding="utf-8")
    printed = run("build", "more.jsonl")
    assert "6 rows: 1 new, 5 unreadable" in printed
    assert "more.jsonl, row 2" in printed
    assert len(run("texts", "unreadable").splitlines()) == 6
