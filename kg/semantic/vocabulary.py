"""The terms that the graph's individuals are described in, beside the ontology's own."""

from pyoxigraph import NamedNode

from ontology.owl import Ontology
from ontology.vocabulary import PREFIXES as ONTOLOGY_PREFIXES
from ontology.vocabulary import TDCOM, Namespace

SC = Namespace("https://w3id.org/stormchain/graph#")
DATA = Namespace("https://w3id.org/stormchain/data/")
PROV = Namespace("http://www.w3.org/ns/prov#")
TIME = Namespace("http://www.w3.org/2006/time#")
GEO = Namespace("http://www.opengis.net/ont/geosparql#")
PREFIXES = ONTOLOGY_PREFIXES | {"tdcom": TDCOM, "sc": SC, "prov": PROV, "time": TIME, "geo": GEO}


def class_iri(name: str, ontology: Ontology) -> NamedNode:
    """The ontology's class of that name, or else one of ours, as for a `Document`."""
    term = ontology.terms.classes.get(name)
    return term.iri if term else SC(name)


def measured_iris(ontology: Ontology) -> dict[str, NamedNode]:
    return {term.name: term.iri for term in ontology.terms.properties if term["unit"]}
