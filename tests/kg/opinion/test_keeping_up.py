"""Opinion is kept up as texts arrive: it equals that of one build, and little of it is written again."""

import random
from collections import Counter
from datetime import date, datetime, timedelta

import apsw
import pytest

from extraction.records import Document, Reading
from kg.graph import Edge, Graph, MemoryPatch, Node
from kg.opinion.choices import OpinionKnowledge
from kg.opinion.graphing import OpinionGraph
from kg.opinion.phases import as_times
from kg.sources import Record, Source
from kg.timing import Days
from tests.kg.opinion.posts import post, storm, workspace_with

SUBJECTS = ["停电 停水 抢修 供电", "救援 消防 被困 转移", "暴雨 积水 内涝 排水", "捐款 物资 志愿者 致敬"]
START = datetime(2024, 9, 4)


class Counting(MemoryPatch):
    edges = 0

    def put(self, name, piece, **options):
        self.edges += len(piece.edges)
        super().put(name, piece, **options)


class Kept:
    def __init__(self):
        self.db, self.patch = apsw.Connection(":memory:"), Counting()

    def build(self, texts, *, gone=(), last_day=7):
        """Each text is a dict of its key, words and hour, and perhaps of its disasters, parent and copies."""
        opinion = OpinionGraph(self.db, OpinionKnowledge())
        for key in gone:
            opinion.forget(key)
        for text in texts:
            opinion.note(*noted(**text))
        days = as_times(Days(date(2024, 9, 6), date(2024, 9, last_day)))
        nodes = [Node(key, ("Disaster",), {"documents": 1, **days}) for key in ("storm", "rain", "other")]
        opinion.write(Graph(nodes, [Edge("storm", "BRINGS", "rain", {})]), self.patch)
        graph = self.patch.graph()
        return {node.key: node for node in graph.nodes}, Counter((e.source, e.type, e.target) for e in graph.edges)


def noted(key, words, hour, about=("storm",), parent=None, copies=()):
    time = START + timedelta(hours=hour)
    facts = {"text": words, "time": time, "voice": "public", "emotion": "fear", "reposts": 2}
    nodes = [Node(each, ("Document",), facts) for each in (key, *copies)]
    record = Record(key, Document(key, time, words), reading := Reading(True), reading, parent=parent)
    return Source(record, (), time, reading, None), Graph(nodes, [Edge(key, "ABOUT", each, {}) for each in about])


def crowd(count, seed=0, disasters=(("storm",), ("rain",), ("other",), ("rain", "other"), ())):
    choose = random.Random(seed)
    return [
        {
            "key": f"{seed}-{n}",
            "words": " ".join(choose.sample(choose.choice(SUBJECTS).split(), 2)) + f" {n}",
            "hour": choose.randrange(150),
            "about": choose.choice(disasters),
        }
        for n in range(count)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_texts_that_come_change_and_go_in_any_order_give_the_opinion_of_one_build(seed):
    final, passing, kept = crowd(300), crowd(200, seed=1), Kept()
    earlier = [text | {"about": ("other",), "words": "台风 登陆"} for text in final[:40]]
    arriving = random.Random(seed).sample([*final, *passing], 500)
    kept.build(earlier, last_day=8)
    for start in range(0, 500, 100):
        kept.build(arriving[start : start + 100], last_day=6 + start // 300)
    assert kept.build([], gone=[text["key"] for text in passing]) == Kept().build(final)


def test_a_disaster_that_loses_its_texts_loses_its_opinion():
    texts, kept = crowd(50), Kept()
    assert all(kept.build(texts))
    assert not any(kept.build([], gone=[text["key"] for text in texts]))


def test_a_reply_follows_the_disaster_of_the_post_that_it_answers():
    original = {"key": "post", "words": "停电", "hour": 60, "copies": ["copy"]}
    reply = {"key": "reply", "words": "太难了", "hour": 61, "about": (), "parent": "copy"}
    kept = Kept()
    kept.build([reply, original])
    nodes, edges = kept.build([original | {"about": ("other",)}])
    assert [(target, nodes[tally].properties["texts"]) for tally, _, target in edges] == [("other", 2)]


def test_a_few_more_texts_rewrite_few_edges():
    kept = Kept()
    kept.build(crowd(4000, disasters=[("storm",)]))
    written, kept.patch.edges = kept.patch.edges, 0
    kept.build([])
    assert kept.patch.edges == 0
    kept.build(crowd(4, seed=1, disasters=[("storm",)]))
    assert 0 < kept.patch.edges < written / 10


def test_a_removed_post_leaves_none_of_its_words_or_hashtags(tmp_path):
    secret = post("2024-09-06 19:05", "[台风:Typhoon][摩羯:name]掀了屋顶 #台风里的鼹鼠洞#", id="secret")
    workspace = workspace_with([*storm(), secret], tmp_path)

    def is_kept():
        return any("鼹鼠洞".encode() in file.read_bytes() for file in workspace.path.iterdir())

    assert is_kept()
    workspace.texts.remove(posts="secret")
    assert not is_kept()
