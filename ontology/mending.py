"""Add what an edit plainly means but does not say, so that the schema, the reasoner and the exports agree on it."""

from collections.abc import Iterator

from pyoxigraph import NamedNode, Triple

from ontology.terms import Terms
from ontology.vocabulary import OWL, RDF, RDFS, TYPE, local_name

_SUBCLASS = RDFS("subClassOf")


def mended(triples: list[Triple], shipped: Terms) -> list[Triple]:
    triples = [*triples, *_declarations(triples)]
    return [*triples, *_foster_parents(triples, shipped)]


def _declarations(triples: list[Triple]) -> Iterator[Triple]:
    """What has a parent is a class, and what has a unit is a data property, though a text editor need not say so."""
    typed = {t.subject for t in triples if t.predicate == TYPE and t.object != RDF("Property")}
    for subject, predicate, _ in triples:
        if isinstance(subject, NamedNode) and not subject.value.startswith(OWL):
            if predicate == _SUBCLASS:
                yield Triple(subject, TYPE, OWL("Class"))
            elif subject not in typed and local_name(predicate) == "unit":
                yield Triple(subject, TYPE, OWL("DatatypeProperty"))


def _foster_parents(triples: list[Triple], shipped: Terms) -> Iterator[Triple]:
    """Deleting a class leaves its subclasses with no parent. They go under its nearest surviving ancestor."""
    classes = {t.subject for t in triples if t.predicate == TYPE and t.object == OWL("Class")} - {OWL("Thing")}
    orphans = classes - {t.subject for t in triples if t.predicate == _SUBCLASS and t.object in classes}
    for term in shipped.classes.values():
        ancestors = [shipped.classes[name].iri for name in term.lineage[1:]]
        if ancestors and term.iri in orphans and ancestors[0] not in classes:
            yield from [Triple(term.iri, _SUBCLASS, iri) for iri in ancestors if iri in classes][:1]
