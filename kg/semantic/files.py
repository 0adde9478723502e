"""Write the individuals, and the shapes that check them."""

import re
from pathlib import Path

from pyoxigraph import RdfFormat, serialize

from kg.graph import Graph
from kg.semantic.individuals import describe
from kg.semantic.shapes import shapes
from kg.semantic.vocabulary import PREFIXES
from ontology.errors import StormChainError
from ontology.owl import Ontology
from ontology.vocabulary import local_name

# A property is written as an element, so its IRI must end in a name, as a percent-encoded one may not.
_XML_NAME = re.compile(r"[^\W\d][\w.-]*$")


def write_individuals(graph: Graph, ontology: Ontology, path: Path, *, turtle: bool) -> None:
    triples = sorted(describe(graph, ontology), key=lambda triple: str(triple.subject))
    used = set() if turtle else {triple.predicate for triple in triples}
    if unspellable := sorted(local_name(iri) for iri in used if not _XML_NAME.search(iri.value)):
        raise StormChainError(f"RDF/XML cannot spell the IRI of the property {unspellable[0]}. Export a .ttl file.")
    serialize(triples, path, RdfFormat.TURTLE if turtle else RdfFormat.RDF_XML, prefixes=PREFIXES)


def write_shapes(ontology: Ontology, path: Path) -> None:
    path.write_text(shapes(ontology), encoding="utf-8")
