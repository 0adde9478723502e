"""An OWL file's classes, properties and individuals as plain records, under their local names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote
from xml.sax import SAXException

import owlready2
from rdflib import OWL, RDF, RDFS, Graph, Literal, URIRef
from rdflib.exceptions import ParserError
from rdflib.term import Node

from ontology.errors import StormChainError

_CHINESE = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True)
class Term:
    """A named thing. `term["unit"]` gives a predicate's values, sorted: literals as text, IRIs as local names."""

    name: str
    values: dict[str, tuple[str, ...]]
    lineage: tuple[str, ...] = ()  # of a class: itself, then its ancestors, nearest first

    def __getitem__(self, predicate: str) -> tuple[str, ...]:
        return self.values.get(predicate, ())

    def __str__(self) -> str:
        return self.name if self.label_zh == self.name else f"{self.label_zh} ({self.name})"

    def says(self, flag: str) -> bool:
        return "true" in self[flag]

    # Labels are told apart by script, because Protégé adds a language tag only when asked to.
    @property
    def label_zh(self) -> str:
        return next(filter(_CHINESE.search, self["label"]), self.name)

    @property
    def label_en(self) -> str:
        return next((label for label in self["label"] if not _CHINESE.search(label)), self.name)

    @property
    def wordings(self) -> tuple[str, ...]:
        labels = filter(_CHINESE.search, self["label"] or (self.name,))
        return tuple(dict.fromkeys((*labels, *self["altLabel"], *self["hiddenLabel"])))


@dataclass(frozen=True)
class Terms:
    """Each kind of term, in order of name."""

    classes: dict[str, Term]
    properties: list[Term]
    individuals: list[Term]

    def classes_under(self, name: str) -> list[Term]:
        """A class and all its subclasses."""
        return [term for term in self.classes.values() if name in term.lineage]


def read_terms(path: Path) -> Terms:
    graph = _parse(path)
    lineages = _lineages(graph)

    def terms(kind: URIRef) -> list[Term]:
        return [Term(name, _values(graph, iri), lineages.get(iri, ())) for name, iri in _declared(graph, kind).items()]

    return Terms(
        {term.name: term for term in terms(OWL.Class)}, terms(OWL.DatatypeProperty), terms(OWL.NamedIndividual)
    )


def _parse(path: Path) -> Graph:
    try:
        # Given bytes, rdflib opens nothing itself, and it does not follow owl:imports.
        return Graph().parse(data=path.read_bytes(), format="xml", publicID=path.absolute().as_uri())
    except OSError as error:
        raise StormChainError(f"cannot read the ontology ({error.strerror}). Check the path.") from error
    except (SAXException, ParserError, ValueError, LookupError) as error:
        raise StormChainError(f"this is not RDF/XML ({error}). Save the ontology in RDF/XML syntax.") from error


def _local_name(iri: Node) -> str:
    return unquote(re.split("[#/]", str(iri))[-1])


def _declared(graph: Graph, kind: URIRef) -> dict[str, URIRef]:
    iris: dict[str, URIRef] = {}
    for iri in sorted((node for node in graph.subjects(RDF.type, kind) if isinstance(node, URIRef)), key=_local_name):
        if (other := iris.setdefault(_local_name(iri), iri)) != iri:
            raise StormChainError(f"{other} and {iri} have the same name. Rename one of them.")
    return iris


def _values(graph: Graph, subject: URIRef) -> dict[str, tuple[str, ...]]:
    values: defaultdict[str, set[str]] = defaultdict(set)
    for predicate, node in graph.predicate_objects(subject):
        values[_local_name(predicate)].update(filter(None, _texts(graph, node)))
    return {predicate: tuple(sorted(texts)) for predicate, texts in values.items()}


def _texts(graph: Graph, node: Node) -> Iterator[str]:
    """A literal's text, an IRI's local name, or the names in a union of classes."""
    if isinstance(node, Literal):
        yield node.strip()
    elif isinstance(node, URIRef):
        yield _local_name(node)
    else:
        for union in graph.objects(node, OWL.unionOf):
            yield from map(_local_name, graph.items(union))


def _lineages(graph: Graph) -> dict[URIRef, tuple[str, ...]]:
    """owlready2 is handed the hierarchy alone, since it would download the imports of a whole file."""
    classes = set(_declared(graph, OWL.Class).values())
    world = owlready2.World()
    with world.get_ontology("urn:stormchain:hierarchy"):
        hierarchy = world.as_rdflib_graph()
        for iri in classes:
            hierarchy.add((iri, RDF.type, OWL.Class))
            for parent in classes.intersection(graph.objects(iri, RDFS.subClassOf)):
                if iri in graph.transitive_objects(parent, RDFS.subClassOf):
                    raise StormChainError(f"{_local_name(iri)} is its own ancestor. Remove one of its parents.")
                hierarchy.add((iri, RDFS.subClassOf, parent))
    ancestors = {iri: classes & {URIRef(kind.iri) for kind in world[str(iri)].ancestors()} for iri in classes}
    world.close()
    # A class has more ancestors than any of its ancestors has, so this puts the nearest first.
    return {
        iri: tuple(map(_local_name, sorted(found, key=lambda kind: (-len(ancestors[kind]), _local_name(kind)))))
        for iri, found in ancestors.items()
    }
