"""Orders a pattern into steps, outwards from what is known or from the fewest nodes."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from kg.stores.cypher.tree import UNNAMED, Element, Expression, Match, operation
from kg.stores.tables.layout import INDEXED, Catalogue

_OPPOSITE = {"<": ">", ">": "<", "": ""}
# The share of nodes that is guessed to have a given value, and to pass any other test.
_PICKED, _TESTED = 0.01, 0.25


class Step(NamedTuple):
    """Reaches a node along a relationship from the variable `origin`, or else starts at it."""

    node: Element
    origin: str | None = None
    relationship: Element | None = None
    backwards: bool = False  # against the order in which the pattern was written

    @property
    def direction(self) -> str:
        written = self.relationship.direction if self.relationship else ""
        return _OPPOSITE[written] if self.backwards else written


class Pick(NamedTuple):
    """A test such as `p.name = '台山市'`."""

    property: str
    varies: bool  # from row to row


def plan(match: Match, known: Collection[str], catalogue: Catalogue) -> list[Step]:
    reached, all_tests = set(known), tests(match)

    def size(node: Element) -> float:
        if node.variable in reached:
            return 0
        picked = picks(node.variable, all_tests)
        if any(pick.property in INDEXED for pick in picked):
            return 1
        tested = any(_variables(test) == {node.variable} for test in all_tests)
        labelled = sum(catalogue.uses[shape] for shape in catalogue.labelled(node.names))
        return labelled * (_PICKED if picked else _TESTED if tested else 1)

    steps = []
    waiting = [pattern.elements for pattern in match.patterns]
    while waiting:
        chain = min(waiting, key=lambda elements: min(map(size, elements[::2])))
        waiting.remove(chain)
        start = chain.index(min(chain[::2], key=size))
        steps.append(Step(chain[start]))
        steps += [Step(chain[i], chain[i + 2].variable, chain[i + 1], True) for i in range(start - 2, -1, -2)]
        steps += [Step(chain[i], chain[i - 2].variable, chain[i - 1]) for i in range(start + 2, len(chain), 2)]
        reached.update(node.variable for node in chain[::2])
    return steps


def tests(match: Match) -> list[Expression]:
    """All that a match must pass, besides its labels and types."""
    elements = (element for pattern in match.patterns for element in pattern.elements)
    return list(_conjuncts([*(test for element in elements for test in _tests_of(element)), *match.conditions]))


def picks(variable: str, among: Iterable[Expression]) -> list[Pick]:
    owner = (Expression("variable", variable),)
    sides = [test.parts for test in among if test[:2] in (("operator", "="), ("operator", "IN"))]
    sides += [test.parts[::-1] for test in among if test[:2] == ("operator", "=")]
    return [
        Pick(one.value, bool(_variables(other)))
        for one, other in sides
        if one.kind == "property" and one.parts == owner and variable not in _variables(other)
    ]


def _tests_of(element: Element) -> Iterator[Expression]:
    itself = Expression("variable", element.variable)
    one = Expression("variable", UNNAMED) if element.hops else itself
    for name, wanted in element.properties:
        test = operation("=", Expression("property", name, (one,)), wanted)
        yield Expression("each", ("all", UNNAMED), (itself, test, one)) if element.hops else test
    yield from element.conditions


def _conjuncts(conditions: Iterable[Expression]) -> Iterator[Expression]:
    for condition in conditions:
        yield from _conjuncts(condition.parts) if condition[:2] == ("operator", "AND") else [condition]


def _variables(expression: Expression) -> set[str]:
    if expression.kind == "variable":
        return {expression.value}
    return {name for part in expression.parts for name in _variables(part)}
