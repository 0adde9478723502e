from contextlib import closing
from datetime import datetime

import apsw
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg.graph import Graph
from kg.stores.embedded import EmbeddedStore
from ontology.errors import StormChainError
from tests.kg.stores.sample_graph import edge, node, sample_graph

EVERYTHING = "MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, r, n.value AS value, labels(n) AS labels"
VALUES = st.one_of(
    st.text(st.characters(codec="utf-8", exclude_categories=["Cn"]), max_size=8),
    st.sampled_from(["[1]", "{}", "12", "true", "2018-09-16T17:00:00"]),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.booleans(),
    st.datetimes().map(lambda time: time.replace(fold=0)),
)


@st.composite
def graphs(draw):
    keys = sorted(draw(st.sets(st.sampled_from("abcd"), min_size=1)))
    labels = st.sampled_from(["Event", "Event 停电", "Place"])
    ends = draw(st.sets(st.tuples(st.sampled_from(keys), st.sampled_from("RS"), st.sampled_from(keys)), max_size=4))
    return Graph(
        [node(key, draw(labels), **{f"of_{key}": draw(VALUES)}) for key in keys],
        [edge(*one, weight=draw(st.integers(0, 1))) for one in sorted(ends)],
    )


@pytest.fixture
def fresh(tmp_path):
    return EmbeddedStore(tmp_path / "graph.db")


def test_the_graph_is_read_back_exactly(embedded):
    assert embedded.read() == sample_graph()


@settings(derandomize=True, deadline=None, max_examples=20)
@given(graphs(), graphs())
def test_what_is_stored_does_not_depend_on_what_was_there_before(tmp_path_factory, before, after):
    folder = tmp_path_factory.mktemp("graphs")
    updated, direct = EmbeddedStore(folder / "updated.db"), EmbeddedStore(folder / "direct.db")
    updated.write(before)
    updated.write(after)
    direct.write(after)
    assert repr(updated.read()) == repr(after)
    assert sorted(map(repr, updated.query(EVERYTHING).rows)) == sorted(map(repr, direct.query(EVERYTHING).rows))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(VALUES)
def test_a_value_is_found_by_a_parameter_and_keeps_its_type(tmp_path_factory, value):
    store = EmbeddedStore(tmp_path_factory.getbasetemp() / "one-value.db")
    store.write(Graph([node("a", "Event", value=value)], []))
    rows = store.query(
        "MATCH (n) WHERE n.value = $value RETURN n.value AS one, collect(n.value) AS all", {"value": value}
    )
    shown = value.isoformat() if isinstance(value, datetime) else value
    assert rows.rows == [{"one": shown, "all": [shown]}]
    assert type(rows.rows[0]["one"]) is type(shown)


def test_the_version_changes_only_with_the_graph(fresh):
    graph = sample_graph()
    fresh.write(graph)
    before = fresh.version()
    fresh.write(Graph(graph.nodes[::-1], graph.edges[::-1]))
    assert fresh.version() == before
    fresh.write(Graph(graph.nodes, graph.edges[1:]))
    assert fresh.version() != before


def test_removed_text_does_not_linger_on_disk(fresh):
    kept = [node(f"kept{n}", "Document", text=f"留下{n}") for n in range(300)]
    gone = [node(f"gone{n}", "Document", text=f"要删掉的话{n}" * (n % 400)) for n in range(1, 1500, 7)]
    fresh.write(Graph(kept + gone, [edge("kept0", "REPORTS", "gone1", quote="要删掉的话")]))
    fresh.write(Graph(kept, []))
    assert not any("要删掉的话".encode() in file.read_bytes() for file in fresh.path.parent.iterdir())


def test_a_reader_sees_the_last_whole_graph_during_and_after_a_failed_write(fresh, monkeypatch):
    fresh.write(sample_graph())
    monkeypatch.setattr("kg.stores.tables.patching._BATCH", 1)
    with pytest.raises(KeyboardInterrupt), fresh.patching() as patch:
        patch.put("", Graph([node("a", "Event")], []))
        seen = fresh.read()
        raise KeyboardInterrupt
    assert seen == fresh.read() == sample_graph()


def test_a_steady_store_keeps_to_one_graph_and_each_query_to_its_own_time_limit(fresh):
    fresh.write(sample_graph())
    with fresh.steady() as steady:
        fresh.write(Graph([], []))
        with pytest.raises(StormChainError, match="time limit"):
            steady.query("MATCH (a), (b), (c), (d), (e), (f) RETURN count(*)", timeout=0.01)
        assert steady.query("MATCH (e:Gale) RETURN toUpper(e.key) AS key").rows == [{"key": "GALE"}]
        assert steady.read() == sample_graph()


def test_a_list_of_thousands_can_be_written_out(embedded):
    keys = [*map(str, range(3000)), "gale"]
    assert embedded.query(f"MATCH (e) WHERE e.key IN {keys} RETURN e.name AS name").rows == [{"name": "大风"}]


def test_an_empty_graph_still_names_the_columns(fresh):
    fresh.write(Graph([], []))
    rows = fresh.query("MATCH (e:Event) WHERE e.start_time > $t RETURN e.name, e.type AS kind", {"t": datetime.now()})
    assert (rows.columns, rows.rows) == (["e.name", "kind"], [])


def test_a_missing_file_is_named_and_not_created(fresh):
    with pytest.raises(StormChainError, match=r"graph\.db"):
        fresh.query("RETURN 1")
    assert not fresh.path.exists()


