"""Edits of the shipped ontology, written in Turtle, and the OWL API that saves them as Protégé does."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from pyoxigraph import Triple

from ontology.owl import Ontology, shipped
from ontology.syntaxes import parse
from ontology.vocabulary import PREFIXES, TDCOM
from tests.neo4j_server import MAVEN

HEAD = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in PREFIXES.items())
IMPORTING = HEAD + "<urn:edit> a owl:Ontology ; owl:imports <https://w3id.org/stormchain/tdcom> .\n"


def leaf(name, parents, label, more=""):
    return f'{name} a owl:Class ; rdfs:subClassOf {parents} ; rdfs:label "{label}"@zh {more} .\n'


TAILINGS = leaf(":尾砂外泄", ":WaterWorksDamage", "尾砂外泄")


def edited(added="", *, dropped="", deleted=(), renamed=None):
    """The shipped ontology with triples added and dropped, and with terms deleted and renamed."""
    gone, without = {*map(TDCOM, deleted)}, set(parse((HEAD + dropped).encode()))
    names = {TDCOM(old): TDCOM(new) for old, new in (renamed or {}).items()}
    kept = (t for t in shipped().triples if t not in without and t.subject not in gone and t.object not in gone)
    return Ontology([*(Triple(*(names.get(node, node) for node in t)) for t in kept), *parse((HEAD + added).encode())])


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        give_up = pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip
        give_up(f"This test needs {' and '.join(missing)}.")


def save_with_owl_api(*files):
    """Saves each FILE as FILE.rdfxml.owl, FILE.turtle.owl and so on. Returns what the OWL API had against them."""
    need("java", "mvn")
    run = Path(__file__).parent / "owlapi" / "run"
    with MAVEN:
        done = subprocess.run([run, *files], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout
