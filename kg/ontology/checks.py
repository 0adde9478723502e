"""Our own checks of an ontology, for what is sound OWL and yet would not do what its author means."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Literal

from msgspec import Struct
from pyoxigraph import Literal as Text
from pyoxigraph import NamedNode

from extraction.folding import fold
from extraction.grounding.figures.units import COUNTERS, UNITS
from ontology.links import ALLOWED, FORBIDDEN, TYPICAL
from ontology.owl import Ontology, shipped
from ontology.schema import ASSET, EVENT, Schema
from ontology.terms import Term, Terms
from ontology.vocabulary import OWL, RDFS, TDCOM

KNOWN_UNITS = sorted({unit for worth in (*UNITS.values(), *COUNTERS.values()) for unit in worth})

# The graph's own labels and event properties: see docs/graph.md.
_LABELS = {"Document", "Figure", "Statement", "Forecast", "Denial", "Theme", "Tally"}
_PROPERTIES = {"key", "id", "type", "name", "level", "phase", "sources", "first_reported", "time_basis"}
_PROPERTIES |= {"time", "start_time", "end_time", "action", "grade", "agency", "lon", "lat"}
_PROPERTIES |= {"confidence", "corrected", "warns_of", "ended_by"}
_NAME = re.compile(r"[\w .-]{1,100}")


class Finding(Struct, frozen=True):
    """An error stops an ontology from being adopted, and a warning does not."""

    severity: Literal["error", "warning"]
    message: str


def own_findings(ontology: Ontology) -> list[Finding]:
    terms, schema = ontology.terms, ontology.schema
    errors = (*_wordings(terms, schema), *_units(terms), *_uncaused(terms, schema), *_names(terms, schema))
    warnings = (*_idle_links(terms, schema), *_strays(ontology), *_idle_properties(ontology))
    return [*(Finding("error", text) for text in errors), *(Finding("warning", text) for text in warnings)]


def _wordings(terms: Terms, schema: Schema) -> Iterator[str]:
    groups = {name for kind in schema.classes.values() for name in kind.ancestors}
    owners: dict[str, set[str]] = defaultdict(set)
    for name, kind in schema.classes.items():
        if not (kind.wordings or name in groups or terms.classes[name].says("onlyGroups")):
            yield f"{terms.classes[name]} has no wording. Give it a Chinese rdfs:label or a skos:altLabel."
        for wording in kind.wordings:
            owners[fold(wording)].add(name)
    for wording, names in sorted(owners.items()):
        # A subclass may take a wording from its ancestor.
        for a, b in combinations(sorted(names), 2):
            if not (schema.is_a(a, b) or schema.is_a(b, a)):
                both = f"{terms.classes[a]} and {terms.classes[b]}"
                yield f"The wording {wording} is on two classes, {both}. Remove it from one."


def _units(terms: Terms) -> Iterator[str]:
    for term in terms.properties:
        owners = ", ".join(str(terms.classes[name]) for name in term["domain"] if name in terms.classes)
        of = f"{term} of {owners}" if owners else str(term)
        if unknown := [unit for unit in term["unit"] if unit not in KNOWN_UNITS]:
            yield f"The property {of} has the unknown unit {unknown[0]}. Use one of {' '.join(KNOWN_UNITS)}."
        elif len(term["unit"]) > 1:
            yield f"The property {of} has the units {' and '.join(term['unit'])}. Keep one: figures are converted."


def _uncaused(terms: Terms, schema: Schema) -> Iterator[str]:
    caused = {effect for name, kind in schema.classes.items() for effect in kind.may_cause - {name}}
    for name, kind in schema.classes.items():
        if kind.element == "impact" and kind.wordings and name not in caused:
            yield f"Nothing may induce {terms.classes[name]}. Point to it with mayInduce, or lift a ban on it."


def _names(terms: Terms, schema: Schema) -> Iterator[str]:
    named = [(terms.classes[name], _LABELS) for name in schema.classes]
    measured = [term for term in terms.properties if term["unit"]]
    for first, second in pairwise(measured):
        if first.name == second.name:
            yield f"The properties {first.iri} and {second.iri} have the same name. Rename one of them."
    for term, taken in [*named, *((term, _PROPERTIES) for term in measured)]:
        if term.name in taken:
            yield f"{term} has a name that the graph uses for itself. Change its IRI."
        elif not _NAME.fullmatch(term.name):
            yield f"{term} cannot be a name in the graph. End its IRI with letters, digits, _ and -."


def _idle_links(terms: Terms, schema: Schema) -> Iterator[str]:
    for term in terms.classes_under(EVENT):
        for link in (*TYPICAL, *ALLOWED, *FORBIDDEN):
            for effect in term[link]:
                if effect not in schema.classes and effect != EVENT:
                    yield f"{term} {link} {effect}, which is no event class. The link is ignored."
        for relation, link in zip(("induces", "prompts"), ALLOWED, strict=True):
            for effect in term[relation]:
                yield f"{term} {relation} {effect} is ignored, since {relation} links individuals. Use {link}."


def _strays(ontology: Ontology) -> Iterator[str]:
    roots = {term.name for term in shipped().terms.classes.values() if len(term.lineage) == 1}
    for term in ontology.terms.classes.values():
        if roots.isdisjoint(term.lineage) and (term.wordings or term.iri.value.startswith(TDCOM)):
            yield f"{term} is not under {EVENT} or {ASSET}, so no text is searched for it. {_to_place(term, ontology)}"
    for iri in ontology.missing_imports:
        yield f"The import {iri} is left out, since nothing is fetched. To use it, put its file in the same folder."


def _to_place(stray: Term, ontology: Ontology) -> str:
    known = {term.iri for term in ontology.terms.classes.values()} | {OWL("Thing")}
    unknown = [parent for parent in stray.conditions if isinstance(parent, NamedNode | Text) and parent not in known]
    return f"Its parent {unknown[0]} is no class here. Check that IRI." if unknown else "Give it a parent."


def _idle_properties(ontology: Ontology) -> Iterator[str]:
    domains: dict[object, int] = defaultdict(int)
    for subject, predicate, value in ontology.statements:
        domains[subject] += predicate == RDFS("domain") and value != OWL("Thing")
    for term in ontology.terms.properties:
        if not term["unit"] and any(name in ontology.schema.classes for name in term["domain"]):
            yield f"The property {term} has no unit, so it takes no figure."
        elif term["unit"] and not term["domain"]:
            yield f"The property {term} has no domain, so it takes no figure."
        elif domains[term.iri] > 1:
            yield f"The property {term} has several domains, which OWL reads as all at once. Join them by `or`."