def test_a_damaged_file_is_named_with_the_cure(fresh):
    fresh.path.write_text("This is no database. " * 100)
    with pytest.raises(StormChainError, match=r"graph\.db.*Delete it"):
        fresh.read()


@pytest.mark.parametrize(
    ("cypher", "message"),
    [
        ("MATCH (e:Event RETURN e", r"line 1, column 16.*expected \)"),
        ("MATCH (e)\nRETURN e.", "the end: expected a name"),
        ("RETURN 'open", "left open"),
        ("", "starts with MATCH"),
        ("MATCH (e) RETURN x", "'x' is not defined"),
        ("MATCH (e) WHERE count(e) > 1 RETURN e", "aggregates"),
        ("MATCH (e) WHERE e.name RETURN e", "true or false"),
        ("RETURN 1 AS a UNION RETURN 1 AS b", "same columns"),
        ("RETURN 1 AS a, 2 AS a", "same name"),
        ("RETURN 1 / 0", "division by zero"),
        ("RETURN 'a' =~ '('", "regular expression"),
        ("RETURN range(1, 2000000000)", "at most"),
        ("RETURN " + "(" * 2000 + "1" + ")" * 2000, "nested"),
        ("MATCH (e) WHERE e.start_time > '2018-09-17' RETURN e", "localdatetime"),
        ("MATCH (e) WITH min(e.start_time) AS t WHERE t > $day RETURN t", "localdatetime"),
        ("MATCH (e {start_time: '2018-09-16T17:00:00'}) RETURN e", "localdatetime"),
        ("MATCH (e) WHERE e.start_time > date('2018-09-17') RETURN e", r"date\(e.start_time\)"),
        ("MATCH (e) WHERE e.start_time > datetime('2018-09-17T00:00') RETURN e", "localdatetime"),
        ("MATCH (e) WHERE e.start_time STARTS WITH '2018' RETURN e", "toString"),
        ("MATCH (a)-->(b) RETURN duration.between(a.start_time, b.start_time).hours", "inSeconds"),
        ("MATCH (a)-->(b) RETURN b.start_time - a.start_time", "inSeconds"),
        ("MATCH (a)-[:INDUCES]->(b) RETURN duration.inSeconds(a.start_time, b.start_time)", r"\.seconds"),
        ("MATCH (p:Place) RETURN p.location", "longitude"),
        ("MATCH (e) RETURN id(e)", "key"),
        ("MATCH (e) RETURN e {.*}", "properties"),
        ("MATCH (e) RETURN e ORDER BY e", "ordering by a node"),
        ("MATCH p = shortestPath((a)-[*]->(b)) RETURN p", "length"),
        ("MATCH (a)-[:INDUCES]->{1,2}(b) RETURN b", r"\*1\.\.3"),
        ("MATCH (d) CALL (d) { RETURN 1 AS x } RETURN x", "WITH"),
        ("CALL db.labels()", "UNWIND labels"),
        ("WITH 1 AS n MATCH (n)-->() RETURN n", "needs a node"),
        ("MATCH (e) RETURN percentileCont(e.sources, 90)", "from 0 to 1"),
        ("MATCH (e) RETURN max(e.sources, 5)", "takes 1 argument, not 2"),
        ("MATCH (e) RETURN count()", "takes 1 argument, not 0"),
        ("MATCH (e) RETURN COUNT { MATCH (e)-->(x) RETURN count(x) }", "aggregate in COUNT"),
        ("RETURN [[1], [2]] + [3]", "mixing a list with a number"),
        ("RETURN date.truncate('fortnight', date('2018-09-16'))", "one of week, year"),
        ("MATCH () RETURN *", "no variable"),
        ("MATCH (e) RETURN [e, 1]", "mixing a node with a number"),
    ],
)
def test_a_query_that_cannot_be_answered_gets_one_line_that_says_what_to_do(embedded, cypher, message):
    with pytest.raises(StormChainError, match=message) as raised:
        embedded.query(cypher, {"day": "2018-09-17"})
    assert "\n" not in str(raised.value)


def test_long_conditions_and_orders_are_answered(embedded):
    long = " OR ".join(f"e.sources = {n}" for n in range(20, 60))
    rows = embedded.query(f"MATCH (e:Event) WITH e ORDER BY {long}, e.key WHERE {long} RETURN collect(e.key) AS keys")
    assert rows.rows == [{"keys": ["rain2", "typhoon"]}]


def test_a_changed_node_is_found_by_its_new_facts_alone(fresh):
    joined, texts = [edge("text", "ABOUT", "storm")], [node("text", "Document")]
    fresh.write(Graph([*texts, node("storm", "Forecast", name="旧", events=1, lon=1.5)], joined))
    fresh.write(Graph([*texts, node("storm", "Disaster", name="新")], joined))
    found = fresh.query("MATCH (:Document)-[:ABOUT]->(d) RETURN labels(d), d.name, d.events, d.lon")
    assert [list(row.values()) for row in found.rows] == [[["Disaster"], "新", None, None]]


def test_a_graph_in_another_format_is_refused_by_a_reader_and_replaced_by_a_writer(fresh):
    fresh.write(Graph([node("a", "Event")], []))
    with closing(apsw.Connection(str(fresh.path))) as db:
        db.pragma("user_version", 99)
    with pytest.raises(StormChainError, match="stormchain build"):
        fresh.read()
    fresh.write(sample_graph())
    assert fresh.read() == sample_graph()
