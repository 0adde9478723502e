"""Write the individuals, and the shapes that check them."""

from pathlib import Path

from pyoxigraph import RdfFormat, serialize

from kg.graph import Graph
from kg.semantic.individuals import describe
from kg.semantic.shapes import shapes
from kg.semantic.vocabulary import PREFIXES
from ontology.owl import Ontology


def write_individuals(graph: Graph, ontology: Ontology, path: Path, *, turtle: bool) -> None:
    triples = sorted(describe(graph, ontology), key=lambda triple: str(triple.subject))
    serialize(triples, path, RdfFormat.TURTLE if turtle else RdfFormat.RDF_XML, prefixes=PREFIXES)


def write_shapes(ontology: Ontology, path: Path) -> None:
    path.write_text(shapes(ontology), encoding="utf-8")
