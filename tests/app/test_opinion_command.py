import json

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.printing.terminal import console
from tests.kg.opinion.posts import post, storm, workspace_with


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    tiny = post("2021-07-20 18:00", "[郑州市:place][暴雨:Rainstorm]")
    return workspace_with([*storm(), tiny], tmp_path_factory.mktemp("opinion"))


def run(workspace, *arguments, fails=False):
    console.cache_clear()
    result = CliRunner().invoke(cli, ["opinion", "-w", *map(str, (workspace.path, *arguments))], catch_exceptions=False)
    assert bool(result.exit_code) is fails, result.output
    return result.stderr if fails else result.stdout


def test_it_prints_every_analysis(workspace):
    printed = run(workspace, "摩羯")
    assert printed.startswith("摩羯-2024 · during 2024-09-06 to 2024-09-06")
    for title in ("Heat", "Emotions by township", "Strongest words", "Themes", "(dbscan)", "Bursts (infinite)"):
        assert f"{title}\n" in printed


def test_with_no_name_the_json_covers_the_whole_workspace(workspace):
    answer = json.loads(run(workspace, "--json"))
    assert list(answer) == [
        "disaster",
        "during",
        "notes",
        "heat",
        "emotions",
        "polarity",
        "themes",
        "clusters",
        "bursts",
    ]
    assert [(day["day"], day["posts"]) for day in answer["heat"]["days"][:2]] == [("2021-07-20", 1), ("2021-07-21", 0)]
    assert answer["bursts"]["infinite"][0]["end"].endswith(":59:59")


def test_the_heat_table_neither_shows_nor_counts_the_empty_years_between_disasters(workspace):
    printed = run(workspace, "--show", "heat")
    assert "2021-07-20" in printed and "more: see --all" not in printed
    assert printed == run(workspace, "--show", "heat", "--all")


def test_it_shows_only_what_is_asked_for(workspace):
    answer = json.loads(run(workspace, "摩羯", "--by", "day", "--voice", "official", "--show", "texts", "--json"))
    assert [(row["day"], row["neutral"]) for row in answer["emotions"]["day"]] == [("2024-09-04", 12)]
    assert (len(answer["texts"]), "heat" in answer) == (68, False)


def test_a_tiny_disaster_gets_a_plain_answer(workspace):
    printed = run(workspace, "河南")
    assert "Independent texts: only 1" in printed
    assert "Themes: none." in printed


def test_the_list_of_accounts_can_be_edited(tmp_path):
    workspace, listing = workspace_with(storm()[:3], tmp_path), tmp_path / "accounts.txt"
    edited = run(workspace, "--list-accounts").replace("*气象\n", "")
    listing.write_text(edited, "gb18030")
    assert "Save it as UTF-8" in run(workspace, "--accounts", listing, fails=True)
    listing.write_text(edited, "utf-8-sig", newline="\r\n")
    answer = json.loads(run(workspace, "--accounts", listing, "--by", "voice", "--json"))
    assert [row["voice"] for row in answer["emotions"]["voice"]] == ["unknown"]
    assert run(workspace, "--list-accounts") == edited
