import re
from pathlib import Path

import pytest

from kg.cookbook.queries import cookbook
from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j import Neo4jStore
from stormchain import StormChainError
from tests.kg.two_storms import storms, workspace_of

DOCS = Path(__file__).parents[3] / "docs"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return workspace_of(storms(), tmp_path_factory.mktemp("storms"))


@pytest.fixture(scope="module")
def example_in_neo4j(example_workspace, neo4j_server, neo4j_driver):
    neo4j_driver.execute_query("MATCH (n) DETACH DELETE n")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("NEO4J_USERNAME", "neo4j")
        environment.setenv("NEO4J_PASSWORD", neo4j_server.password)
        with Neo4jStore(neo4j_server.uri) as store:
            store.write(EmbeddedStore(example_workspace.path / "graph.sqlite").read(), workspace_id="example")
        yield neo4j_server.uri


def askings(name):
    """The defaults, then each of the example's storms, whole and in one place."""
    takes = {parameter.name for parameter in cookbook()[name].parameters}
    choices = [{}, {"disaster": "杜苏芮"}, {"disaster": "山竹", "place": "江门"}, {"disaster": "北京", "place": "北京"}]
    return [{key: value for key, value in choice.items() if key in takes} for choice in choices]


@pytest.mark.parametrize("name", cookbook())
def test_each_query_finds_something_in_the_example(example_workspace, name):
    assert any(example_workspace.rows(name, given).rows for given in askings(name))


@pytest.mark.parametrize("name", cookbook())
def test_each_query_gives_the_same_rows_on_both_stores(example_workspace, example_in_neo4j, name):
    for given in askings(name):
        assert example_workspace.rows(name, given, neo4j=example_in_neo4j) == example_workspace.rows(name, given)


@pytest.mark.parametrize(
    ("name", "given", "columns", "expected"),
    [
        ("effects", {"place": "台山"}, "id stated_causes inferred_causes",
         [("gale", ["Typhoon"], []), ("closure", [], []), ("outage", ["Gale"], ["Typhoon"])]),
        ("paths", {}, "path inferred confidence", [("山竹 → 大风 → 停电", 0, 0.7), ("山竹 → 停电", 1, 0.4)]),
        ("paths", {"disaster": "北京", "effect": "暴雨"}, "path", [("杜苏芮 → 暴雨",)]),
        ("causes", {}, "cause sources stated_links inferred_links", [("Gale", 1, 1, 0), ("Typhoon", 0, 0, 1)]),
        ("link-evidence", {"cause": "gale"}, "cause effect quote", [("大风", "停电", "大风刮断电线，全镇停电")]),
        ("toll", {}, "value latest", [(2, False), (4, True)]),
        ("losses", {}, "place value", [("广东省", 4)]),
        ("worst-hit", {}, "place kinds impacts sources", [("江门市", 3, 4, 1), ("深圳市", 1, 1, 1)]),
        ("warning-to-damage", {}, "warning damage hours",
         [("橙色预警", "PowerOutage", 33.5), ("橙色预警", "Trapped", 48)]),
        ("warning-to-damage", {"place": "台山"}, "warning damage hours precision",
         [("红色预警", "PowerOutage", 25.5, "hour")]),
        ("trapped-without-rescue", {}, "id", [("waiting",)]),
        ("recurring-links", {"least_storms": 1}, "cause effect storms of_storms share",
         [("Typhoon", "Gale", 2, 2, 1.0), ("Gale", "PowerOutage", 1, 2, 0.5)]),
        ("recurring-links", {"least_sources": 8, "least_storms": 1}, "of_storms", [(1,), (1,)]),
        ("forecasts", {}, "place type events", [("台山市", "Landslide", 0)]),
        ("timeline", {"disaster": "杜苏芮"}, "id", [("rain",)]),
        ("search", {"words": "电线"}, "row", [(2,)]),
        ("event-evidence", {"id": "rain"}, "event", [("暴雨",)]),
    ],
)  # fmt: skip
def test_a_query_answers_its_question(workspace, name, given, columns, expected):
    assert [tuple(row[column] for column in columns.split()) for row in workspace.rows(name, given).rows] == expected


@pytest.mark.parametrize(
    ("place", "found"),
    [
        *((name, {"台山市", "海宴镇"}) for name in ("台山", "台山市", "臺山", "广东台山", "江门市 台山市", 440781)),
        ("海宴镇", {"海宴镇"}),
        ("江门", {"江门市", "台山市", "海宴镇"}),
        ("北京朝阳区", set()),
        ("拉萨", set()),
    ],
)
def test_a_place_covers_the_places_within_it(workspace, place, found):
    assert {row["place"] for row in workspace.rows("effects", {"place": place}).rows} == found


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("efects", {}, "Did you mean effects?"),
        ("effects", {"plase": "台山"}, "Did you mean place? It takes disaster, place."),
        ("effects", {"place": "乌有乡乡"}, "No place is called 乌有乡乡"),
        ("effects", {"place": "朝阳区"}, "北京市朝阳区 or 吉林省长春市朝阳区"),
        ("effects", {"disaster": "海燕"}, "No disaster is called 海燕"),
        ("paths", {"effect": "PowerOutrage"}, "Did you mean PowerOutage?"),
        ("toll", {"property": "fatalites"}, "Did you mean fatalities?"),
        ("worst-hit", {"level": "street"}, "province, city, county, township"),
        ("search", {"limit": "-1"}, "Give a whole number"),
    ],
)
def test_a_mistake_gets_a_hint(workspace, name, given, message):
    with pytest.raises(StormChainError, match=re.escape(message)):
        workspace.rows(name, given)


@pytest.mark.parametrize("query", cookbook().values(), ids=lambda query: query.name)
def test_a_query_declares_the_parameters_that_it_uses(query):
    assert set(re.findall(r"\$(\w+)", query.cypher)) == {parameter.name for parameter in query.parameters}


def test_the_docs_list_every_query():
    listed = re.findall(r"^\| `[\w-]+` \| \*\*.*", (DOCS / "cookbook.md").read_text("utf-8"), re.MULTILINE)
    assert listed == [
        f"| `{q.name}` | {f'**{q.question}** {q.note}'.strip()} | {', '.join(f'`{p}`' for p in q.parameters)} |"
        for q in cookbook().values()
    ]


def test_the_picture_shows_every_kind_of_node_and_relationship(example_workspace):
    graph = EmbeddedStore(example_workspace.path / "graph.sqlite").read()
    drawn = set(re.findall(r"\w+", (DOCS / "schema.svg").read_text("utf-8")))
    assert {node.labels[0] for node in graph.nodes} | {edge.type for edge in graph.edges} <= drawn
