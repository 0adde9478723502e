"""An ontology: its triples, and the schema that the pipeline reads from them."""

from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyoxigraph
from pyoxigraph import NamedNode, RdfFormat, Triple

from ontology.compiling import compile_schema
from ontology.errors import StormChainError
from ontology.files import SHIPPED, read_triples
from ontology.mending import mended
from ontology.schema import Schema
from ontology.statements import Statement, statements
from ontology.terms import Terms, read_terms
from ontology.vocabulary import OWL, PREFIXES

if TYPE_CHECKING:
    import rdflib


class Ontology:
    """The order of the triples makes no difference to anything read from them."""

    def __init__(self, triples: Iterable[Triple]) -> None:
        self.triples = list(dict.fromkeys(triples))

    @cached_property
    def statements(self) -> frozenset[Statement]:
        return statements(self.triples)

    @cached_property
    def terms(self) -> Terms:
        return read_terms(self.statements)

    @cached_property
    def schema(self) -> Schema:
        return compile_schema(self.terms, None if self is shipped() else shipped().schema)

    @property
    def missing_imports(self) -> list[str]:
        imports = OWL("imports")
        return sorted(t.object.value for t in self.triples if t.predicate == imports and type(t.object) is NamedNode)

    def serialized(self, syntax: RdfFormat = RdfFormat.RDF_XML) -> bytes:
        """Each term's triples together, without the imports that were not found, which a reader would fetch."""
        imports = OWL("imports")
        subjects = {subject: n for n, subject in enumerate(dict.fromkeys(t.subject for t in self.triples))}
        triples = sorted((t for t in self.triples if t.predicate != imports), key=lambda t: subjects[t.subject])
        return (pyoxigraph.serialize(triples, format=syntax, prefixes=PREFIXES) or b"") + b"\n"

    def graph(self) -> "rdflib.Graph":
        from rdflib import Graph

        return Graph().parse(data=self.serialized(RdfFormat.N_TRIPLES), format="nt")


def read_ontology(source: Path | bytes) -> Ontology:
    """A file in RDF/XML, Turtle or OWL/XML, or its content. It has a schema, but may still fail the checks."""
    if source == SHIPPED:
        return shipped()
    try:
        ontology = Ontology(mended(read_triples(source), shipped().terms))
        _ = ontology.schema
    except StormChainError as error:
        raise StormChainError(f"{source if isinstance(source, Path) else 'The ontology'}: {error}") from error
    return ontology


@cache
def shipped() -> Ontology:
    return Ontology(read_triples(SHIPPED))


def load_schema(path: Path = SHIPPED) -> Schema:
    return read_ontology(path).schema
