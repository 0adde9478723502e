"""`build --watch` as a process of its own, with a real Neo4j."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.commands.build import EXAMPLE
from kg.stores.neo4j_loading import Changes
from stormchain import Workspace

LINES = EXAMPLE.read_bytes().splitlines(keepends=True)


@pytest.mark.skipif(sys.platform == "win32", reason="It sends a signal.")
def test_it_follows_a_file_until_ctrl_c_and_leaves_neo4j_in_step(tmp_path, neo4j_uri):
    posts, workspace = tmp_path / "posts.jsonl", Workspace(tmp_path / "workspace")
    posts.write_bytes(b"".join(LINES[:3]))
    command = [Path(sys.executable).with_name("stormchain"), "build", "--watch", tmp_path, "-w", workspace.path]
    with subprocess.Popen([*command, "--neo4j", neo4j_uri, "--no-mask", "--json"], stdout=subprocess.PIPE) as watch:
        try:
            summaries = (update["summary"] for update in map(json.loads, watch.stdout) if "summary" in update)
            assert next(summaries)["new"] == 3
            posts.write_bytes(b"".join(LINES[:5]))
            assert next(summaries)["new"] == 2
            posts.write_bytes(b"".join(LINES[:6]))
            watch.send_signal(signal.SIGINT)
            assert [(summary["read"], summary["texts"]) for summary in summaries] == [(1, 6)]
            assert watch.wait() == 0
        finally:
            watch.kill()
    assert workspace.load_neo4j(neo4j_uri) == Changes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "Give a folder"), (["-"], "no such folder"), ([".", "--llm", "http://127.0.0.1:1"], "does not go with")],
)
def test_a_mistake_gets_one_line(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(cli, ["build", "--watch", *arguments])
    assert result.exit_code and message in result.stderr
    assert not list(tmp_path.iterdir())
