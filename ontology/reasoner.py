"""HermiT, through owlready2. It is handed the logical axioms alone, so it has no import to fetch."""

import shutil
from collections.abc import Callable, Iterable
from io import BytesIO
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import NamedNode, RdfFormat, Triple, serialize

from ontology.errors import StormChainError
from ontology.statements import Statement
from ontology.vocabulary import OWL, RDF, RDFS, SWRL, TYPE

_PROPERTIES = (OWL("ObjectProperty"), OWL("DatatypeProperty"))
_ANNOTATIONS = {
    *map(RDFS, ("label", "comment", "seeAlso", "isDefinedBy")),
    *map(OWL, ("imports", "versionInfo", "versionIRI", "priorVersion", "deprecated")),
    *map(OWL, ("annotatedSource", "annotatedProperty", "annotatedTarget")),
}
_NOT_AXIOMS = {OWL("Ontology"), OWL("Axiom"), OWL("Annotation")}


class Verdict(NamedTuple):
    consistent: bool
    unsatisfiable: list[NamedNode]  # the classes that can have no member


def has_java() -> bool:
    return shutil.which("java") is not None


def is_logical(facts: Iterable[Triple | Statement]) -> Callable[[Triple | Statement], bool]:
    """A test of whether one of these bears on reasoning, as labels and other annotations do not."""
    properties = {subject for subject, predicate, value in facts if predicate == TYPE and value in _PROPERTIES}

    def test(fact: Triple | Statement) -> bool:
        _, predicate, value = fact
        if predicate in _ANNOTATIONS or (predicate == TYPE and value in _NOT_AXIOMS):
            return False
        return predicate in properties or predicate.value.startswith((OWL, RDF, RDFS, SWRL))

    return test


def has_built_ins(triples: Iterable[Triple]) -> bool:
    return SWRL("builtin") in {triple.predicate for triple in triples}


def reason(triples: list[Triple]) -> Verdict:
    """Rules with built-ins are left out, since HermiT has none."""
    import owlready2

    logical = _without_built_ins(list(filter(is_logical(triples), triples)))
    # Java reads and prints in the system's encoding, which may have no Chinese.
    spelt = {node: NamedNode(quote(node.value, safe="%/:#?&=@+,;~!$'()*[]")) for node in _named(logical)}
    text = serialize((Triple(*(spelt.get(node, node) for node in t)) for t in logical), format=RdfFormat.N_TRIPLES)
    world = owlready2.World()
    try:
        world.get_ontology("urn:stormchain:axioms#").load(fileobj=BytesIO(text or b""), format="ntriples")
        owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
        empty = {kind.iri for kind in world.inconsistent_classes() if kind is not owlready2.Nothing}
    except owlready2.OwlReadyInconsistentOntologyError:
        return Verdict(False, [])
    except (owlready2.OwlReadyError, TypeError, ValueError) as error:
        lines = str(error).splitlines()
        detail = next((line for line in lines if "Exception" in line), " ".join(lines)).split("Exception: ")[-1]
        raise StormChainError(f"HermiT cannot reason over it: {detail[:300]}") from error
    finally:
        world.close()
    return Verdict(True, sorted((node for node, ascii_ in spelt.items() if ascii_.value in empty), key=str))


def _named(triples: list[Triple]) -> set[NamedNode]:
    return {node for triple in triples for node in triple if isinstance(node, NamedNode)}


def _without_built_ins(triples: list[Triple]) -> list[Triple]:
    dropped = {t.subject for t in triples if t.predicate == SWRL("builtin")}
    atoms = {RDF("first"), RDF("rest"), SWRL("body"), SWRL("head")}
    while holders := {t.subject for t in triples if t.object in dropped and t.predicate in atoms} - dropped:
        dropped |= holders
    return [triple for triple in triples if triple.subject not in dropped]
