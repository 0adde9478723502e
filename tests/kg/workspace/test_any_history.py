"""After any history of batches, removals, corrections and edits, the graph is the one that a first build would give."""

import random
from contextlib import suppress
from datetime import datetime, timedelta

import pytest

from kg.derivation import derive_in_memory
from kg.stores.embedded import EmbeddedStore
from kg.workspace import building, caches
from stormchain import StormChainError
from tests.marked_workspace import MarkedWorkspace
from tests.memory_shelf import MemoryShelf
from tests.ontology_edits import IMPORTING

STEPS = 22
PLACES = {
    datetime(2018, 9, 14): ["广东省", "深圳市", "台山市", "江门市", "南山区", "广西", "深圳市滨海大道", "滨海大道"],
    datetime(2021, 7, 18): [
        "河南省",
        "郑州市",
        "新乡市",
        "二七区",
        "郑州市京广路隧道",
        "京广路隧道",
        "北京市",
        "朝阳区",
    ],
}
OPENINGS = [
    "",
    "",
    "[台风:Typhoon]来了，",
    "[台风:Typhoon>s][{storm}:name]带来[暴雨:Rainstorm<s]，",
    "[第22号:name][台风:Typhoon]过境，",
]
FACTS = [
    "{time}{place}[暴雨:Rainstorm>a]导致[内涝:Waterlogging<a]",
    "{time}{place}[内涝:Waterlogging>a]又引来[强降雨:Rainstorm<a]",
    "{time}{place}[大风:Gale>a]刮得[{number}户停电:PowerOutage<a]",
    "截至{time}，{place}已有[{number}人死亡:Casualty]",
    "{place}的朋友说。已有[{number}人死亡:Casualty]",
    "{time}{place}[交通中断:TrafficDamage]，[消防队:org]正在[救援:Rescue]",
    "{time}{place}发布[暴雨{colour}预警:Warning]",
    "{time}{place}解除[预警:Warning-]",
    "{time}{place}可能有[滑坡:Landslide?]，没有[伤亡:Casualty!]",
    "[台风:Typhoon][{storm}:name]于{time}在{place}[登陆:action]",
    "到处都[停水:WaterOutage]，车也熄火了，电话13812345678",
]
EDITS = [
    "",
    ':Stalled a owl:Class ; rdfs:subClassOf :TrafficDamage ; rdfs:label "熄火"@zh .',
    ':Rainstorm skos:altLabel "强降雨"@zh . :Gale :mayNotInduce :PowerOutage .',
]


