"""The graph as OWL individuals, with PROV-O evidence, OWL-Time and GeoSPARQL, in one file with their ontology."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from kg.exports.graphml import legal_in_xml
from kg.graph import Edge, Graph, Node, Value
from kg.semantic.vocabulary import DATA, GEO, PROV, SC, TIME, class_iri, measured_iris
from ontology.owl import Ontology
from ontology.schema import CYCLONE, CYCLONE_ACTION, CYCLONE_GRADE, EVENT
from ontology.vocabulary import OWL, RDFS, TDCOM, TYPE, XSD

_IN_ONTOLOGY = {"INDUCES", "PROMPTS", "PART_OF", "BRINGS", "HAS_STATE", "AFFECTS", "CARRIED_OUT_BY", "WITHIN"}
# Only these take the ontology's places and measures, whose domains would make an event of a forecast.
_OCCURRED = (EVENT, "TyphoonState")
_SAID_OTHERWISE = {"key", "name", "text", "time", "start_time", "end_time", "lon", "lat"}
# Under the ontology's own IRI, an export would be taken for it by any file in its folder that imports it.
_HEADER = Triple(NamedNode(DATA.rstrip("/")), TYPE, OWL("Ontology"))


def describe(graph: Graph, ontology: Ontology) -> list[Triple]:
    """It imports nothing, so it opens offline: each term that it borrows is declared."""
    describer = _Describer(graph, ontology)
    facts = [fact for node in graph.nodes for fact in describer.node(node)]
    facts += [fact for edge in graph.edges for fact in describer.edge(edge)]
    return list(dict.fromkeys([_HEADER, *_without_examples(ontology), *_declarations(facts), *facts]))


class _Describer:
    def __init__(self, graph: Graph, ontology: Ontology) -> None:
        self._ontology, self._measured = ontology, measured_iris(ontology)
        self._nodes = {node.key: node for node in graph.nodes}
        self._named = {term.name: term.iri for term in ontology.terms.individuals}

    def node(self, node: Node) -> Iterator[Triple]:
        iri, label, facts = _iri(node.key), node.labels[0], node.properties
        typed = label in (EVENT, "Asset")
        yield from _individual(iri, class_iri(str(facts["type"]) if typed else label, self._ontology))
        if "name" in facts:
            yield Triple(iri, RDFS("label"), _literal(facts["name"]))
        if "text" in facts:
            yield Triple(iri, TYPE, PROV("Entity"))
            yield Triple(iri, PROV("value"), _literal(facts["text"]))
            if "time" in facts:
                yield Triple(iri, PROV("generatedAtTime"), _literal(facts["time"]))
        elif isinstance(start := facts.get("start_time", facts.get("time")), datetime):
            yield from _period(iri, start, facts.get("end_time", start))
        if "lon" in facts:
            point = Literal(f"POINT({facts['lon']} {facts['lat']})", datatype=GEO("wktLiteral"))
            yield from _part(iri, GEO("hasGeometry"), geometry := _iri(node.key, "point"), GEO("Geometry"))
            yield Triple(geometry, GEO("asWKT"), point)
        for name, value in facts.items():
            if label in _OCCURRED and name in self._measured:
                yield Triple(iri, self._measured[name], _literal(float(str(value))))
            elif label == "TyphoonState" and name in ("action", "grade"):
                yield Triple(iri, TDCOM(f"has{name.title()}"), self._named[str(value)])
            elif name not in _SAID_OTHERWISE and not (typed and name == "type"):
                yield Triple(iri, SC(quote(name)), _literal(value))

    def edge(self, edge: Edge) -> Iterator[Triple]:
        source, target, facts = _iri(edge.source), _iri(edge.target), edge.properties
        if "quote" in facts:
            quotation = _iri(edge.target, "quote", edge.source)
            yield from _part(target, PROV("wasDerivedFrom"), quotation, PROV("Entity"))
            yield Triple(quotation, PROV("value"), _literal(facts["quote"]))
            yield Triple(quotation, PROV("wasQuotedFrom"), source)
        elif edge.type == "STATES":
            yield Triple(target, PROV("wasQuotedFrom"), source)
        else:
            placed = edge.type == "LOCATED_IN" and self._nodes[edge.source].labels[0] in _OCCURRED
            first, *rest = edge.type.lower().split("_")
            namespace = TDCOM if placed or edge.type in _IN_ONTOLOGY else SC
            yield Triple(source, namespace(first + "".join(map(str.title, rest))), target)
        if "basis" in facts:
            yield from self._link(edge)

    def _link(self, edge: Edge) -> Iterator[Triple]:
        link, cause, effect = _iri(edge.source, "link", edge.target), self._nodes[edge.source], self._nodes[edge.target]
        yield from _individual(link, SC("Link"))
        yield from (Triple(link, SC(end), _iri(node.key)) for end, node in (("cause", cause), ("effect", effect)))
        yield from (Triple(link, SC(name), _literal(value)) for name, value in edge.properties.items())
        # A cyclone's times are only those of its known states, so they say nothing of what came before it.
        for first, second in ((cause, effect), (effect, cause)) if CYCLONE not in cause.labels else ():
            ended, began = first.properties.get("end_time"), second.properties.get("start_time")
            if isinstance(ended, datetime) and isinstance(began, datetime) and ended < began:
                yield Triple(_iri(first.key), TDCOM("precedes"), _iri(second.key))


def _iri(*parts: str) -> NamedNode:
    return DATA("/".join(quote(part, safe="") for part in parts))


def _individual(iri: NamedNode, kind: NamedNode) -> Iterator[Triple]:
    yield from (Triple(iri, TYPE, OWL("NamedIndividual")), Triple(iri, TYPE, kind))


def _part(whole: NamedNode, relation: NamedNode, part: NamedNode, kind: NamedNode) -> Iterator[Triple]:
    yield Triple(whole, relation, part)
    yield from _individual(part, kind)


def _period(iri: NamedNode, start: datetime, end: Value) -> Iterator[Triple]:
    """Both as the ontology says it, which SPARQL can compare, and as OWL-Time does."""
    period = _iri("time", f"{start:%Y%m%dT%H%M%S}", f"{end:%Y%m%dT%H%M%S}")
    yield from _part(iri, TIME("hasTime"), period, TIME("TemporalEntity"))
    for own, relation, time in (("startTime", "hasBeginning", start), ("endTime", "hasEnd", end)):
        yield Triple(iri, TDCOM(own), stamp := _literal(time))
        yield from _part(period, TIME(relation), instant := _iri("time", f"{time:%Y%m%dT%H%M%S}"), TIME("Instant"))
        yield Triple(instant, TIME("inXSDDateTimeStamp"), Literal(stamp.value, datatype=XSD("dateTimeStamp")))


def _literal(value: Value) -> Literal:
    if isinstance(value, datetime):
        return Literal(f"{value.isoformat(timespec='seconds')}+08:00", datatype=XSD("dateTime"))
    if isinstance(value, float):
        return Literal(f"{Decimal(repr(value)).normalize():f}", datatype=XSD("decimal"))
    return Literal(legal_in_xml(value) if isinstance(value, str) else value)


def _without_examples(ontology: Ontology) -> Iterator[Triple]:
    """The ontology's own events and places would be counted with the graph's. Its actions and grades are needed."""
    needed = {CYCLONE_ACTION, CYCLONE_GRADE}
    examples = {term.iri for term in ontology.terms.individuals if needed.isdisjoint(term["type"])}
    headers = {t.subject for t in ontology.triples if t.object == _HEADER.object}
    return (t for t in ontology.triples if examples.isdisjoint(t) and t.subject not in headers)


def _declarations(facts: list[Triple]) -> Iterator[Triple]:
    kinds = {fact.object: "Class" for fact in facts if fact.predicate == TYPE}
    kinds |= {f.predicate: "DatatypeProperty" if isinstance(f.object, Literal) else "ObjectProperty" for f in facts}
    # Reasoners refuse a data property whose datatype OWL 2 lacks, and pass over an annotation.
    kinds[GEO("asWKT")] = "AnnotationProperty"
    for term, kind in kinds.items():
        if isinstance(term, NamedNode) and term.value.startswith((SC, PROV, TIME, GEO)):
            yield Triple(term, TYPE, OWL(kind))
    yield Triple(GEO("wktLiteral"), TYPE, RDFS("Datatype"))
