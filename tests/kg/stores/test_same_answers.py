"""Each query of same_answers.cypher runs on both stores, and must give the same columns and rows."""

import json
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from ontology.errors import StormChainError
from tests.kg.stores.sample_graph import AWKWARD_TEXTS

LINES = Path(__file__).with_name("same_answers.cypher").read_text(encoding="utf-8").splitlines()
QUERIES = [line for line in LINES if line and not line.startswith("//")]
PARAMETERS = {
    "yes": True,
    "n": 3,
    "nothing": None,
    "label": "Gale",
    "name": "大风",
    "place": "江门市",
    "property": "sources",
    "types": ["Gale", "Rainstorm", "Nothing"],
    "rows": [{"type": "Gale", "least": 1}, {"type": "Rainstorm", "least": 15}],
    "day": "2018-09-17",
    "when": datetime(2018, 9, 16, 17),
}


def answer(store, cypher):
    """Floats are compared to 12 digits, since the order of additions decides the last."""
    found = store.query(cypher, PARAMETERS)
    rows = [repr(json.loads(json.dumps(row), parse_float=lambda text: f"{float(text):.12g}f")) for row in found.rows]
    return found.columns, rows if "ORDER BY" in cypher.rpartition("RETURN")[2] else sorted(rows)


@pytest.mark.parametrize("cypher", QUERIES)
def test_both_stores_give_the_same_answer(embedded, neo4j, cypher):
    assert answer(embedded, cypher) == answer(neo4j, cypher)


def test_nodes_relationships_and_paths_have_one_shape(store):
    [row] = store.query("MATCH p = (a {key: 'jm'})<-[r:WITHIN]-(b) RETURN p, r, a").rows
    properties = {"id": "jm", "key": "jm", "lat": 22.58, "level": "city", "lon": 113.08, "name": "江门市"}
    assert row["a"] == {"labels": ["Place"], "properties": properties}
    assert row["r"] == {"source": "ts", "type": "WITHIN", "target": "jm", "properties": {}}
    assert row["p"]["relationships"] == [row["r"]]
    assert [node["properties"]["key"] for node in row["p"]["nodes"]] == ["jm", "ts"]


def test_text_that_looks_like_json_or_a_number_stays_text(store):
    rows = store.query("MATCH (d:Document) RETURN d.text AS text ORDER BY d.row").rows
    assert [row["text"] for row in rows] == AWKWARD_TEXTS


@pytest.mark.parametrize("when", [datetime(2018, 9, 16, 17), datetime(2018, 9, 16, 9, tzinfo=UTC)])
def test_a_time_parameter_is_beijing_time(store, when):
    rows = store.query("MATCH (e:Event {start_time: $when}) RETURN e.key AS key, $when AS time", {"when": when}).rows
    assert rows == [{"key": "gale", "time": "2018-09-16T17:00:00"}]


def test_a_date_parameter_compares_with_the_day_of_a_time(store):
    cypher = "MATCH (e:Event) WHERE date(e.start_time) = $day RETURN count(e) AS n"
    assert store.query(cypher, {"day": date(2018, 9, 16)}).rows == [{"n": 3}]


def test_the_hours_between_two_times_count_whole_days(store):
    cypher = "MATCH (a:Warning), (b:Waterlogging) RETURN "
    hours = "duration.inSeconds(a.start_time, b.start_time).seconds / 3600.0 AS h"
    assert store.query(cypher + hours).rows == [{"h": 50.5}]


def test_sorting_by_what_a_map_hides_is_refused(embedded):
    with pytest.raises(StormChainError, match="Name the map with AS"):
        embedded.query("MATCH (e:Event) RETURN e {.name} ORDER BY e.sources")
