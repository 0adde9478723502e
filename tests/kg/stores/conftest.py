import pytest

from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j import Neo4jStore
from tests.kg.stores.sample_graph import sample_graph


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    store = EmbeddedStore(tmp_path_factory.mktemp("embedded") / "graph.db")
    store.write(sample_graph())
    return store


@pytest.fixture(scope="module")
def neo4j(neo4j_server, neo4j_driver):
    neo4j_driver.execute_query("MATCH (n) DETACH DELETE n")
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("NEO4J_USERNAME", "neo4j")
        environment.setenv("NEO4J_PASSWORD", neo4j_server.password)
        with Neo4jStore(neo4j_server.uri) as store:
            store.write(sample_graph(), workspace_id="sample")
            yield store


@pytest.fixture(params=["embedded", "neo4j"])
def store(request):
    """Each store in turn, holding the sample graph."""
    return request.getfixturevalue(request.param)
