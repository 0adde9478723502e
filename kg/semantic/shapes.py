"""SHACL shapes derived from the ontology. They close the world that OWL leaves open: what is not allowed is wrong."""

from collections.abc import Iterable, Iterator

from kg.semantic.vocabulary import PREFIXES, class_iri, measured_iris
from ontology.owl import Ontology
from ontology.schema import EVENT, EventClass

_RELATIONS = {"INDUCES": "tdcom:induces", "PROMPTS": "tdcom:prompts"}


def shapes(ontology: Ontology) -> str:
    """The shapes, as Turtle."""
    prefixes = PREFIXES | {"sh": "http://www.w3.org/ns/shacl#"}
    header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
    classes = (_class_shape(kind, ontology) for kind in ontology.schema.classes.values())
    return "\n".join([header, _event_shape(ontology), *classes, *_property_shapes(ontology)])


def _event_shape(ontology: Ontology) -> str:
    return f"""[] a sh:NodeShape ; sh:targetClass {class_iri(EVENT, ontology)} ;
  sh:property [ sh:path tdcom:partOf ; sh:minCount 1 ; sh:maxCount 1 ] ;
  sh:property [ sh:path tdcom:startTime ; sh:maxCount 1 ; sh:lessThanOrEquals tdcom:endTime ] ;
  sh:property [ sh:path [ sh:inversePath tdcom:induces ] ; sh:disjoint tdcom:precedes ;
    sh:message "An effect precedes its cause." ] .
"""


def _class_shape(kind: EventClass, ontology: Ontology) -> str:
    """It holds of the class's own members alone, since a subclass may allow more."""
    iri, schema = class_iri(kind.name, ontology), ontology.schema
    rules = [
        f"sh:property [ sh:path ( {predicate} rdf:type ) ; sh:in ( owl:NamedIndividual {_listed(effects, ontology)} ) ]"
        for relation, predicate in _RELATIONS.items()
        for effects in [sorted(name for name in kind.may_cause if schema.relation(kind.name, name) == relation)]
    ]
    return f"""[] a sh:NodeShape ; sh:targetClass {iri} ; sh:message "It has a link that its class does not allow." ;
  sh:or ( [ sh:not [ sh:path rdf:type ; sh:hasValue {iri} ] ] [ {" ; ".join(rules)} ] ) .
"""


def _property_shapes(ontology: Ontology) -> Iterator[str]:
    measured = measured_iris(ontology)
    for term in ontology.terms.by_iri.values():
        ends = {"Subjects": term["domain"], "Objects": term["range"] if "ObjectProperty" in term["type"] else ()}
        for end, names in ends.items():
            if names and all(name in ontology.terms.classes for name in names):
                choices = " ".join(f"[ sh:class {class_iri(name, ontology)} ]" for name in names)
                yield f"[] a sh:NodeShape ; sh:target{end}Of {term.iri} ; sh:or ( {choices} ) ."
        if term.name in measured:
            yield (
                f"[] a sh:PropertyShape ; sh:targetSubjectsOf {term.iri} ; sh:path {term.iri} ;"
                " sh:maxCount 1 ; sh:datatype xsd:decimal ."
            )


def _listed(names: Iterable[str], ontology: Ontology) -> str:
    return " ".join(str(class_iri(name, ontology)) for name in names)