class History:
    def __init__(self, path, seed):
        self.workspace, self.chance, self.posts = MarkedWorkspace(path), random.Random(seed), []

    def new_post(self):
        chance, id_ = self.chance, str(len(self.posts))
        start = chance.choice(list(PLACES))
        time = start + timedelta(hours=chance.randrange(0, 200, 6))
        if self.posts and chance.random() < 0.1:
            return id_, str(time), chance.choice(self.posts)[2]
        days = ["", "", "[今天:time]", "[昨天:time]", f"[{start.day + 2}日17时:time]", f"[{start.day - 2}日:time]"]
        text = "。".join(
            template.format(
                storm=chance.choice(["山竹", "山竹", "百里嘉"] if start.year == 2018 else ["烟花"]),
                time=chance.choice(days),
                place=f"[{chance.choice(PLACES[start])}:place]",
                number=chance.choice([3, 12, 25]),
                colour=chance.choice(["红色", "橙色"]),
            )
            for template in (chance.choice(OPENINGS) + chance.choice(FACTS), chance.choice(FACTS).replace("a]", "b]"))
        )
        return (
            id_,
            str(time),
            text,
            {"parent_id": str(chance.randrange(len(self.posts) + 3))} if chance.random() < 0.1 else {},
        )

    def add(self):
        batch = []
        for _ in range(self.chance.choice([1, 3, 15])):
            self.posts.append(self.new_post())
            batch.append(self.posts[-1])
        self.workspace.post(*batch, disaster=self.chance.choice([None] * 8 + ["山竹", "那场雨"]))

    def withdraw(self):
        with self.workspace.folder.reading() as records:
            rows = records.rows()
        self.workspace.post(withdrawn=self.chance.sample(rows, len(rows) // 5))

    def remove(self):
        self.workspace.texts.remove(posts=self.chance.choice(self.posts)[0])

    def correct_an_event(self):
        graph, corrections, chance = self.workspace.graph(), self.workspace.corrections, self.chance
        report = chance.choice([edge for edge in graph.edges if edge.type == "REPORTS"])
        event = report.target, chance.choice([None, report.source])
        changes = [{"kind": "Flood"}, {"place": "珠海市"}, {"status": "negated"}, {"time": "2021-07-10"}]
        if links := [edge for edge in graph.edges if edge.type == "INDUCES" and chance.random() < 0.02]:
            corrections.reject_link(links[0].source, links[0].target)
        elif tolls := [node.key for node in graph.nodes if "Casualty" in node.labels and chance.random() < 0.05]:
            corrections.change(tolls[0], figures={"fatalities": 2})
        elif chance.random() < 0.5:
            corrections.reject(*event)
        else:
            corrections.change(*event, **chance.choice(changes))

    def correct_a_disaster(self):
        corrections, chance = self.workspace.corrections, self.chance
        one, other = chance.choices([disaster.id for disaster in self.workspace.disasters()[:3]], k=2)
        if one != other:
            corrections.merge(one, other)
        elif chance.random() < 0.4:
            corrections.rename(one, "那场雨")
        else:
            corrections.split(
                one, "另一场", **chance.choice([{"place": "深圳市"}, {"place": "郑州市"}, {"since": "2021-07-22"}])
            )

    def undo(self):
        self.workspace.corrections.undo(
            *[row.number for row in self.workspace.corrections.list() if self.chance.random() < 0.7]
        )

    def edit(self):
        self.workspace.post(change=self.workspace.ontology.adoption((IMPORTING + self.chance.choice(EDITS)).encode()))

    def mask(self):
        masked = self.chance.random() < 0.5
        self.workspace.post(change=lambda records: records.set("masked", masked))


def assert_as_a_first_build(workspace):
    records, knowledge = building.current_records(workspace.folder)
    expected, derived = derive_in_memory(MemoryShelf(records), knowledge)
    graph = workspace.graph()
    assert graph.nodes == sorted(expected.nodes, key=lambda node: node.key)
    assert graph.edges == sorted(expected.edges, key=lambda edge: (edge.source, edge.type, edge.target))
    assert workspace.ontology.rejects() == derived.totals.rejects
    assert {row.number for row in workspace.corrections.list() if not row.applies} == derived.corrector.lapsed.keys()


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_in_the_graph_of_a_first_build(tmp_path, seed):
    history = History(tmp_path, seed)
    while len(history.posts) < 20:
        history.add()
    steps = {
        "add": 9,
        "withdraw": 3,
        "correct_an_event": 4,
        "correct_a_disaster": 2,
        "undo": 1,
        "edit": 1.5,
        "mask": 0.5,
        "remove": 0.5,
    }
    for step in history.chance.choices(list(steps), list(steps.values()), k=STEPS):
        with suppress(StormChainError):  # a correction that would not apply
            getattr(history, step)()
        assert_as_a_first_build(history.workspace)


@pytest.fixture
def history(tmp_path):
    history = History(tmp_path, 0)
    while len(history.posts) < 40:
        history.add()
    return history


def sources_read(workspace):
    counts = []
    building.rederive(workspace.folder, lambda records: None, check=lambda derived: counts.append(derived.reread))
    return counts[0]


def test_a_build_that_stops_between_the_graph_and_the_records_is_mended_by_the_next(history):
    workspace = history.workspace
    before = workspace.graph()
    with workspace.folder.writing() as records, records.transaction(keep=False):
        building.build([], records, EmbeddedStore(workspace.folder.graph_file), withdrawn=records.rows()[:20])
    assert workspace.graph() != before
    workspace.post()
    assert workspace.graph() == before


def test_only_other_code_or_a_lost_graph_has_every_text_read_again(history, monkeypatch):
    workspace = history.workspace
    before = workspace.graph()
    assert sources_read(workspace) == 0
    workspace.folder.graph_file.unlink()
    assert sources_read(workspace) > 30
    monkeypatch.setattr(caches, "_code", lambda: "another")
    assert (sources_read(workspace) > 30, sources_read(workspace), workspace.graph()) == (True, 0, before)


def test_one_more_report_of_a_large_event_has_no_other_text_read_again(tmp_path, monkeypatch):
    def outage(n):
        return (
            str(n),
            f"2021-07-20 18:{n:02}",
            f"[今天:time][郑州市:place][暴雨:Rainstorm>a]致[{n}户停电:PowerOutage<a]",
        )

    workspace, derived = MarkedWorkspace(tmp_path, *map(outage, range(1, 40))), []
    monkeypatch.setattr(building, "summarise", lambda added, outcome, records: derived.append(outcome))
    workspace.post(outage(40))
    event = workspace.events()["郑州市PowerOutage"]
    assert (derived[0].reread, event["sources"], event["households"]) == (1, 40, 40)
