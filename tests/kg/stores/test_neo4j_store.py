import socket
import traceback
from contextlib import contextmanager
from datetime import datetime
from types import SimpleNamespace

import pytest
from neo4j import Session
from neo4j.exceptions import ServiceUnavailable

from kg.graph import Graph, Node
from kg.stores import neo4j as neo4j_module
from kg.stores import neo4j_following
from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j import Neo4jStore
from kg.stores.neo4j_loading import Changes
from kg.stores.neo4j_uris import UnreachableError
from ontology.errors import StormChainError
from tests.kg.stores.sample_graph import edge, node, sample_graph
from tests.neo4j_server import free_port

BEFORE = Graph(
    [
        node("a", "Event Hazard", name="大风", level="red"),
        node("b", "Event Impact", name="停电"),
        node("gone", "Event Impact", name="积水"),
        node("p", "Place", lon=112.79, lat=22.25),
    ],
    [edge("a", "INDUCES", "b", basis="inferred", note="x"), edge("a", "INDUCES", "gone"), edge("a", "LOCATED_IN", "p")],
)
AFTER = Graph(
    [
        node("a", "Event 大风", name="狂风"),
        node("b", "Event Impact", name="停电"),
        node("new", "Event Response", name="抢修"),
        node("p", "Place"),
    ],
    [edge("a", "INDUCES", "b", basis="stated"), edge("b", "PROMPTS", "new")],
)


@pytest.fixture
def empty(neo4j_uri):
    with Neo4jStore(neo4j_uri) as store:
        yield store


@pytest.fixture
def run(neo4j_driver):
    return lambda cypher: [record.values() for record in neo4j_driver.execute_query(cypher).records]


def contents(store):
    nodes = [row["n"] for row in store.query("MATCH (n) RETURN n ORDER BY n.key").rows]
    edges = store.query("MATCH (a)-[r]->(b) RETURN r ORDER BY a.key, type(r), b.key").rows
    return nodes, [row["r"] for row in edges]


def expected(graph):
    nodes = [{"labels": sorted(n.labels), "properties": {**n.properties, "key": n.key}} for n in graph.nodes]
    return nodes, [
        {"source": e.source, "type": e.type, "target": e.target, "properties": e.properties} for e in graph.edges
    ]


def test_loading_twice_changes_nothing(empty, run):
    graph = sample_graph()
    assert empty.write(graph, workspace_id="w") == Changes(nodes_added=len(graph.nodes), edges_added=len(graph.edges))
    everything = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN elementId(n), n {.*}, elementId(r), r {.*} ORDER BY n, r"
    before = run(everything)
    assert empty.write(graph, workspace_id="w") == Changes()
    assert run(everything) == before


def test_nodes_edges_labels_and_properties_that_have_gone_are_removed(empty, run):
    empty.write(BEFORE, workspace_id="w")
    assert empty.write(AFTER, workspace_id="w") == Changes(1, 2, 1, 1, 1, 2)
    assert contents(empty) == expected(AFTER)
    assert run("MATCH (p:Place) RETURN p.location") == [[None]]


def test_times_and_points_are_native(empty, run):
    empty.write(sample_graph(), workspace_id="w")
    [[time, point]] = run("MATCH (e:Gale)-[:LOCATED_IN]->(p) RETURN e.start_time, p.location")
    assert time.to_native() == datetime(2018, 9, 16, 17)
    assert (point.longitude, point.latitude) == (112.79, 22.25)
    assert empty.query("MATCH (p {key: 'ts'}) RETURN p.location AS at").rows == [{"at": {"lat": 22.25, "lon": 112.79}}]


def test_the_broadest_labels_get_constraints_and_indexes(empty, run):
    empty.write(sample_graph(), workspace_id="w")
    assert [["Event"], "UNIQUENESS"] in run("SHOW CONSTRAINTS YIELD labelsOrTypes, type")
    indexes = run("SHOW INDEXES YIELD type, labelsOrTypes, properties")
    assert ["RANGE", ["Event"], ["id"]] in indexes
    assert ["POINT", ["Place"], ["location"]] in indexes


