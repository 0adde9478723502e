import graphlib
import json
import random

import pandas as pd
import pytest

from app.commands.build import EXAMPLE
from extraction.tagging.tagger import Tagger
from kg.stores.embedded import EmbeddedStore
from stormchain import StormChainError, Workspace

ROWS = EXAMPLE.read_text(encoding="utf-8").splitlines()
POST = {"id": "1", "time": "2021-07-20 18:00:00", "text": "今天郑州特大暴雨导致多条道路积水，求助电话13912340000"}


def graph(workspace):
    return EmbeddedStore(workspace.path / "graph.sqlite").read()


def without_rows(built):
    """Which row of which file held a text is all that may depend on how the texts were split."""
    return [(n.key, n.labels, n.properties | {"file": None, "row": None}) for n in built.nodes], built.edges


def write(path, rows):
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows), encoding="utf-8")
    return path


@pytest.mark.parametrize("seed", range(2))
def test_order_batches_and_repeats_do_not_change_the_graph(seed, tmp_path, example_workspace):
    rows = random.Random(seed).sample(ROWS, len(ROWS))
    workspace = Workspace(tmp_path / "workspace")
    for n, batch in enumerate([rows[:30], rows[20:90], rows[90:], rows[:5]]):
        workspace.add(write(tmp_path / f"{n}.jsonl", batch))
    assert without_rows(graph(workspace)) == without_rows(graph(example_workspace))


def test_every_event_and_stated_link_leads_back_to_a_sentence(example_workspace):
    built = graph(example_workspace)
    texts = {node.key: node.properties["text"] for node in built.nodes if "Document" in node.labels}
    reports = [edge for edge in built.edges if edge.type == "REPORTS"]
    assert {edge.target for edge in reports} == {node.key for node in built.nodes if "Event" in node.labels}
    for edge in reports:
        text, cited = texts[edge.source], edge.properties
        assert text[cited["start"] : cited["end"]] in cited["quote"] in text
    ends = {(edge.source, edge.type): edge.target for edge in built.edges if edge.type in ("CAUSE", "EFFECT")}
    stated = {(edge.source, edge.target) for edge in built.edges if edge.properties.get("basis") == "stated"}
    assert stated == {(ends[key, "CAUSE"], ends[key, "EFFECT"]) for key, _ in ends} != set()


def test_chains_have_no_cycle(example_workspace):
    sorter = graphlib.TopologicalSorter()
    for edge in graph(example_workspace).edges:
        if edge.type in ("INDUCES", "PROMPTS"):
            sorter.add(edge.target, edge.source)
    assert len(list(sorter.static_order())) > 100


def test_a_bad_file_leaves_the_workspace_whole(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.add(write(tmp_path / "good.jsonl", [POST]))
    before = graph(workspace)
    with pytest.raises(StormChainError, match=r"bad\.jsonl"):
        workspace.add(write(tmp_path / "more.jsonl", ROWS[:2]), write(tmp_path / "bad.jsonl", ["{oops", "{again"]))
    assert workspace.add().texts == 1
    assert graph(workspace) == before


def test_a_repeat_is_not_tagged_again(tmp_path, monkeypatch):
    workspace = Workspace(tmp_path)
    workspace.add(pd.DataFrame([POST]))
    monkeypatch.delattr(Tagger, "tag")
    summary = workspace.add(pd.DataFrame([POST]))
    assert (summary.read, summary.new, summary.texts) == (1, 0, 1)


def test_two_texts_with_one_id_are_both_kept(tmp_path):
    summary = Workspace(tmp_path).add(
        pd.DataFrame([POST, POST | {"text": "洛阳也下起了暴雨"}, POST | {"text": "午饭很好吃"}])
    )
    assert (summary.texts, summary.kept, summary.irrelevant) == (3, 2, 1)


def test_a_dataframes_named_index_is_a_column(tmp_path):
    assert Workspace(tmp_path).add(pd.DataFrame([POST]).set_index("time")).without_time == 0


def test_a_list_of_files_is_refused_in_words(tmp_path):
    with pytest.raises(StormChainError, match="not a list"):
        Workspace(tmp_path).add(["posts.csv"])


def test_masking_is_the_default_and_the_choice_is_remembered(tmp_path):
    workspace = Workspace(tmp_path)
    shown = []
    for masked in (None, False, None, True):
        workspace.add(pd.DataFrame([POST]), masked=masked)
        shown.append("13912340000" in workspace.query("MATCH (d:Document) RETURN d.text AS text").text[0])
    assert shown == [False, True, True, False]
