"""Joins the tables that a pattern passes through."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from kg.stores.cypher.tree import Element, Match
from kg.stores.sql.elements import among, has_labels, property_of
from kg.stores.sql.planning import Pick, Step, picks, plan, tests
from kg.stores.sql.runtime import Runtime
from kg.stores.sql.select import Select
from kg.stores.sql.terms import Term, in_python
from kg.stores.sql.values import Type, describe
from kg.stores.tables.layout import INDEXED, edge_id_sql, edge_parts
from ontology.errors import StormChainError

_ENDS = {">": ("source", "target"), "<": ("target", "source")}


def join(runtime: Runtime, select: Select, known: Mapping[str, Term], match: Match) -> tuple[Select, dict[str, Term]]:
    """Also gives the new variables. Labels and types are checked here, and the match's other tests are not."""
    variables = dict(known)
    steps = plan(match, known, runtime.catalogue)
    for step in steps:
        if step.relationship and step.origin:
            move = _walk if step.relationship.hops else _hop
            select, edge, node = move(runtime, select, step, step.relationship, variables[step.origin].text)
            select = _name(select, variables, step.relationship, edge)
        elif step.node.variable in variables:
            node = variables[step.node.variable]._replace(type="node")
        else:
            select, node = _start(runtime, select, step.node, picks(step.node.variable, tests(match)))
            variables[step.node.variable] = node
            continue
        if step.node.names and step.node.variable not in variables:
            row = runtime.new_name()
            select, node = select.joining(f"nodes AS {row}", f"{row}.id = {node.text}"), node._replace(row=row)
        select = _name(select, variables, step.node, node)
        if step.node.names:
            select = select.where(f"+{has_labels(runtime, node, step.node.names)}")
    for a, b in combinations([step.relationship for step in steps if step.relationship], 2):
        if not a.names or not b.names or set(a.names) & set(b.names):
            select = select.where(_apart(variables[a.variable], variables[b.variable]))
    for name, chain in match.patterns:
        if name:
            legs = (variables[element.variable] for element in (chain[0], *chain[1::2]))
            variables[name] = in_python(runtime, _path, "path", *legs)
    return select, {name: term for name, term in variables.items() if name not in known}


def _name(select: Select, variables: dict[str, Term], element: Element, found: Term) -> Select:
    """An element that was already known must be the one that is found."""
    known = variables.setdefault(element.variable, found)
    if known.type not in (found.type, "null"):
        raise StormChainError(f"The pattern needs {describe(found.type)}, but {element.variable!r} is not one.")
    if known.text == found.text:
        return select if known is found else select.where(f"{known.text} IS NOT NULL")
    return select.where(f"{found.text} = {known.text}")


def _start(runtime: Runtime, select: Select, node: Element, picked: list[Pick]) -> tuple[Select, Term]:
    row = runtime.new_name()
    term = Term(f"{row}.id", "node", row)
    labelled = has_labels(runtime, term, node.names) if node.names else "1"
    if any(pick.property in INDEXED for pick in picked):
        return select.joining(f"nodes AS {row}", f"+{labelled}"), term  # the plus keeps SQLite off the labels' index
    if name := next((pick.property for pick in picked if pick.varies), None):
        # A table of the property's values, which SQLite indexes, saves a search of all the nodes for each row.
        values = f"SELECT id, {property_of(runtime, term, name)} AS value FROM nodes AS {row} WHERE {labelled}"
        table = runtime.define(values, kept=True)
        select = select.joining(table).joining(f"nodes AS {row}", f"{row}.id = {table}.id")
        return select, term._replace(found_by=(name, f"{table}.value"))
    return select.joining(f"nodes AS {row}", labelled), term


def _hop(runtime: Runtime, select: Select, step: Step, edge: Element, origin: str) -> tuple[Select, Term, Term]:
    row = runtime.new_name()
    if step.direction:
        near, far = (f"{row}.{end}" for end in _ENDS[step.direction])
        leaves = f"{near} = {origin}"
    else:
        far = f"iif({row}.source = {origin}, {row}.target, {row}.source)"
        leaves = f"({row}.source = {origin} OR {row}.target = {origin})"
    typed = [among(f"{row}.type", runtime.catalogue.typed(edge.names))] if edge.names else []
    select = select.joining(f"edges AS {row}", leaves, *typed)
    return select, Term(edge_id_sql(row), "relationship", row), Term(far, "node")


def _walk(runtime: Runtime, select: Select, step: Step, edge: Element, origin: str) -> tuple[Select, Term, Term]:
    """Lists the trails from a node, each as its last node and its edges. No trail takes an edge twice."""
    least, most = edge.hops or (1, 1)
    trail, row = runtime.new_name(), runtime.new_name()
    onward, taken, far = _hop(runtime, Select((trail,)), step, edge, f"{trail}.node")
    edges = f"',' || {taken.text} || {trail}.edges" if step.backwards else f"{trail}.edges || ',' || {taken.text}"
    onward = onward.where(f"NOT instr({trail}.edges || ',', ',' || {taken.text} || ',')")
    if most is not None:
        onward = onward.where(f"{trail}.length < {most}")
    trails = f"""(
        WITH RECURSIVE {trail}(node, edges, length) AS (
            SELECT {origin}, '', 0 UNION ALL {onward.of([far.text, edges, f"{trail}.length + 1"])})
        SELECT '[' || group_concat('[' || node || ',[' || substr(edges, 2) || ']]') || ']'
        FROM {trail} WHERE length >= {least})"""
    kind: Type = ["relationship"]
    found = Term(f"({row}.value ->> 1)", kind), Term(f"({row}.value ->> 0)", "node")
    return select.joining(f"json_each({trails}) AS {row}"), *found


def _apart(*edges: Term) -> str:
    """No match takes an edge twice."""
    if not any(isinstance(edge.type, list) for edge in edges):
        return " <> ".join(edge.text for edge in edges)
    each = (f"SELECT value FROM json_each({edge.text})" for edge in edges)  # which takes one id as a list of one
    return f"NOT EXISTS ({' INTERSECT '.join(each)})"


def _path(start: int, *legs: Any) -> list[list[int]]:
    """The nodes and the relationships of a path, from its first node and the relationships of each leg."""
    edges = [edge for leg in legs for edge in (leg if isinstance(leg, list) else [leg])]
    nodes = [start]
    for target, _, source in map(edge_parts, edges):
        nodes.append(target if source == nodes[-1] else source)
    return [nodes, edges]
