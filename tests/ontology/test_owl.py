from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from rdflib import Graph

from ontology.errors import StormChainError
from ontology.owl import SHIPPED, load_schema


@pytest.fixture
def edited(tmp_path):
    def write(addition):
        path = tmp_path / "edited.owl"
        path.write_text(SHIPPED.read_text("utf-8").replace("</rdf:RDF>", f"{addition}</rdf:RDF>"), "utf-8")
        return path

    return write


def owl_class(name, *parents, body=""):
    links = "".join(f'<rdfs:subClassOf rdf:resource="#{parent}"/>' for parent in parents)
    return f'<owl:Class rdf:about="#{name}">{links}{body}</owl:Class>'


def test_a_new_leaf_needs_only_a_chinese_label(edited):
    schema = load_schema(edited(owl_class("Tailings", "WaterWorksDamage", body="<rdfs:label>尾砂外泄</rdfs:label>")))
    leaf, parent = schema.classes["Tailings"], schema.classes["WaterWorksDamage"]
    assert (leaf.wordings, leaf.element, leaf.label_en) == (("尾砂外泄",), "impact", "Tailings")
    assert (leaf.may_cause, leaf.properties) == (parent.may_cause, parent.properties)
    assert "Tailings" in schema.classes["Flood"].typically_causes
    assert parent.wordings == load_schema().classes["WaterWorksDamage"].wordings
    assert schema.fingerprint != load_schema().fingerprint


@pytest.mark.parametrize("name", ["暴雪", "%E6%9A%B4%E9%9B%AA"])
def test_a_chinese_iri_is_the_name_and_the_wording(edited, name):
    assert load_schema(edited(owl_class(name, "Hazard"))).classes["暴雪"].wordings == ("暴雪",)


def test_a_class_inherits_from_each_parent(edited):
    kind = load_schema(edited(owl_class("Washout", "TrafficDamage", "PropertyDamage"))).classes["Washout"]
    assert kind.ancestors == ("TrafficDamage", "InfrastructureDamage", "PropertyDamage", "Impact", "Event")


def test_declaring_owl_thing_is_no_change(edited):
    thing = "http://www.w3.org/2002/07/owl#Thing"
    addition = f'<owl:Class rdf:about="{thing}"/>' + owl_class(
        "Event", body=f'<rdfs:subClassOf rdf:resource="{thing}"/>'
    )
    assert load_schema(edited(addition)) == load_schema()


def test_saving_in_another_order_is_no_change(tmp_path):
    Graph().parse(SHIPPED, format="xml").serialize(tmp_path / "saved.owl", format="xml")
    saved = load_schema(tmp_path / "saved.owl")
    assert saved == load_schema()
    assert list(saved.classes) == list(load_schema().classes)


def test_the_shipped_schema_is_read_once():
    assert load_schema() is load_schema(SHIPPED)


def test_imports_are_never_fetched(edited):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/more.owl"
        schema = load_schema(edited(f'<owl:Ontology rdf:about=""><owl:imports rdf:resource="{url}"/></owl:Ontology>'))
        server.shutdown()
    assert (schema, requests) == (load_schema(), [])


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("<owl:Class>", "not RDF/XML"),
        (owl_class("Stray", "Event"), "Stray under exactly one of"),
        (owl_class("Gale", "Impact"), r"大风 \(Gale\) under exactly one of"),
        (owl_class("Hazard", "Gale"), "its own ancestor"),
        (owl_class("Gale", body='<mayInduce rdf:resource="#Bridge"/>'), "'Bridge', which is no event class"),
        (owl_class("Gale", body='<mayInduce rdf:resource="#Missing"/>'), "'Missing', which is no event class"),
        (owl_class("Rescue", body="<responsePhase>soon</responsePhase>"), "responsePhase of 救援"),
        ('<owl:Class rdf:about="https://example.org/other#Gale"/>', "the same name"),
    ],
)
def test_a_bad_edit_is_named_in_one_line(edited, addition, message):
    with pytest.raises(StormChainError, match=rf"\A.*edited\.owl: .*{message}.*\Z"):
        load_schema(edited(addition))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        (b"", "not RDF/XML"),
        (b"\xff\x00\x01", "not RDF/XML"),
        (b"@prefix : <#> .", "not RDF/XML"),
        (b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>', "no class Hazard"),
    ],
)
def test_a_file_that_is_no_ontology_is_refused(tmp_path, content, message):
    path = tmp_path / "bad.owl"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(StormChainError, match=message):
        load_schema(path)
