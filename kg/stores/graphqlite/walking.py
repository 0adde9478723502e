"""Orders a pattern into steps, and walks the patterns that graphqlite gets wrong or is slow on."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from kg.stores.cypher.tree import Element, Expression, Match
from kg.stores.graphqlite.runtime import Runtime
from ontology.errors import StormChainError

_MOST_MATCHES = 500_000  # from one row: they are held in memory
_OPPOSITE = {"<": ">", ">": "<", "": ""}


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


def plan(match: Match, known: Collection[str]) -> list[Step]:
    """Each pattern is followed outwards from a node that is already known, or else from one that is picked by value."""
    picked = set(map(_picked, conjuncts(match.conditions)))
    reached = set(known)

    def rank(node: Element) -> tuple[bool, bool, bool]:
        return node.variable in reached, bool(node.properties) or node.variable in picked, bool(node.names)

    steps = []
    waiting = [pattern.elements for pattern in match.patterns]
    while waiting:
        chain = max(waiting, key=lambda elements: max(map(rank, elements[::2])))
        waiting.remove(chain)
        start = chain.index(max(chain[::2], key=rank))
        steps.append(Step(chain[start]))
        steps += [Step(chain[i], chain[i + 2].variable, chain[i + 1], True) for i in range(start - 2, -1, -2)]
        steps += [Step(chain[i], chain[i - 2].variable, chain[i - 1]) for i in range(start + 2, len(chain), 2)]
        reached.update(node.variable for node in chain[::2])
    return steps


def walk(runtime: Runtime, steps: list[Step], known: Mapping[str, Any], wanted: list[str]) -> list[list[Any]]:
    """The ids of the wanted variables in each match. Labels and types are checked here; other conditions are not."""
    found = islice(_matches(runtime, steps, known, ()), _MOST_MATCHES)
    rows = [[match[variable] for variable in wanted] for match in found]
    if len(rows) == _MOST_MATCHES:
        raise StormChainError("The pattern has too many matches. Give its relationships types and an upper length.")
    return rows


def path_ids(runtime: Runtime, start: int, *legs: Any) -> list[list[int]]:
    """The nodes and the relationships of a path, from its first node and the relationships of each leg."""
    edges = [edge for leg in legs for edge in (leg if isinstance(leg, list) else [leg])]
    nodes = [start]
    for edge in edges:
        source, target = runtime.ends(edge)
        nodes.append(target if source == nodes[-1] else source)
    return [nodes, edges]


def conjuncts(conditions: Iterable[Expression]) -> Iterator[Expression]:
    for condition in conditions:
        yield from conjuncts(condition.parts) if condition[:2] == ("operator", "AND") else [condition]


def _picked(condition: Expression) -> str | None:
    """The variable that a condition such as `p.name = '台山市'` narrows."""
    match condition:
        case Expression("operator", "=" | "IN", (Expression("property", _, (Expression("variable", name),)), _)):
            return str(name)
    return None


def _matches(
    runtime: Runtime, steps: list[Step], known: Mapping[str, Any], used: tuple[int, ...]
) -> Iterator[Mapping[str, Any]]:
    if not steps:
        yield known
        return
    step = steps[0]
    for node, edges in _arrivals(runtime, step, known, used):
        found: dict[str, Any] = {step.node.variable: node}
        if step.relationship:
            in_order = list(edges[::-1] if step.backwards else edges)
            found[step.relationship.variable] = in_order if step.relationship.hops else edges[0]
        fits = all(known.get(variable, value) == value for variable, value in found.items())
        if fits and (not step.node.names or set(step.node.names) <= set(runtime.node(node).names[1:])):
            yield from _matches(runtime, steps[1:], {**known, **found}, used + edges)


def _arrivals(
    runtime: Runtime, step: Step, known: Mapping[str, Any], used: tuple[int, ...]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each node that a step can reach, with the edges that it takes. No match takes an edge twice."""
    if step.relationship is None or step.origin is None:
        starts = [known[step.node.variable]] if step.node.variable in known else runtime.nodes_with(step.node.names)
        yield from ((node, ()) for node in starts if node is not None)
        return
    least, most = step.relationship.hops or (1, 1)
    trails: list[tuple[int, tuple[int, ...]]] = [(known[step.origin], ())]
    while trails:
        runtime.check_time()
        node, edges = trails.pop()
        if len(edges) >= least:
            yield node, edges
        if most is None or len(edges) < most:
            onward = runtime.neighbours(node, step.relationship.names, step.direction)
            trails += [(far, (*edges, edge)) for edge, far in onward if edge not in edges and edge not in used]
