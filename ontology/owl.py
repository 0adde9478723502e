"""Read the schema from an OWL file. docs/ontology.md says what each annotation means."""

import hashlib
import json
from dataclasses import asdict, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Literal

from ontology.errors import StormChainError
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
from ontology.terms import Term, Terms, read_terms

SHIPPED = Path(__file__).with_name("tdcom.owl")

_PHASES: dict[str, Literal["before", "during", "after"]] = {"before": "before", "during": "during", "after": "after"}
_TYPICAL_LINKS = ("typicallyInduces", "typicallyPrompts")
_LINKS = ("mayInduce", "mayPrompt", *_TYPICAL_LINKS)


def load_schema(path: Path = SHIPPED) -> Schema:
    """The schema of an RDF/XML ontology. The order of the file's statements makes no difference."""
    return _shipped() if path == SHIPPED else _load(path)


@cache
def _shipped() -> Schema:
    return _load(SHIPPED)


def _load(path: Path) -> Schema:
    try:
        schema = _schema(read_terms(path))
    except StormChainError as error:
        raise StormChainError(f"{path}: {error}") from error
    content = json.dumps(asdict(schema), sort_keys=True, default=sorted)
    return replace(schema, fingerprint=hashlib.sha256(content.encode()).hexdigest()[:16])


def _schema(terms: Terms) -> Schema:
    events = [term for term in terms.classes_under(EVENT) if term.name != EVENT]
    classes = {term.name: _event_class(term, terms) for term in events}
    if missing := [name for name in (*EVENT_ROOTS, CYCLONE, RAIN) if name not in classes]:
        raise StormChainError(f"there is no class {missing[0]} under {EVENT}. Start from a copy of {SHIPPED.name}.")
    return Schema(
        classes=classes,
        asset_endings={ending: term.name for term in terms.classes_under(ASSET) for ending in term["nameEnding"]},
        actions=_individuals_by_wording(terms, CYCLONE_ACTION),
        grades=_individuals_by_wording(terms, CYCLONE_GRADE),
        fingerprint="",
    )


def _event_class(term: Term, terms: Terms) -> EventClass:
    lineage = [terms.classes[name] for name in term.lineage if EVENT in terms.classes[name].lineage]
    roots = [name for name in EVENT_ROOTS if name in term.lineage]
    if len(roots) != 1:
        raise StormChainError(f"put the class {term} under exactly one of {', '.join(EVENT_ROOTS)}.")
    phase = next((phase for kind in lineage for phase in kind["responsePhase"]), None)
    if phase and phase not in _PHASES:
        raise StormChainError(f"the responsePhase of {term} is {phase!r}. Use one of {', '.join(_PHASES)}.")
    only_groups = len(terms.classes_under(term.name)) > 1 and not (term["altLabel"] or term["hiddenLabel"])
    return EventClass(
        name=term.name,
        element=EVENT_ROOTS[roots[0]],
        ancestors=tuple(kind.name for kind in lineage[1:]),
        label_zh=term.label_zh,
        label_en=term.label_en,
        wordings=() if only_groups else term.wordings,
        hidden_wordings=frozenset(term["hiddenLabel"]),
        properties=_properties(lineage, terms),
        phase=_PHASES[phase] if phase else None,
        may_cause=_effects(lineage, _LINKS, terms),
        typically_causes=_effects(lineage, _TYPICAL_LINKS, terms),
    )


def _effects(lineage: list[Term], links: tuple[str, ...], terms: Terms) -> frozenset[str]:
    """The classes that the links of a class and its ancestors point to, with their subclasses."""
    effects: set[str] = set()
    for cause, link in product(lineage, links):
        for effect in cause[link]:
            if effect not in terms.classes or EVENT not in terms.classes[effect].lineage:
                raise StormChainError(f"{cause} {link} {effect!r}, which is no event class. Change or remove the link.")
            effects.update(term.name for term in terms.classes_under(effect))
    return frozenset(effects - {EVENT})


def _properties(lineage: list[Term], terms: Terms) -> tuple[Property, ...]:
    """Defaults come first, and a class's own before those that it inherits."""
    measured = {
        term.name: term for kind in lineage for term in terms.properties if kind.name in term["domain"] and term["unit"]
    }
    units = [term["unit"][0] for term in measured.values()]
    return tuple(
        Property(
            term.name,
            term["unit"][0],
            term.label_zh,
            term.label_en,
            term["altLabel"],
            cumulative=term.says("cumulative"),
            default=term.says("defaultForUnit") or units.count(term["unit"][0]) == 1,
        )
        for term in sorted(measured.values(), key=lambda term: not term.says("defaultForUnit"))
    )


def _individuals_by_wording(terms: Terms, kind: str) -> dict[str, str]:
    return {wording: term.name for term in terms.individuals if kind in term["type"] for wording in term.wordings}
