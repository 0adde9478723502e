import json

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.printing.terminal import console
from kg.cookbook.queries import cookbook
from tests.kg.two_storms import storms, workspace_of


@pytest.fixture(autouse=True)
def beside_a_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STORMCHAIN_WORKSPACE", raising=False)
    workspace_of(storms(), tmp_path / "stormchain-workspace")
    console.cache_clear()


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        ([], "stormchain-export/events.csv"),
        (["--format", "xlsx"], "stormchain-export.xlsx"),
        (["map.geojson", "--disaster", "山竹"], "map.geojson"),
    ],
)
def test_export_says_what_it_wrote(tmp_path, arguments, written):
    assert written in run("export", *arguments).stdout
    assert (tmp_path / written).is_file()


def test_export_to_neo4j_writes_no_files(example_workspace, neo4j_uri, tmp_path):
    assert "nodes added" in run("export", "-w", example_workspace.path, "--neo4j", neo4j_uri).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["stormchain-workspace"]
    assert json.loads(run("query", "effects", "-w", "nowhere", "--neo4j", neo4j_uri, "--json").stdout)


def test_the_list_has_every_query():
    assert [query["name"] for query in json.loads(run("query", "--list", "--json").stdout)] == list(cookbook())
    assert "effect=PowerOutage" in run("query", "--list").stdout


def test_a_named_query_takes_its_parameters_as_text():
    found = json.loads(run("query", "effects", "--param", "place=440300", "--json").stdout)
    assert [row["id"] for row in found] == ["waiting"]


@pytest.mark.parametrize(
    ("text", "value"), [("5", 5), ('"5"', "5"), ("台山", "台山"), ("a=b", "a=b"), ('["a", "b"]', ["a", "b"])]
)
def test_cypher_takes_json_or_else_text(text, value):
    assert json.loads(run("query", "RETURN $x AS x", "--param", f"x={text}", "--json").stdout) == [{"x": value}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query"], "--list"),
        (["query", "effects", "--param", "台山"], "KEY=VALUE"),
        (["export", "--replace"], "--force"),
        (["export", "--disaster", "山竹", "--neo4j", "no uri"], "whole workspace"),
    ],
)
def test_a_mistake_says_what_to_do(arguments, message):
    result = run(*arguments)
    assert result.exit_code and message in result.stderr