def test_the_users_own_work_survives(empty, run):
    run("CREATE (:Event {key: 'a', mine: 1}), (:Event:Impact {key: 'gone', mine: 2})")
    empty.write(BEFORE, workspace_id="w")
    run(
        "MATCH (a:Hazard)-[:INDUCES]->(b {key: 'b'}) SET a:Checked, a.comment = '已核实' "
        "CREATE (note:Note)-[:ON]->(a), (a)-[:INDUCES {mine: 3}]->(b) SET note = properties(b), note.mine = 4"
    )
    empty.write(AFTER, workspace_id="w")
    assert run("MATCH (n) WHERE n.mine > 0 RETURN n.mine ORDER BY n.mine") == [[1], [2], [4]]
    assert run("MATCH (:Note)-[:ON]->(a:Checked)-[r {mine: 3}]->() RETURN a.name, a.comment") == [["狂风", "已核实"]]
    assert empty.write(AFTER, workspace_id="w") == Changes()


def test_what_the_user_deleted_is_loaded_again(empty, run):
    empty.write(BEFORE, workspace_id="w")
    run("MATCH (n {key: 'b'}) DETACH DELETE n")
    assert empty.write(BEFORE, workspace_id="w") == Changes(nodes_added=1, edges_added=1)


def test_a_second_copy_of_an_edge_is_removed(empty, run):
    empty.write(BEFORE, workspace_id="w")
    run("MATCH (a)-[r:LOCATED_IN]->(p) CREATE (a)-[copy:LOCATED_IN]->(p) SET copy = properties(r)")
    assert empty.write(BEFORE, workspace_id="w") == Changes(edges_removed=1)
    assert contents(empty) == expected(BEFORE)


def test_another_workspace_is_refused_unless_it_is_to_replace_the_first(empty):
    empty.write(BEFORE, workspace_id="first")
    with pytest.raises(StormChainError, match="--replace"):
        empty.write(AFTER, workspace_id="second")
    assert contents(empty) == expected(BEFORE)
    empty.write(AFTER, workspace_id="second", replace=True)
    assert contents(empty) == expected(AFTER)
    assert empty.write(AFTER, workspace_id="second") == Changes()
    with pytest.raises(StormChainError, match="another workspace"):
        empty.write(BEFORE, workspace_id="first")


@contextmanager
def cut_off_after(statements):
    allowed, run = iter(range(statements)), Session.run

    def run_until_cut_off(*arguments, **parameters):
        if next(allowed, None) is None:
            raise ServiceUnavailable("cut off")
        return run(*arguments, **parameters)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(StormChainError, match="run this again"):
        patch.setattr(Session, "run", run_until_cut_off)
        yield


@pytest.mark.parametrize("workspace", ["first", "second"])
@pytest.mark.parametrize("statements", range(2, 9))
def test_a_load_that_is_cut_off_resumes_to_the_same_result(empty, statements, workspace):
    empty.write(BEFORE, workspace_id="first")
    with cut_off_after(statements):
        empty.write(AFTER, workspace_id=workspace, replace=workspace != "first")
    empty.write(AFTER, workspace_id=workspace, replace=workspace != "first")
    assert contents(empty) == expected(AFTER)


@pytest.fixture
def follower(empty, tmp_path, monkeypatch):
    """Follows a store that held BEFORE and now holds AFTER. `whole` tells which loads compared everything."""
    store, whole, load = EmbeddedStore(tmp_path / "graph.db"), [], neo4j_following.load
    monkeypatch.setattr(neo4j_following, "load", lambda *a, **k: whole.append(not k["only"]) or load(*a, **k))
    store.write(BEFORE)
    empty.follow(store, workspace_id="w")
    store.write(AFTER)
    whole.clear()
    return SimpleNamespace(store=store, whole=whole, follow=lambda: empty.follow(store, workspace_id="w"))


def test_a_follower_sends_only_what_changed_however_many_writes_came_between(empty, follower):
    assert follower.follow() == Changes(1, 2, 1, 1, 1, 2)
    assert (contents(empty), follower.follow()) == (expected(AFTER), Changes())
    beside = Graph(BEFORE.nodes, [BEFORE.edges[0], edge("a", "PROMPTS", "b")])
    for graphs in [(sample_graph(), BEFORE), (beside,), (Graph([], []),)]:
        for graph in graphs:
            follower.store.write(graph)
        follower.follow()
        assert contents(empty) == expected(graphs[-1])
    assert follower.whole == [False] * 4


