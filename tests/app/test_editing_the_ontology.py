"""Follows docs/editing-the-ontology.md, with files that the OWL API has saved."""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from app.cli import cli
from kg.ontology.changes import changes
from kg.workspace.folder import Folder
from ontology.owl import read_ontology, shipped
from stormchain import Workspace
from tests.marked_workspace import MarkedWorkspace
from tests.ontology_edits import IMPORTING, TAILINGS, edited, leaf, save_with_owl_api

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "editing-the-ontology.md").read_text("utf-8")
SYNTAXES = ("rdfxml", "turtle", "owlxml")
SNOW_POSTS = """id,time,text
1,2024-02-04 09:00,2月3日，湖北省武汉市出现暴雪，积雪深度达15厘米。
2,2024-02-04 10:00,受冻雨影响，武汉市3万户停电，多处道路结冰。
3,2024-02-04 11:00,昨天暴雪导致荆州市房屋倒塌，2人受伤。
"""


def block(language):
    return re.search(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1]


def run(*arguments, status=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def graph(workspace):
    return Folder(Path(workspace)).store().read()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The guide's posts built, the ontology exported as ours.owl, and the guide's edit of it as mine.owl."""
    folder = tmp_path_factory.mktemp("guide")
    (folder / "posts.csv").write_text(block("csv"), "utf-8")
    run("build", folder / "posts.csv", "-w", folder / "built")
    run("ontology", "export", folder / "ours.owl", "-w", folder / "built")
    edit = (folder / "ours.owl").read_text("utf-8").replace("</rdf:RDF>", f"{block('xml')}</rdf:RDF>")
    (folder / "mine.owl").write_text(edit, "utf-8")
    return folder


@pytest.fixture(scope="module")
def objections(folder):
    workspace = Workspace(folder / "other")
    workspace.add(ontology=folder / "mine.owl")
    workspace.ontology.export(folder / "adopted.owl")
    return save_with_owl_api(folder / "ours.owl", folder / "mine.owl", folder / "adopted.owl")


@pytest.fixture
def workspace(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("STORMCHAIN_WORKSPACE", str(shutil.copytree(folder / "built", tmp_path / "workspace")))
    return tmp_path / "workspace"


def test_the_owl_api_reads_our_files_whole_and_as_owl_2_dl(objections):
    assert objections == ""


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_what_the_owl_api_saves_is_no_change(folder, objections, syntax):
    saved = read_ontology(folder / f"ours.owl.{syntax}.owl")
    assert (saved.schema, saved.statements) == (shipped().schema, shipped().statements)
    assert changes(read_ontology(folder / "mine.owl"), read_ontology(folder / f"adopted.owl.{syntax}.owl")) == []


@pytest.mark.parametrize("syntax", ["functional", "manchester"])
def test_other_syntaxes_are_told_how_to_save(folder, objections, workspace, syntax):
    assert "Save as" in run("ontology", "check", folder / f"mine.owl.{syntax}.owl", status=1).output


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_the_guide(folder, objections, workspace, syntax, monkeypatch):
    file, before = folder / f"mine.owl.{syntax}.owl", graph(workspace)
    assert run("ontology", "check", file).output == "Passed.\n"
    difference = json.loads(run("ontology", "diff", file, "--json").stdout)
    assert [(change["change"], change["subject"]) for change in difference["changes"]] == [("added", "尾砂外泄")]
    assert [event["place"] for event in difference["events"] if event["type"] == "尾砂外泄"] == ["信宜市"]
    assert graph(workspace) == before

    monkeypatch.setattr("extraction.tagging.tagger.Tagger", None)  # nothing is tagged again
    run("build", "--ontology", file)
    (row,) = json.loads(run("query", block("cypher"), "--json").stdout)
    assert list(row.values()) == ["Rainstorm", "stated", "信宜市", "2010-09-21T00:00:00", 3]
    denied = json.loads(run("query", "MATCH (d:Denial {type: '尾砂外泄'})-->(p:Place) RETURN p.name", "--json").stdout)
    assert denied == [{"p.name": "阳春市"}]
    assert run("ontology", "diff", folder / "mine.owl").output == "No change.\n"


def test_the_workspace_remembers_and_everything_follows(folder, workspace, tmp_path):
    run("build", "--ontology", folder / "mine.owl")
    run("build")
    run("build", folder / "posts.csv", "--ontology", folder / "mine.owl", "-w", tmp_path / "at once")
    assert graph(workspace) == graph(tmp_path / "at once")
    run("export", tmp_path / "events.csv")
    assert "尾砂外泄" in (tmp_path / "events.csv").read_text("utf-8")
    for command in (["chain"], ["ontology", "classes"], ["query", "causes", "-p", "effect=尾砂外泄"]):
        assert "尾砂外泄" in run(*command).stdout
    assert '"class":"尾砂外泄"' in run("extract", folder / "posts.csv", "--ontology", folder / "mine.owl").stdout
    assert any(row.effect == "尾砂外泄" and row.stated for row in Workspace(workspace).ontology.links())

    run("build", "--ontology", folder / "ours.owl")
    assert graph(workspace) == graph(folder / "built")


def test_neo4j_follows_a_chinese_class(folder, workspace, neo4j_uri):
    run("build", "--neo4j", neo4j_uri)
    run("build", "--ontology", folder / "mine.owl", "--neo4j", neo4j_uri)
    for query in ([block("cypher")], ["causes", "-p", "effect=尾砂外泄"]):
        assert run("query", *query, "--json", "--neo4j", neo4j_uri).stdout == run("query", *query, "--json").stdout


@pytest.mark.parametrize(
    ("edit", "now"), [({"deleted": ["Casualty"]}, "HumanImpact"), ({"renamed": {"Casualty": "Toll"}}, "Toll")]
)
def test_a_removed_or_renamed_class_is_shown_and_adopted(workspace, tmp_path, edit, now, monkeypatch):
    monkeypatch.setenv("PATH", "")
    (tmp_path / "edit.owl").write_bytes(edited(**edit).serialized())
    assert f"(Casualty → {now})" in run("ontology", "diff", tmp_path / "edit.owl").stdout
    run("build", "--ontology", tmp_path / "edit.owl")
    types = {node.properties.get("type") for node in graph(workspace).nodes}
    assert now in types
    assert "Casualty" not in types
    run("chain")


def test_a_file_that_fails_changes_nothing(folder, workspace, tmp_path):
    (tmp_path / "bad.ttl").write_text(IMPORTING + leaf(":Blackout", ":Casualty", "停电"), "utf-8")
    (tmp_path / "snow.csv").write_text(SNOW_POSTS, "utf-8")
    for place in (workspace, tmp_path / "new"):
        refusal = run("build", tmp_path / "snow.csv", "--ontology", tmp_path / "bad.ttl", "-w", place, status=1)
        assert "two classes" in refusal.output
    assert not (tmp_path / "new").exists()
    run("build")
    assert graph(workspace) == graph(folder / "built")


def test_export_does_not_overwrite_an_edit(folder, workspace, tmp_path):
    shutil.copy(folder / "mine.owl", tmp_path / "mine.owl")
    assert "--force" in run("ontology", "export", tmp_path / "mine.owl", status=1).output
    run("ontology", "export", workspace / "records.sqlite", "--force", status=1)
    assert (tmp_path / "mine.owl").read_bytes() == (folder / "mine.owl").read_bytes()


def test_a_text_judged_irrelevant_comes_and_goes_with_its_class(tmp_path, folder):
    workspace = MarkedWorkspace(tmp_path / "marked")
    workspace.post(("1", "2010-09-22 09:00", "尾砂外泄约2万立方米"), ("2", "2010-09-22 10:00", "今天吃什么"))
    volume = ':volume a owl:DatatypeProperty ; rdfs:domain :尾砂外泄 ; :unit "立方米" .'
    plain, measured = (edited(TAILINGS + more).serialized() for more in ("", volume))
    files = (plain, measured, folder / "ours.owl", measured, plain)
    assert [workspace.add(ontology=file).irrelevant for file in files] == [2, 1, 2, 1, 2]


def test_snow_and_ice_by_an_edit_alone(tmp_path):
    (tmp_path / "snow.csv").write_text(SNOW_POSTS, "utf-8")
    workspace = Workspace(tmp_path / "snow")
    workspace.add(tmp_path / "snow.csv")
    workspace.add(ontology=DOCS / "snow-and-ice.ttl")
    assert [disaster.name for disaster in workspace.disasters()] == ["湖北暴雪"]
    links = workspace.rows("MATCH (c:SnowAndIce)-[:INDUCES]->(e) RETURN c.type AS cause, e.type AS effect").rows
    expected = {("FreezingRain", "PowerOutage"), ("FreezingRain", "RoadIcing"), ("Snowstorm", "BuildingDamage")}
    assert expected <= {(link["cause"], link["effect"]) for link in links}
    assert workspace.rows("MATCH (e:Snowstorm) RETURN max(e.snow_depth) AS depth").rows == [{"depth": 15}]
