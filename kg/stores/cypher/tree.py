"""The part of Cypher that the embedded store answers, as a tree."""

from typing import Any, Literal, NamedTuple

from ontology.errors import StormChainError

Kind = Literal[
    "constant",  # value: the Python value
    "variable",  # value: its name
    "property",  # value: its name; parts: the owner
    "label",  # value: the label; parts: the node
    "list",  # parts: the items
    "map",  # value: the keys; parts: their values
    "operator",  # value: the operator; parts: the operands
    "call",  # value: the function's name in lower case; parts: the arguments
    "distinct",  # parts: an aggregate's argument
    "case",  # parts: a condition and its result, and so on, then the default
    "each",  # value: (quantifier or "", variable); parts: the list, the condition, the result
    "reduce",  # value: (accumulator, variable); parts: the start, the list, the step
    "exists",  # value: a Match
    "matches",  # value: a Match; parts: what to list for each match
]


class Expression(NamedTuple):
    kind: Kind
    value: Any = None
    parts: tuple["Expression", ...] = ()


class Element(NamedTuple):
    """A node of a pattern, with its labels, or a relationship, with its possible types. Each has a variable."""

    variable: str
    names: tuple[str, ...]
    properties: tuple[tuple[str, Expression], ...]
    conditions: tuple[Expression, ...]
    direction: str = ""  # of a relationship: "<", ">" or neither
    hops: tuple[int, int | None] | None = None


class Pattern(NamedTuple):
    path: str | None
    elements: tuple[Element, ...]  # nodes at the even places, relationships between them


class Match(NamedTuple):
    patterns: tuple[Pattern, ...]
    conditions: tuple[Expression, ...]
    optional: bool = False


class Unwind(NamedTuple):
    items: Expression
    variable: str


class Projection(NamedTuple):
    """WITH or RETURN."""

    distinct: bool
    everything: bool
    items: tuple[tuple[str, Expression], ...]
    order: tuple[tuple[Expression, bool], ...]  # true if descending
    skip: Expression | None
    limit: Expression | None
    conditions: tuple[Expression, ...]


Clause = Match | Unwind | Projection

NULL = Expression("constant", None)
TRUE = Expression("constant", True)
UNNAMED = "\\"  # starts the variable of an element that was given none; no name in a query can hold it
AGGREGATES = dict.fromkeys(["count", "collect", "sum", "avg", "min", "max", "stdev"], 1)  # with how many arguments
AGGREGATES |= {"percentilecont": 2, "percentiledisc": 2}


def aggregates(expression: Expression) -> list[Expression]:
    if expression.kind == "call" and expression.value in AGGREGATES:
        return [expression]
    return [call for part in expression.parts for call in aggregates(part)]


def operation(operator: str, *operands: Expression) -> Expression:
    return Expression("operator", operator, operands)


def unsupported(what: str, advice: str = "") -> StormChainError:
    instead = f"{advice}, or run it on Neo4j" if advice else "Run it on Neo4j"
    return StormChainError(f"The embedded store does not support {what}. {instead}.")
