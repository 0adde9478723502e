"""The namespaces that an ontology is written in."""

import re
from functools import cache
from urllib.parse import unquote

from pyoxigraph import NamedNode


class Namespace(str):
    """`OWL("Class")` is that term."""

    def __call__(self, name: str) -> NamedNode:
        return NamedNode(self + name)


TDCOM_IRI = "https://w3id.org/stormchain/tdcom"
TDCOM = Namespace(f"{TDCOM_IRI}#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
PREFIXES: dict[str, str] = {"": TDCOM, "owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "swrl": SWRL, "xsd": XSD}

TYPE = RDF("type")


@cache
def local_name(iri: NamedNode) -> str:
    return unquote(re.split("[#/:]", iri.value.rstrip("#/"))[-1])
