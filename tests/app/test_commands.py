import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.printing.terminal import console

POST = {"id": "7", "time": "2024-09-07 08:00:00", "text": "昨天暴雨致文昌市3万户停电"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("STORMCHAIN_WORKSPACE", raising=False)
    (tmp_path / "posts.jsonl").write_text(json.dumps(POST))
    console.cache_clear()


def run(*arguments, fails=False):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert bool(result.exit_code) is fails, result.output
    return result.stderr if fails else result.stdout


def test_the_demo_prints_mangkhuts_chain_cause_above_effect():
    printed = run("demo")
    assert "written examples" in printed
    assert all(fact in printed for fact in ("09-16 17:00  landfall", "台山市", "fatalities 4人"))
    tree = printed[printed.index("Chain by class") :]
    assert tree.index("Typhoon") < tree.index("Gale") < tree.index("Fallen trees") < tree.index("Recovery")


def test_the_demo_never_mixes_with_a_users_texts():
    run("build", "posts.jsonl")
    assert "your own texts" in run("demo", "-w", "stormchain-workspace", fails=True)


def test_doksuri_leads_to_beijing_whose_toll_is_the_latest(example_workspace):
    listed = {row["name"]: row for row in json.loads(run("disasters", "--json", "-w", example_workspace.path))}
    assert listed["北京暴雨"]["brought_by"] == listed["杜苏芮"]["id"]
    chain = json.loads(run("chain", "北京", "--json", "-w", example_workspace.path))
    [toll] = [event for event in chain["events"] if (event["type"], event["place"]) == ("Casualty", "北京市")]
    assert {"property": "fatalities", "value": 33}.items() <= next(
        f for f in toll["figures"] if f["property"] == "fatalities"
    ).items()
    assert "杜苏芮" in [event["name"] for event in chain["events"]]


def test_extract_prints_a_line_for_each_text_and_stores_nothing(tmp_path):
    [line] = map(json.loads, run("extract", "posts.jsonl").splitlines())
    assert (line["id"], line["time"], line["text"]) == ("7", "2024-09-07T08:00:00", POST["text"])
    assert line["spans"][3] == {
        "start": 8,
        "end": 13,
        "element": "impact",
        "class": "PowerOutage",
        "status": "occurred",
    }
    assert line["causes"] == [[1, 3]]
    outage = line["mentions"][1]
    assert outage["time"] == {"start": "2024-09-06T00:00:00", "end": "2024-09-06T23:59:59", "basis": "stated"}
    assert (outage["place"]["code"], outage["place"]["province"]) == ("469005", "海南省")
    assert outage["measures"] == [{"property": "households", "value": 30000, "unit": "户", "bound": "exact"}]
    assert [path.name for path in tmp_path.iterdir()] == ["posts.jsonl"]


def test_build_sums_up_and_query_answers_in_json():
    assert "1 disaster, 2 events, 1 stated link" in run("build", "posts.jsonl")
    cypher = "MATCH (c:Hazard)-[r:INDUCES]->(e:Impact) RETURN c.type AS cause, r.basis AS basis, e.households AS n"
    assert json.loads(run("query", cypher, "--json")) == [{"cause": "Rainstorm", "basis": "stated", "n": 30000}]


def test_a_post_is_printed_as_text_and_not_as_markup_or_control_codes(tmp_path):
    (tmp_path / "posts.jsonl").write_text(json.dumps(POST | {"author": "[bold]:smile:\x1b[2J[/x]"}))
    run("build", "posts.jsonl")
    assert "[bold]:smile: [2J[/x]" in run("query", "MATCH (d:Document) RETURN d.author")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["build", "missing.csv"], "missing.csv"),
        (["build", "posts.jsonl", "--model", "posts.jsonl"], "is not a model"),
        (["build", "posts.jsonl", "-w", "posts.jsonl/inside"], "Cannot keep a workspace"),
        (["chain"], "There is no graph"),
        (["query", "MATCH (n) RETURN n"], "There is no graph"),
    ],
)
def test_a_mistake_gets_one_line_and_makes_nothing(arguments, message, tmp_path):
    [line] = run(*arguments, fails=True).splitlines()
    assert message in line
    assert [path.name for path in tmp_path.iterdir()] == ["posts.jsonl"]


def test_an_unknown_disaster_is_answered_with_the_known_ones(example_workspace):
    assert "山竹" in run("chain", "海燕", "-w", example_workspace.path, fails=True)


def test_ordinary_use_imports_no_training_library():
    script = "import sys, stormchain; stormchain.Workspace().add('posts.jsonl'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "transformers", "gensim"} & set(modules)
