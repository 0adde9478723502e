import ast
import re
from importlib.resources import files
from string import Formatter
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from app.cli import cli
from app.language import chinese, preferred


@pytest.fixture
def run(example_workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(cli, [*words, "-w", str(example_workspace.path)], catch_exceptions=False)


def test_the_report_holds_every_part_and_loads_nothing(run, tmp_path):
    assert run("report", "--language", "en").exit_code == 0
    page = (tmp_path / "山竹-2018.html").read_text(encoding="utf-8")
    parts = {"Chain by class", "Timeline", "Map", "Latest losses", "Responses", "Heat", "Themes by phase", "Sources"}
    assert parts <= set(re.findall("<h2>([^<]+)", page))
    assert not re.search(r"<script|<link|<image|src=|url\(|@import", page)
    cited, listed = re.findall(r'href="#source-(\d+)"', page), re.findall(r'id="source-(\d+)"', page)
    assert list(dict.fromkeys(cited)) == listed == [str(n) for n in range(1, len(listed) + 1)]
    assert len(listed) > 20


def test_a_report_replaces_only_an_untouched_one(run, tmp_path):
    arguments, file = ("report", "北京", "-o", "brief.html", "--language", "zh"), tmp_path / "brief.html"
    assert run(*arguments).exit_code == run(*arguments).exit_code == 0
    assert "33人" in file.read_text(encoding="utf-8")
    file.write_text("my notes")
    assert "--force" in run(*arguments).stderr
    assert file.read_text() == "my notes"


@pytest.mark.parametrize("arguments", [("report", "-o", "brief.pdf"), ("chain", "--svg", "chain.png")])
def test_a_name_for_another_format_is_refused(run, tmp_path, arguments):
    assert "Give a name that ends in" in run(*arguments).stderr
    assert not any(tmp_path.iterdir())


def test_the_chain_is_saved_as_a_picture(run, tmp_path):
    assert "Chain by class" in run("chain", "--svg", "chain.svg", "--language", "zh").stdout
    texts = ElementTree.parse(tmp_path / "chain.svg").iter("{http://www.w3.org/2000/svg}text")
    assert {"大风", "树木倒伏", "推断"} <= {text.text for text in texts}


def test_every_phrase_of_the_interface_is_translated_with_its_fields():
    calls = (node for file in files("app").rglob("*.py") for node in ast.walk(ast.parse(file.read_bytes())))
    used = {call.args[0].value for call in calls if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "_"}
    assert used == set(chinese()["phrases"])
    for pair in chinese()["phrases"].items():
        english, translation = ({field for _, field, _, _ in Formatter().parse(text) if field} for text in pair)
        assert english == translation


@pytest.mark.parametrize(("tag", "language"), [("zh-CN", "zh"), ("Chinese (Simplified)_China", "zh"), ("fr", "en")])
def test_the_language_follows_the_locale(tag, language):
    assert preferred(tag) == language
