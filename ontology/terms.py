"""An ontology's classes, properties and individuals as plain records, under their local names."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from pyoxigraph import Literal, NamedNode

from ontology.errors import StormChainError
from ontology.statements import Statement, Value, members
from ontology.vocabulary import OWL, RDFS, TDCOM, local_name

_CHINESE = re.compile("[\u4e00-\u9fff]")
_SUBCLASS, _EQUIVALENT = RDFS("subClassOf"), OWL("equivalentClass")
_UNION, _INTERSECTION = OWL("unionOf"), OWL("intersectionOf")


@dataclass(frozen=True)
class Term:
    """A named thing. `term["unit"]` gives a predicate's values, sorted: literals as text, IRIs as local names."""

    name: str
    iri: NamedNode
    values: dict[str, tuple[str, ...]]
    conditions: tuple[Value, ...]  # of a class: its parents and its restrictions
    lineage: tuple[str, ...] = ()  # of a class: itself, then its ancestors, nearest first

    def __getitem__(self, predicate: str) -> tuple[str, ...]:
        return self.values.get(predicate, ())

    def __str__(self) -> str:
        label = self.label_en if self.label_zh == self.name else self.label_zh
        return self.name if label == self.name else f"{label} ({self.name})"

    def says(self, flag: str) -> bool:
        return any(text.lower() in ("true", "1") for text in self[flag])

    @property
    def labels(self) -> tuple[str, ...]:
        return self["prefLabel"] + self["label"]

    # Labels are told apart by script, because Protégé adds a language tag only when asked to.
    @property
    def label_zh(self) -> str:
        return next(filter(_CHINESE.search, self.labels), self.name)

    @property
    def label_en(self) -> str:
        return next((label for label in self.labels if not _CHINESE.search(label)), self.name)

    @property
    def wordings(self) -> tuple[str, ...]:
        labels = () if self.says("onlyGroups") else filter(_CHINESE.search, (self.label_zh, *self.labels))
        return tuple(dict.fromkeys((*labels, *self["altLabel"], *self["hiddenLabel"])))


@dataclass(frozen=True)
class Terms:
    """Each kind of term, in order of name. Deprecated ones are left out."""

    classes: dict[str, Term]
    properties: list[Term]
    individuals: list[Term]
    by_iri: dict[NamedNode, Term]

    def classes_under(self, name: str) -> list[Term]:
        """A class and all its subclasses."""
        return [term for term in self.classes.values() if name in term.lineage]


def read_terms(statements: Collection[Statement]) -> Terms:
    about: defaultdict[NamedNode, list[Statement]] = defaultdict(list)
    for statement in statements:
        if statement.subject and not statement.subject.value.startswith(OWL):
            about[statement.subject].append(statement)
    by_iri = {iri: _term(iri, about[iri]) for iri in sorted(about, key=lambda iri: (local_name(iri), iri.value))}
    classes = _classes([term for term in by_iri.values() if "Class" in term["type"] or term["subClassOf"]])
    by_iri |= {term.iri: term for term in classes.values()}
    current = [term for term in by_iri.values() if not term.says("deprecated")]
    return Terms(
        classes,
        [term for term in current if "DatatypeProperty" in term["type"]],
        [term for term in current if any(kind in classes for kind in term["type"])],
        by_iri,
    )


def _term(iri: NamedNode, statements: list[Statement]) -> Term:
    values: defaultdict[str, set[str]] = defaultdict(set)
    conditions: list[Value] = []
    for _, predicate, value in statements:
        values[local_name(predicate)].update(filter(None, _texts(value)))
        if predicate in (_SUBCLASS, _EQUIVALENT):
            conditions += members(value, _INTERSECTION) or ([value] if predicate == _SUBCLASS else [])
    return Term(local_name(iri), iri, {key: tuple(sorted(texts)) for key, texts in values.items()}, tuple(conditions))


def _texts(value: Value) -> Iterator[str]:
    """A literal's text, an IRI's local name, or the names in a union of classes."""
    if isinstance(value, Literal):
        yield value.value.strip()
    elif isinstance(value, NamedNode):
        yield local_name(value)
    else:
        yield from (text for member in members(value, _UNION) for text in _texts(member))


def _classes(terms: list[Term]) -> dict[str, Term]:
    # An imported vocabulary may have its own Event. A namesake goes by its whole IRI, and ours keeps the name.
    owners: dict[str, NamedNode] = {}
    for term in sorted(terms, key=lambda term: not term.iri.value.startswith(TDCOM)):
        owners.setdefault(term.name, term.iri)
    by_iri = {t.iri: t if owners[t.name] == t.iri else replace(t, name=t.iri.value) for t in terms}
    parents = {
        iri: {parent for parent in term.conditions if isinstance(parent, NamedNode) and parent in by_iri} - {iri}
        for iri, term in by_iri.items()
    }
    ancestors: dict[NamedNode, set[NamedNode]] = {}
    try:
        for iri in TopologicalSorter(parents).static_order():
            ancestors[iri] = {iri}.union(*(ancestors[parent] for parent in parents[iri]))
    except CycleError as error:
        circle = ", ".join(sorted({str(by_iri[iri]) for iri in error.args[1]}))
        raise StormChainError(f"each of {circle} is its own ancestor. Remove one of their parents.") from None
    current = {iri: term for iri, term in by_iri.items() if not term.says("deprecated")}

    def lineage(iri: NamedNode) -> tuple[str, ...]:
        # A class has more ancestors than any of its ancestors has, so this puts the nearest first.
        ranked = sorted((-len(ancestors[kind]), current[kind].name) for kind in ancestors[iri] if kind in current)
        return tuple(name for _, name in ranked)

    return {term.name: replace(term, lineage=lineage(iri)) for iri, term in current.items()}
