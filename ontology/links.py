"""Which classes may lead to which, from the link annotations and from restrictions on the link properties."""

from collections import defaultdict

from pyoxigraph import NamedNode

from ontology.schema import EVENT
from ontology.statements import Value, members, part
from ontology.terms import Terms
from ontology.vocabulary import OWL, local_name

TYPICAL = ("typicallyInduces", "typicallyPrompts")
ALLOWED = ("mayInduce", "mayPrompt")
FORBIDDEN = ("mayNotInduce", "mayNotPrompt")

# Each property, with whether its other end is a response, and whether it runs from the effect to the cause.
_PROPERTIES = {
    "induces": (False, False),
    "causedBy": (False, True),
    "prompts": (True, False),
    "promptedBy": (True, True),
}

Effects = defaultdict[str, set[str]]


class Links:
    """Each class's effects. Subclasses inherit a link at both ends, and a ban beats any permission."""

    def __init__(self, terms: Terms, responses: set[str]) -> None:
        self._terms, self._responses = terms, responses
        self._under: Effects = defaultdict(set)
        for term in terms.classes_under(EVENT):
            for ancestor in term.lineage if term.name != EVENT else ():
                self._under[ancestor].add(term.name)
        self._typical: Effects = defaultdict(set)
        self._allowed: Effects = defaultdict(set)
        self._forbidden: Effects = defaultdict(set)
        for term in terms.classes_under(EVENT):
            for links, table in ((TYPICAL, self._typical), (ALLOWED, self._allowed), (FORBIDDEN, self._forbidden)):
                effects = set().union(*(self._under[effect] for link in links for effect in term[link]))
                _add(table, self._under[term.name], effects)
            for condition in term.conditions:
                self._restrict(self._under[term.name], condition)

    def allowed(self, cause: str) -> frozenset[str]:
        return frozenset((self._allowed[cause] | self._typical[cause]) - self._forbidden[cause])

    def typical(self, cause: str) -> frozenset[str]:
        return frozenset(self._typical[cause] - self._forbidden[cause])

    def _restrict(self, own: set[str], condition: Value) -> None:
        """`induces some X` is a typical link, `not (induces some X)` bans it, and `induces only X` bans all others."""
        denied = part(condition, OWL("complementOf"))
        restriction = denied or condition
        link = part(restriction, OWL("onProperty"))
        if not isinstance(link, NamedNode) or local_name(link) not in _PROPERTIES:
            return
        some, only = (self._extent(part(restriction, OWL(kind))) for kind in ("someValuesFrom", "allValuesFrom"))
        if some is not None:
            table, others = self._forbidden if denied else self._typical, some
        elif only is not None and not denied:
            table, others = self._forbidden, self._under[EVENT] - only
        else:
            return
        to_response, backwards = _PROPERTIES[local_name(link)]
        causes, effects = (others, own) if backwards else (own, others)
        _add(table, causes - self._responses, effects & self._responses if to_response else effects - self._responses)

    def _extent(self, expression: "Value | None") -> set[str] | None:
        """The event classes in a class expression. None if it takes a reasoner to tell."""
        if isinstance(expression, NamedNode):
            if expression == OWL("Thing"):
                return self._under[EVENT]
            term = self._terms.by_iri.get(expression)
            return self._under[term.name] if term else set()
        if expression is None:
            return None
        if (opposite := self._extent(part(expression, OWL("complementOf")))) is not None:
            return self._under[EVENT] - opposite
        for operator, join in ((OWL("unionOf"), set.union), (OWL("intersectionOf"), set.intersection)):
            extents = [self._extent(member) for member in members(expression, operator)]
            if extents and None not in extents:
                return join(*(extent for extent in extents if extent is not None))
        return None


def _add(table: Effects, causes: set[str], effects: set[str]) -> None:
    for cause in causes:
        table[cause] |= effects
