"""From an ontology's terms to the schema. docs/ontology.md says what each annotation means."""

import hashlib
from dataclasses import replace
from typing import Literal

import msgspec

from ontology.errors import StormChainError
from ontology.links import Links
from ontology.schema import (
    ASSET,
    CYCLONE,
    CYCLONE_ACTION,
    CYCLONE_GRADE,
    EVENT,
    EVENT_ROOTS,
    RAIN,
    EventClass,
    Property,
    Schema,
)
from ontology.succession import against_the_tagger
from ontology.terms import Term, Terms

_PHASES: dict[str, Literal["before", "during", "after"]] = {"before": "before", "during": "during", "after": "after"}


def compile_schema(terms: Terms, taggers: Schema | None) -> Schema:
    """`taggers` is the schema that the tagger was trained with, unless this is it."""
    events = [term for term in terms.classes_under(EVENT) if term.name != EVENT]
    if missing := [name for name in (*EVENT_ROOTS, CYCLONE, RAIN) if name not in {term.name for term in events}]:
        known = f"{taggers.classes[missing[0]].label_zh} ({missing[0]})" if taggers else missing[0]
        raise StormChainError(
            f"there is no class {known} under {EVENT}, and it cannot be renamed or removed. "
            "Start from `stormchain ontology export`, and keep any file that it imports in the same folder."
        )
    links = Links(terms, {term.name for term in events if _element(term, terms) == "response"})
    schema = Schema(
        classes={term.name: _event_class(term, terms, links) for term in events},
        asset_endings={ending: term.name for term in terms.classes_under(ASSET) for ending in term["nameEnding"]},
        actions=_individuals_by_wording(terms, CYCLONE_ACTION),
        grades=_individuals_by_wording(terms, CYCLONE_GRADE),
        fingerprint="",
    )
    schema = against_the_tagger(schema, taggers) if taggers else schema
    return replace(schema, fingerprint=hashlib.sha256(msgspec.json.encode(schema, order="sorted")).hexdigest()[:16])


def _element(term: Term, terms: Terms) -> Literal["hazard", "impact", "response"]:
    roots = [name for name in EVENT_ROOTS if name in term.lineage]
    if len(roots) != 1:
        choices = ", ".join(str(terms.classes[name]) for name in EVENT_ROOTS)
        raise StormChainError(f"put the class {term} under exactly one of {choices}, which are disjoint.")
    return EVENT_ROOTS[roots[0]]


def _event_class(term: Term, terms: Terms, links: Links) -> EventClass:
    if term.name == term.iri.value:
        raise StormChainError(f"{term} and another class have the same name. Rename one of them.")
    lineage = [terms.classes[name] for name in term.lineage if EVENT in terms.classes[name].lineage]
    phase = next((phase for kind in lineage for phase in kind["responsePhase"]), None)
    if phase and phase not in _PHASES:
        raise StormChainError(f"the responsePhase of {term} is {phase!r}. Use one of {', '.join(_PHASES)}.")
    return EventClass(
        name=term.name,
        element=_element(term, terms),
        ancestors=tuple(kind.name for kind in lineage[1:]),
        label_zh=term.label_zh,
        label_en=term.label_en,
        wordings=term.wordings,
        hidden_wordings=frozenset(term["hiddenLabel"]),
        properties=_properties(lineage, terms),
        phase=_PHASES[phase] if phase else None,
        may_cause=links.allowed(term.name),
        typically_causes=links.typical(term.name),
    )


def _properties(lineage: list[Term], terms: Terms) -> tuple[Property, ...]:
    """Defaults come first, and a class's own before those that it inherits."""
    measured = {
        term.name: term for kind in lineage for term in terms.properties if kind.name in term["domain"] and term["unit"]
    }
    units = [term["unit"][0] for term in measured.values()]

    def compiled(term: Term) -> Property:
        unit = term["unit"][0]
        default = term.says("defaultForUnit") or units.count(unit) == 1
        # Without a cue it could never take a figure, so its label is one.
        cues = term["altLabel"] or (() if default else term.wordings)
        return Property(term.name, unit, term.label_zh, term.label_en, cues, term.says("cumulative"), default)

    return tuple(map(compiled, sorted(measured.values(), key=lambda term: not term.says("defaultForUnit"))))


def _individuals_by_wording(terms: Terms, kind: str) -> dict[str, str]:
    return {wording: term.name for term in terms.individuals if kind in term["type"] for wording in term.wordings}
