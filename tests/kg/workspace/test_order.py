"""The graph is a function of the rows, however they arrive and whatever came and went before."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.records import Tagging
from tests.marked_workspace import MarkedWorkspace

BULLETIN = (
    "[今天:time][台风:Typhoon>a][山竹:name]导致[台山市:place][3万户停电:PowerOutage<a]，抢修队伍已经在赶往现场的路上"
)
PLAIN = "今天台风山竹导致台山市3万户停电，抢修队伍已经在赶往现场的路上"
# Each file has something that only makes sense beside another: a copy, a fuller row, a parent or a repost.
FILES = {
    "a": [("1", "2018-09-16 18:00", BULLETIN), ("2", "2018-09-17 09:00", "午饭吃什么")],
    "b": [("1", "2018-09-16 18:00", BULLETIN, {"author": "甲", "likes": 3}), ("3", "2018-09-19 08:00", BULLETIN)],
    "c": [("4", "2018-09-16 19:00", "太难了", {"parent_id": "1"})],
    "d": [("5", "2018-09-16 20:00", f"我家也[停水:WaterOutage]//@甲:{PLAIN}")],
    "e": [("1", "2018-09-17 10:00", "[昨天:time][深圳市:place][大风:Gale>a]刮得[树木倒伏:TreeFall<a]")],
    "f": [("6", "2021-07-20 18:00", "[今天:time][郑州市:place]下了[暴雨:Rainstorm]", {"parent_text": PLAIN})],
}


class WithParents(MarkedWorkspace):
    def tag(self, posts):
        """As with the real model, a comment on a disaster is relevant."""
        posts = list(posts)
        for post, tagging in zip(posts, super().tag(posts), strict=True):
            yield tagging if tagging.relevant else Tagging(bool(post.parent))


def built(path, names):
    workspace = WithParents(path)
    workspace.known(BULLETIN)
    for name in names:
        workspace.post(*FILES[name], file=name)
    return workspace


@pytest.fixture(scope="module")
def in_order(tmp_path_factory):
    return built(tmp_path_factory.mktemp("in-order"), FILES)


@settings(max_examples=8)
@given(st.lists(st.sampled_from(list(FILES)), max_size=3).flatmap(lambda again: st.permutations([*FILES, *again])))
def test_files_in_any_order_and_repeated_give_one_graph(tmp_path_factory, in_order, names):
    workspace = built(tmp_path_factory.mktemp("shuffled"), names)
    assert workspace.graph() == in_order.graph()
    assert workspace.texts.list() == in_order.texts.list()


@pytest.mark.parametrize("name", FILES)
def test_a_removed_file_leaves_the_graph_as_if_it_had_never_come(tmp_path, monkeypatch, name):
    workspace = built(tmp_path / "all", FILES)
    monkeypatch.setattr("kg.workspace.readings.load_tagger", lambda: workspace)
    workspace.texts.remove(files=name)
    assert workspace.graph() == built(tmp_path / "others", sorted(FILES.keys() - {name})).graph()


def test_a_second_collectors_row_adds_to_what_the_first_told(tmp_path):
    post = ("1", "2018-09-16 18:00", BULLETIN)
    workspace = MarkedWorkspace(tmp_path, (*post, {"official": False}))
    workspace.post((*post, {"author": "甲", "likes": 3}), file="more.csv")
    [row] = workspace.rows("MATCH (d:Document) RETURN d.author AS author, d.voice AS voice").rows
    assert row == {"author": "甲", "voice": "public"}
