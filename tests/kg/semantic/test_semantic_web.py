import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pyshacl
import pytest
import rdflib
from click.testing import CliRunner
from msgspec.structs import replace

from app.cli import cli
from kg.graph import Edge, Graph
from kg.semantic.files import write_individuals
from kg.semantic.individuals import describe
from kg.semantic.shapes import shapes
from kg.semantic.sparql import ask
from ontology.errors import StormChainError
from ontology.owl import read_ontology, shipped
from ontology.reasoner import has_java, reason
from ontology.vocabulary import TDCOM
from tests.marked import Built
from tests.marked_workspace import MarkedWorkspace
from tests.ontology_edits import IMPORTING, TAILINGS, edited

REPORT = "[16日:time][台山市:place][暴雨:Rainstorm>a]导致[17日:time][2万户停电:PowerOutage<a]\x0b<b>&"


@pytest.fixture(scope="module")
def built():
    return Built(
        ("2018-09-17 20:00", REPORT),
        (
            "2018-09-15 20:00",
            "[台风:Typhoon]“[木棉:name]”[15日9时:time]在[台山市:place][登陆:action]，[风力14级:Typhoon]",
        ),
        ("2018-09-15 21:00", "预计[明天:time][江门市:place]有[12级大风:Gale?]，暂无[伤亡:Casualty!]"),
    )


def rows(built, query, timeout=30):
    return ask(query, lambda: describe(built.graph, shipped()), timeout=timeout).rows


def backwards(built):
    """The graph with its power cut, which came later, as the cause of the rain."""
    [rain], [cut] = built.nodes("Rainstorm"), built.nodes("PowerOutage")
    edges = [edge for edge in built.graph.edges if (edge.source, edge.target) != (rain["key"], cut["key"])]
    return replace(built.graph, edges=[*edges, Edge(cut["key"], "INDUCES", rain["key"], {"basis": "stated"})])


def violations(graph: Graph, path):
    write_individuals(graph, shipped(), path, turtle=path.suffix == ".ttl")
    _, report, _ = pyshacl.validate(rdflib.Graph().parse(path), shacl_graph=shapes(shipped()), shacl_graph_format="ttl")
    return {str(message) for message in report.objects(None, rdflib.SH.resultMessage)}


def test_an_event_has_its_figure_time_point_and_sentence(built):
    query = """SELECT ?n ?began ?place ?quote ?posted WHERE {
        :Rainstorm ^a/:induces ?e . ?e :households ?n ; time:hasTime/time:hasBeginning/time:inXSDDateTimeStamp ?began ;
        :locatedIn [ rdfs:label ?place ; geo:hasGeometry/geo:asWKT ?point ] ;
        prov:wasDerivedFrom [ prov:value ?quote ; prov:wasQuotedFrom/prov:generatedAtTime ?posted ] }"""
    [row] = rows(built, query)
    assert (row["n"], row["began"], row["place"]) == (20000, "2018-09-17T00:00:00+08:00", "台山市")
    assert (row["quote"][-10:], row["posted"]) == ("2万户停电\ufffd<b>&", "2018-09-17T20:00:00+08:00")


def test_only_the_events_of_the_graph_are_events(built):
    query = "SELECT (COUNT(DISTINCT ?e) AS ?n) WHERE { ?e a/rdfs:subClassOf* :Event }"
    assert rows(built, query) == [{"n": len(built.nodes("Event"))}]


@pytest.mark.parametrize("name", ["graph.owl", "graph.ttl"])
def test_the_export_passes_its_shapes(built, name, tmp_path):
    assert violations(built.graph, tmp_path / name) == set()


def test_a_whole_number_is_a_decimal_too(tmp_path):
    assert (
        violations(Built(("2018-09-17 20:00", "[台山市:place][上千棵树倒了:TreeFall]")).graph, tmp_path / "g.ttl")
        == set()
    )


def test_a_users_chinese_class_and_property_are_exported(tmp_path):
    def exported(iri, name):
        ontology = edited(TAILINGS + f'{iri} a owl:DatatypeProperty ; rdfs:domain :尾砂外泄 ; :unit "立方米" .')
        workspace = MarkedWorkspace(tmp_path / "w", ("1", "2010-09-22 09:00", "[信宜市:place]尾砂外泄约2万立方米"))
        workspace.add(ontology=ontology.serialized())
        workspace.export(tmp_path / name)
        query = f"SELECT ?n WHERE {{ ?e a :尾砂外泄 ; {iri} ?n }}"
        return [int(n) for (n,) in rdflib.Graph().parse(tmp_path / name).query(query, initNs={"": TDCOM})]

    assert exported(":外泄量", "plain.owl") == exported("<urn:my:%E5%BE%84>", "encoded.ttl") == [20_000]
    with pytest.raises(StormChainError, match=r"径\. Export a \.ttl"):
        exported("<urn:my:%E5%BE%84>", "encoded.owl")


def test_an_export_is_not_taken_for_the_ontology_that_its_neighbour_imports(built, tmp_path):
    write_individuals(built.graph, shipped(), tmp_path / "graph.owl", turtle=False)
    (tmp_path / "mine.ttl").write_text(IMPORTING, "utf-8")
    assert read_ontology(tmp_path / "mine.ttl").terms.individuals == shipped().terms.individuals


def test_the_shapes_catch_a_link_that_is_not_allowed_or_runs_backwards(built, tmp_path):
    found = violations(backwards(built), tmp_path / "graph.ttl")
    assert found == {"An effect precedes its cause.", "It has a link that its class does not allow."}


@pytest.mark.skipif(not has_java(), reason="HermiT needs Java")
def test_hermit_finds_the_export_consistent_unless_a_link_runs_backwards(built):
    assert reason(describe(built.graph, shipped())).consistent
    assert not reason(describe(backwards(built), shipped())).consistent


@pytest.fixture
def endpoint():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            asked.append(self.client_address)

    server = HTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield f"<http://127.0.0.1:{server.server_port}/>", asked
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * WHERE { SERVICE URL { ?s ?p ?o } }",
        "ASK { FILTER EXISTS { service SILENT URL { ?s ?p ?o } } }",
        "ASK { \\u0053ERVICE URL { ?s ?p ?o } }",
        "SELECT * FROM URL WHERE { ?s ?p ?o }",
        "LOAD URL",
        "DELETE WHERE { ?s ?p ?o }",
    ],
)
def test_a_query_that_would_fetch_or_write_is_refused(built, query, endpoint):
    url, asked = endpoint
    with pytest.raises(StormChainError, match="no SERVICE or FROM"):
        rows(built, query.replace("URL", url))
    assert asked == []


def test_the_words_service_and_from_are_free_elsewhere(built):
    assert rows(built, 'SELECT ?service WHERE { BIND("from SERVICE" AS ?service) }') == [{"service": "from SERVICE"}]


def test_a_query_stops_at_its_time_limit(built):
    with pytest.raises(StormChainError, match="time limit"):
        rows(built, "SELECT (COUNT(*) AS ?n) WHERE { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }", timeout=0.5)


def test_the_commands_export_and_answer_for_one_disaster(example_workspace, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(cli, [*arguments, "--disaster", "山竹", "-w", str(example_workspace.path)]).stdout

    run("export", str(tmp_path / "mangkhut.owl"))
    query = "SELECT ?name WHERE { ?d a tdcom:Disaster ; rdfs:label ?name }"
    exported = rdflib.Graph().parse(tmp_path / "mangkhut.owl").query(query)
    assert [str(name) for (name,) in exported] == ["山竹"]
    assert json.loads(run("query", "--sparql", query, "--json")) == [{"name": "山竹"}]
