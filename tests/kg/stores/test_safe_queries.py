import os
import signal
import threading
import time

import pytest

from kg.stores import neo4j as neo4j_module
from kg.stores.cypher.tokens import tokenize
from ontology.errors import StormChainError
from tests.kg.stores.sample_graph import sample_graph

ENDLESS = "MATCH (a), (b), (c), (d), (e), (f) RETURN max(a.key + b.key + c.key + d.key + e.key + f.key)"
ENDLESS_IN_THE_ENGINE = "MATCH (a), (b), (c), (d), (e), (f), (g), (h) RETURN sum(a.row + h.row)"
COUNT = "MATCH (n) RETURN count(n) AS n"


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (n)",
        "MATCH (n) DETACH DELETE n",
        "match (n) set n.name = 'x' return n",
        "MATCH (n) REMOVE n:Event",
        "WITH 1 AS x MERGE (n:New) RETURN n",
        "WITH 1 AS x INSERT (n:New)",
        "MATCH (n) FOREACH (x IN [1] | CREATE (m))",
        "CALL { CREATE (n) } RETURN 1",
        "RETURN 1 AS x UNION CREATE (n) RETURN 1 AS x",
        "RETURN 1; CREATE (n)",
        "WITH 1 AS as WHERE 1 = as CREATE (n) RETURN 1",
        "DROP INDEX anything",
        "SHOW USERS",
        "USE system MATCH (n) RETURN n",
        "CALL db.createLabel('New')",
        "CALL `db`.`createLabel`('New')",
        "WITH 1 AS x CALL /* */ db . createLabel('New') RETURN x",
        "CALL dbms.listConfig()",
        "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
        "RETURN `apoc.util.sleep`(1)",
    ],
)
def test_a_query_cannot_write(store, cypher):
    with pytest.raises(StormChainError):
        store.query(cypher)
    assert store.query(COUNT).rows == [{"n": len(sample_graph().nodes)}]


@pytest.mark.parametrize(
    "load",
    [
        "LOAD CSV",
        "load\ncsv with headers",
        "LOAD/**/CSV",
        "LOAD // a comment\n CSV",
        "LOAD // a comment\r CSV",
        "LOAD\u3000CSV",
        r"\u004cOAD CSV",
        r"LOAD\u0020CSV",
        "WITH '\\\\' AS x LOAD CSV",
        "WITH 1 AS `'` LOAD CSV",
        "WITH 1 AS x /* ' */ LOAD CSV",
        r"WITH 1 AS `x\u0060 LOAD CSV",
        "CALL { LOAD CSV",
    ],
)
def test_a_query_cannot_read_a_file(store, tmp_path, load):
    file = tmp_path / "private.csv"
    file.write_text("private\n")
    with pytest.raises(StormChainError, match=r"cannot read files|Cannot read the query"):
        store.query(f"{load} FROM '{file.as_uri()}' AS row RETURN row")


@pytest.mark.parametrize(
    ("cypher", "value"),
    [
        ("RETURN 'LOAD CSV; CREATE (n)' AS x", "LOAD CSV; CREATE (n)"),
        (r"RETURN 'a\u0027 AS y CREATE (n) //' AS x", "a' AS y CREATE (n) //"),
        (r"RETURN 'a\\u0027' AS x", r"a\u0027"),
        (r"RETURN 1 AS x // \u000a CREATE (n)", 1),
        ("/* DELETE */ RETURN 'http://a/*b' AS x;", "http://a/*b"),
        ("WITH 1 AS `LOAD CSV`, 2 AS set RETURN `LOAD CSV` AS x", 1),
        ("WITH {delete: 1, call: 2, load: 3} AS m RETURN m.delete + m.call + m.load AS x", 6),
        ("MATCH (n:Set)-[:MERGE|CREATE]->() WHERE n.remove IS NULL RETURN count(n) AS x", 0),
        ("MATCH (n:`a' OR '1`) WHERE n.`b' OR '1` IS NULL RETURN count(n) AS x", 0),
    ],
)
def test_the_same_words_are_fine_as_text_or_names(store, cypher, value):
    assert store.query(cypher).rows == [{"x": value}]


def test_a_parameter_stays_text(store):
    text = "' OR 1=1 CREATE (n) // \\ \" `"
    assert store.query("RETURN $text AS x", {"text": text}).rows == [{"x": text}]


@pytest.mark.parametrize(
    ("parameters", "message"), [({}, "needs a value"), ({"x": object()}, "must be text"), ({"x": ["\udcff"]}, "UTF-8")]
)
def test_a_missing_or_odd_parameter_is_named(store, parameters, message):
    with pytest.raises(StormChainError, match=message):
        store.query("RETURN $x", parameters)


def test_neo4j_itself_refuses_a_write_that_passes_the_check(neo4j, monkeypatch):
    monkeypatch.setattr(neo4j_module, "read_only_tokens", tokenize)
    with pytest.raises(StormChainError, match="read access mode"):
        neo4j.query("CREATE (n)")


def test_the_embedded_store_is_queried_through_a_read_only_connection(embedded, monkeypatch):
    monkeypatch.setattr("kg.stores.embedded.answer", lambda graph, *_: graph.db.execute("DELETE FROM nodes"))
    with pytest.raises(StormChainError, match="readonly"):
        embedded.query(COUNT)


@pytest.mark.parametrize(
    "cypher", [ENDLESS, ENDLESS_IN_THE_ENGINE, "MATCH p = (:Typhoon)-[*]-() RETURN max(length(p))"]
)
def test_a_query_stops_at_its_time_limit(store, cypher):
    with pytest.raises(StormChainError, match=r"time limit of 0\.2 s"):
        store.query(cypher, timeout=0.2)
    assert store.query(COUNT).rows


def interrupt(store, cypher):
    timer = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT))
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            store.query(cypher, timeout=3600)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, handler)


@pytest.mark.parametrize("cypher", [ENDLESS, ENDLESS_IN_THE_ENGINE])
def test_ctrl_c_stops_a_query(store, cypher):
    interrupt(store, cypher)
    assert store.query(COUNT).rows


def test_ctrl_c_stops_the_query_on_the_server_too(neo4j, neo4j_driver):
    interrupt(neo4j, ENDLESS)
    running = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery STARTS WITH 'MATCH (a)' RETURN currentQuery"
    for _ in range(300):
        if not neo4j_driver.execute_query(running).records:
            return
        time.sleep(0.1)
    pytest.fail("The query is still running.")