@pytest.mark.parametrize("doubt", ["written to", "journal forgotten", "receipt damaged", "graph made anew"])
def test_a_follower_in_doubt_compares_everything(empty, follower, run, doubt):
    path = follower.store.path
    match doubt:
        case "written to":
            run("MATCH (n {key: 'b'}) DETACH DELETE n")
        case "journal forgotten":
            follower.store.forget_changes()
        case "receipt damaged":
            path.with_name("neo4j.loads").write_text("{")
        case "graph made anew":
            path.unlink()
            follower.store.write(AFTER)
    follower.follow()
    assert (contents(empty), follower.whole) == (expected(AFTER), [True])


def test_a_follower_is_refused_once_another_workspace_has_taken_its_place(empty, follower):
    empty.write(BEFORE, workspace_id="other", replace=True)
    with pytest.raises(StormChainError, match="another workspace"):
        follower.follow()


def test_a_follower_puts_back_what_was_deleted_during_its_last_load(empty, follower, run, monkeypatch):
    load = neo4j_following.load
    with monkeypatch.context() as patch:
        patch.setattr(neo4j_following, "load", lambda *a, **k: (load(*a, **k), run("MATCH (p:Place) DELETE p"))[0])
        follower.follow()
    assert follower.follow() == Changes(nodes_added=1)


@pytest.mark.parametrize("statements", range(3, 12, 2))
def test_a_follower_that_is_cut_off_ends_right_even_if_the_graph_changes_back(empty, follower, statements):
    with cut_off_after(statements):
        follower.follow()
    follower.store.write(BEFORE)
    follower.follow()
    assert contents(empty) == expected(BEFORE)


@pytest.mark.parametrize("name", ["山区 受困", "a`) DETACH DELETE n //", "it's", r"a\u0060b", "a\\b"])
def test_any_name_from_the_ontology_stays_a_name(empty, name):
    graph = Graph([Node("a", (name, "Event"), {name: 1})], [edge("a", name, "a")])
    empty.write(graph, workspace_id="w")
    assert contents(empty) == expected(graph)


def test_a_wrong_password_is_explained_and_not_shown(neo4j_uri, monkeypatch):
    wrong = "-".join(["not", "this", "one"])
    monkeypatch.setenv("NEO4J_PASSWORD", wrong)
    with (
        pytest.raises(StormChainError, match="Check NEO4J_USERNAME and NEO4J_PASSWORD") as raised,
        Neo4jStore(neo4j_uri),
    ):
        pass
    assert wrong not in "".join(traceback.format_exception(raised.value))


def test_a_missing_password_is_explained(neo4j_uri, monkeypatch):
    monkeypatch.delenv("NEO4J_PASSWORD")
    with pytest.raises(StormChainError, match="NEO4J_PASSWORD"), Neo4jStore(neo4j_uri):
        pass


@pytest.mark.parametrize(
    "uri",
    [
        "bolt://neo4j:hunter2@127.0.0.1:1",
        "neo4j://127.0.0.1:1?password=hunter2",
        "neo4j:hunter2@127.0.0.1",
        "bolt://127.0.0.1:hunter2",
        "bolt://127.0.0.1:1/hunter2",
        "http://127.0.0.1:1",
        "bolt://127.0.0.1:99999",
        "",
    ],
)
def test_a_uri_that_is_refused_is_not_repeated(uri):
    with pytest.raises(StormChainError, match="URI") as raised:
        Neo4jStore(uri)
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_server_that_is_not_running_is_explained(scheme):
    with pytest.raises(UnreachableError, match="Cannot reach Neo4j"), Neo4jStore(f"{scheme}://127.0.0.1:{free_port()}"):
        pass


def test_a_server_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(neo4j_module, "_CONNECT_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        store = Neo4jStore(f"bolt://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(StormChainError, match="Cannot reach Neo4j"), store:
            pass
