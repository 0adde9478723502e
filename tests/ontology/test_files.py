import random
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from pyoxigraph import RdfFormat

from ontology.errors import StormChainError
from ontology.files import SHIPPED
from ontology.owl import Ontology, load_schema, read_ontology, shipped
from ontology.small_files import MOST_BYTES
from tests.ontology_edits import HEAD, IMPORTING, TAILINGS, leaf

CATALOG = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
<group><uri name="https://example.org/mines" uri="my%20parts/mines.ttl"/></group></catalog>"""
MINES = HEAD + "<https://example.org/mines> a owl:Ontology ; owl:imports <urn:edit> ." + TAILINGS


def importing(folder, iri):
    (folder / "main.owl").write_text(f"{IMPORTING}<urn:edit> owl:imports <{iri}> .", "utf-8")
    return folder / "main.owl"


@pytest.mark.parametrize("syntax", [RdfFormat.RDF_XML, RdfFormat.TURTLE, RdfFormat.N_TRIPLES], ids=str)
def test_saving_in_another_order_and_syntax_is_no_change(tmp_path, syntax):
    triples = random.Random(0).sample(shipped().triples, len(shipped().triples))
    (tmp_path / "saved.txt").write_bytes(b"\xef\xbb\xbf" + Ontology(triples).serialized(syntax).replace(b"\n", b"\r\n"))
    saved = read_ontology(tmp_path / "saved.txt")
    assert (saved.schema, saved.statements) == (shipped().schema, shipped().statements)
    assert list(saved.schema.classes) == list(load_schema().classes)


def test_entities_are_expanded_within_reason():
    laughs = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(7))
    doctype = f'<!DOCTYPE rdf:RDF [<!ENTITY xsd "http://www.w3.org/2001/XMLSchema#"><!ENTITY a0 "haha">{laughs}]>'
    text = SHIPPED.read_text("utf-8").replace("http://www.w3.org/2001/XMLSchema#", "&xsd;")
    text = text.replace("<rdf:RDF", f"{doctype}<rdf:RDF")
    assert read_ontology(text.encode()).statements == shipped().statements
    with pytest.raises(StormChainError, match="not valid"):
        read_ontology(text.replace(">事件<", ">&a7;<").encode())


def test_the_shipped_schema_is_read_once():
    assert load_schema() is load_schema(SHIPPED)


def test_owl_xml_resolves_names_against_its_base(tmp_path):
    (tmp_path / "mine.owl").write_text(
        """<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="https://example.org/mine"
                     ontologyIRI="https://example.org/mine">
        <Prefix name="" IRI="https://w3id.org/stormchain/tdcom#"/>
        <Import>https://w3id.org/stormchain/tdcom</Import>
        <SubClassOf><Class IRI="#暴雪"/><Class abbreviatedIRI=":Hazard"/></SubClassOf></Ontology>""",
        "utf-8",
    )
    assert read_ontology(tmp_path / "mine.owl").terms.classes["暴雪"].iri.value == "https://example.org/mine#暴雪"


@pytest.mark.parametrize("found_by", ["catalog", "file IRI", "file name", "ontology IRI"])
def test_local_imports_are_read_even_in_a_circle(tmp_path, found_by):
    path = tmp_path / ("my parts/mines.ttl" if found_by in ("catalog", "file IRI") else "mines.ttl")
    path.parent.mkdir(exist_ok=True)
    path.write_text(MINES, "utf-8")
    if found_by == "catalog":
        (tmp_path / "catalog-v001.xml").write_text(CATALOG)
    iri = {"file IRI": path.as_uri(), "file name": "mines.ttl"}.get(found_by, "https://example.org/mines")
    ontology = read_ontology(importing(tmp_path, iri))
    assert "尾砂外泄" in ontology.schema.classes
    assert ontology.missing_imports == []


def test_two_files_that_could_be_the_import_are_refused(tmp_path):
    for name in ("a.ttl", "b.ttl"):
        (tmp_path / name).write_text(MINES, "utf-8")
    with pytest.raises(StormChainError, match="are both its import"):
        read_ontology(importing(tmp_path, "https://example.org/mines"))


def test_a_missing_local_import_is_refused(tmp_path):
    with pytest.raises(StormChainError, match=r"its import .*gone\.ttl.* cannot read"):
        read_ontology(importing(tmp_path, (tmp_path / "gone.ttl").as_uri()))


def test_uploaded_content_imports_no_file(tmp_path):
    (tmp_path / "mines.ttl").write_text(MINES, "utf-8")
    uploaded = read_ontology(importing(tmp_path, (tmp_path / "mines.ttl").as_uri()).read_bytes())
    assert (uploaded.schema, len(uploaded.missing_imports)) == (load_schema(), 1)


def test_imports_are_never_fetched(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/more.owl"
        ontology = read_ontology(importing(tmp_path, url))
        server.shutdown()
    assert (ontology.schema, ontology.missing_imports, requests) == (load_schema(), [url], [])
    assert url.encode() not in ontology.serialized()


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        (leaf(":Stray", ":Event", "迷路"), r"迷路 \(Stray\) under exactly one of"),
        (":Gale rdfs:subClassOf :Impact .", r"大风 \(Gale\) under exactly one of"),
        (":Hazard rdfs:subClassOf :Gale .", r"大风 \(Gale\).* its own ancestor"),
        (':Rescue :responsePhase "soon" .', "responsePhase of 救援"),
        (leaf("<https://example.org/other#Gale>", ":Hazard", "狂飙"), "狂飙.* the same name"),
        (":Rainstorm owl:deprecated true .", r"no class 暴雨 \(Rainstorm\)"),
        (":Gale rdfs:subClassOf _:a . _:a owl:complementOf _:a .", "contains itself"),
    ],
)
def test_a_bad_edit_is_named_in_one_line(tmp_path, addition, message):
    (tmp_path / "edited.owl").write_text(IMPORTING + addition, "utf-8")
    with pytest.raises(StormChainError, match=rf"\A.*edited\.owl: .*{message}.*\Z"):
        load_schema(tmp_path / "edited.owl")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read"),
        (b"", "no class 致灾因子"),
        (HEAD.encode("utf-16"), "not text in UTF-8"),
        (b"<?xml version='1.0'?>\n<rdf:RDF", r"not valid .*line 2.*Save as"),
        (b"<html lang='en'><p>Not found</p></html>", "not valid .*Save as"),
        (b"id,time,text\n1,,rain", "not valid .*Save as"),
        (b"Prefix(:=<urn:a#>)\nOntology(<urn:a>)", "Functional syntax.*Save as"),
        (b"Prefix: : <urn:a#>\nOntology: <urn:a>", "Manchester syntax.*Save as"),
        (b'[ {\n "@id": "urn:a" } ]', "JSON-LD.*Save as"),
        (b" " * (MOST_BYTES + 1), "20 MB at most"),
    ],
    ids=range(10),
)
def test_a_file_that_is_no_ontology_is_refused(tmp_path, content, message):
    path = tmp_path / "bad.owl"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(StormChainError, match=rf"\A.*{message}.*\Z"):
        load_schema(path)
