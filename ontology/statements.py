"""What an ontology says, free of the order, the blank node names and the syntax that it was saved in."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from ontology.errors import StormChainError
from ontology.vocabulary import OWL, RDF, SWRL, TYPE, XSD

# A list is a tuple, and any other blank node is the set of its (predicate, value) pairs.
Value: TypeAlias = "NamedNode | Literal | tuple[Value, ...] | frozenset[tuple[NamedNode, Value]]"

_FIRST, _REST, _NIL = RDF("first"), RDF("rest"), RDF("nil")
_ORDERED = {OWL("propertyChainAxiom"), SWRL("arguments")}
_SYMMETRIC = set(map(OWL, ("disjointWith", "propertyDisjointWith", "inverseOf", "sameAs", "differentFrom")))
_PLAIN = RDF("PlainLiteral")
# Editors save the decimal 4 as the integer 4, or as 4.0.
_NUMBERS = {XSD("decimal"), XSD("integer"), XSD("nonNegativeInteger")}
_IDLE_ZEROS = re.compile(r"\.0*$|(\.\d*[1-9])0+$")


class Statement(NamedTuple):
    subject: NamedNode | None  # None for an axiom that has no name, such as a rule: its value is the whole of it
    predicate: NamedNode
    value: Value


def statements(triples: Iterable[Triple]) -> frozenset[Statement]:
    about: defaultdict[object, dict[tuple[NamedNode, object], None]] = defaultdict(dict)
    for triple in triples:
        about[triple.subject][triple.predicate, triple.object] = None
    used = {node for pairs in about.values() for _, node in pairs}
    known: dict[BlankNode, Value] = {}

    def value(node: object, predicate: NamedNode) -> Value:
        if isinstance(node, BlankNode):
            if node not in known:
                known[node] = blank(node, predicate)
            return known[node]
        if isinstance(node, Literal) and node.datatype == _PLAIN:
            return Literal(node.value.removesuffix("@"), datatype=XSD("string"))
        if isinstance(node, Literal) and node.datatype in _NUMBERS:
            return Literal(_IDLE_ZEROS.sub(r"\1", node.value), datatype=XSD("decimal"))
        return node if isinstance(node, NamedNode | Literal) else Literal(str(node))

    def blank(node: object, predicate: NamedNode) -> Value:
        items: dict[object, Value] = {}
        while _FIRST in (cell := dict(about.get(node, {}).keys())) and node not in items:
            items[node], node = value(cell[_FIRST], _FIRST), cell.get(_REST, _NIL)
        if items:
            return tuple(items.values() if predicate in _ORDERED else sorted(items.values(), key=spelling))
        return frozenset((key, value(item, key)) for key, item in about.get(node, {}))

    found: set[Statement] = set()
    try:
        for subject, pairs in about.items():
            if isinstance(subject, NamedNode):
                found.update(_statement(subject, key, value(node, key)) for key, node in pairs)
            elif subject not in used:
                found.update(_unnamed(value(subject, TYPE)))
    except RecursionError:
        raise StormChainError("an unnamed class or individual contains itself. Give it a name.") from None
    return frozenset(found)


def _unnamed(axiom: Value) -> Iterator[Statement]:
    """Disjoint classes can be saved as one list or pair by pair."""
    listed = members(axiom, OWL("members")) if part(axiom, TYPE) == OWL("AllDisjointClasses") else ()
    named = [member for member in listed if isinstance(member, NamedNode)]
    if listed and len(named) == len(listed):
        yield from (_statement(a, OWL("disjointWith"), b) for a, b in combinations(named, 2))
    else:
        yield Statement(None, TYPE, axiom)


def _statement(subject: NamedNode, predicate: NamedNode, value: Value) -> Statement:
    if predicate in _SYMMETRIC and isinstance(value, NamedNode) and value.value < subject.value:
        subject, value = value, subject
    return Statement(subject, predicate, value)


def spelling(value: Value) -> str:
    """The same text for the same value, to sort by."""
    if isinstance(value, tuple):
        return f"({' '.join(map(spelling, value))})"
    if isinstance(value, frozenset):
        return f"[{'; '.join(sorted(f'{key} {spelling(item)}' for key, item in value))}]"
    return str(value)


def part(value: Value, predicate: NamedNode) -> "Value | None":
    """One part of an unnamed thing, such as the property of a restriction."""
    return next((item for key, item in value if key == predicate), None) if isinstance(value, frozenset) else None


def members(value: Value, predicate: NamedNode) -> tuple[Value, ...]:
    """The list in an unnamed thing, such as the classes of a union."""
    items = part(value, predicate)
    return items if isinstance(items, tuple) else ()
