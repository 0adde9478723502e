"""What HermiT has against an ontology, and when it need not be asked."""

from bisect import bisect_left
from collections import Counter

from pyoxigraph import NamedNode, Triple

from kg.ontology.checks import Finding
from ontology.errors import StormChainError
from ontology.owl import Ontology
from ontology.reasoner import has_built_ins, has_java, is_logical, reason
from ontology.statements import Statement
from ontology.vocabulary import OWL, RDFS, TYPE

_DECLARED = {OWL(kind) for kind in ("Class", "DatatypeProperty", "ObjectProperty", "AnnotationProperty")}
_DECLARED |= {OWL("NamedIndividual"), RDFS("Datatype")}
_SUBCLASS = RDFS("subClassOf")
_OF_PROPERTIES = {RDFS("domain"), RDFS("range")}
_TOP_PROPERTIES = {OWL("topDataProperty"), OWL("topObjectProperty")}


def hermit_findings(ontology: Ontology) -> list[Finding]:
    if not has_java():
        left_out = "the search for contradictions and for classes that can have no member"
        return [Finding("warning", f"HermiT needs Java, which is not installed. Left out: {left_out}.")]
    try:
        errors = _contradictions(ontology)
    except StormChainError as error:
        errors = [str(error)]
    findings = [Finding("error", message) for message in errors]
    if has_built_ins(ontology.triples):
        findings.append(Finding("warning", "HermiT has no SWRL built-ins. Left out: the rules that use them."))
    return findings


def cannot_contradict(edited: Ontology, sound: Ontology) -> bool:
    """Whether an edit of a sound ontology is sound whatever it says, so that starting Java can be spared.

    Annotations and removals never bring a contradiction. Nor does a new class with one parent, which can have the
    parent's members, nor the domain and range of a new property, which need have no values.
    """
    added = filter(is_logical(edited.statements), edited.statements - sound.statements)
    axioms = [each for each in added if not (each.predicate == TYPE and each.value in _DECLARED)]
    old = {node for triple in sound.triples for node in triple}
    parents = Counter(axiom.subject for axiom in axioms if axiom.predicate == _SUBCLASS)

    def is_harmless(axiom: Statement) -> bool:
        subject, predicate, value = axiom
        if (value == OWL("Thing") and predicate == _SUBCLASS) or value in _TOP_PROPERTIES:
            return True
        if subject is None or subject in old or subject.value.startswith(OWL):
            return False
        if predicate == _SUBCLASS:
            return parents[subject] == 1 and isinstance(value, NamedNode) and value != OWL("Nothing")
        return predicate in _OF_PROPERTIES

    return all(map(is_harmless, axioms))


def _contradictions(ontology: Ontology) -> list[str]:
    verdict = reason(ontology.triples)
    terms, individuals = ontology.terms.by_iri, [term.iri for term in ontology.terms.individuals]

    def with_first(count: int) -> list[Triple]:
        left_out = set(individuals[count:])
        return [triple for triple in ontology.triples if triple.subject not in left_out]

    # An individual of an impossible class makes everything contradictory, and hides which class it is.
    classes = verdict if verdict.consistent else reason(with_first(0))
    if not classes.consistent:
        return ["HermiT finds that the axioms contradict each other. Protégé's reasoner can explain why."]
    if verdict.consistent or classes.unsatisfiable:
        empty = [terms[iri] for iri in classes.unsatisfiable if iri in terms]
        names = {term.name for term in empty}
        return [
            f"HermiT finds that {term} can have no member. Look at its parents, disjoint classes and restrictions."
            for term in empty
            if names.isdisjoint(term.lineage[1:])
        ]
    last = bisect_left(range(1, len(individuals)), True, key=lambda count: not reason(with_first(count)).consistent)
    culprit = terms[individuals[last]]
    kinds = ", ".join(str(ontology.terms.classes[name]) for name in culprit["type"] if name in ontology.terms.classes)
    return [f"HermiT finds that the individual {culprit}, a {kinds}, contradicts the axioms. Change or delete it."]
