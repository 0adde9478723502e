"""Parses a query's clauses."""

from kg.stores.cypher.cursor import Cursor
from kg.stores.cypher.parsing_expressions import expression, match, where
from kg.stores.cypher.tree import Clause, Expression, Projection, Unwind, unsupported


def parse(cursor: Cursor) -> tuple[list[list[Clause]], bool]:
    """The parts of a UNION, or the one part of any other query, and whether their rows are to be made distinct."""
    parts = [_clauses(cursor)]
    distinct = False
    while cursor.take("UNION"):
        distinct = not cursor.take("ALL")
        parts.append(_clauses(cursor))
    if cursor.peek().kind != "end":
        raise cursor.expected("the end of the query")
    return parts, distinct


def _clauses(cursor: Cursor) -> list[Clause]:
    clauses: list[Clause] = []
    while not cursor.take("RETURN"):
        if cursor.take("MATCH"):
            clauses.append(match(cursor))
        elif cursor.take("OPTIONAL", "MATCH"):
            clauses.append(match(cursor)._replace(optional=True))
        elif cursor.take("UNWIND"):
            items = expression(cursor)
            cursor.expect("AS")
            clauses.append(Unwind(items, cursor.name()))
        elif cursor.take("WITH"):
            clauses.append(_projection(cursor)._replace(conditions=where(cursor)))
        elif cursor.take("CALL"):
            if cursor.peek().is_name:
                raise unsupported("procedures", "Write MATCH (n) UNWIND labels(n) AS label RETURN DISTINCT label")
            raise unsupported("CALL { }", "Aggregate in a WITH, or use COUNT { } or a pattern comprehension")
        else:
            raise cursor.expected("MATCH, WITH, UNWIND or RETURN")
    return [*clauses, _projection(cursor)]


def _projection(cursor: Cursor) -> Projection:
    distinct, everything = cursor.take("DISTINCT"), cursor.take("*")
    items = cursor.several(_item) if not everything or cursor.take(",") else ()
    order = cursor.several(_sort_key) if cursor.take("ORDER", "BY") else ()
    skip = expression(cursor) if cursor.take("SKIP") or cursor.take("OFFSET") else None
    limit = expression(cursor) if cursor.take("LIMIT") else None
    return Projection(distinct, everything, items, order, skip, limit, ())


def _item(cursor: Cursor) -> tuple[str, Expression]:
    first, second = cursor.peek(), cursor.peek(1)
    value = expression(cursor)
    if cursor.take("AS"):
        return cursor.name(), value
    # As in Neo4j, `e {.name}` takes the name of its variable, which it then hides.
    is_map_of_it = value.kind == "case" and second.keyword == "{"
    if first.is_name and (cursor.peek(-1) is first or is_map_of_it):
        return first.value, value
    return cursor.cypher[first.start : cursor.peek(-1).end], value


def _sort_key(cursor: Cursor) -> tuple[Expression, bool]:
    key = expression(cursor)
    has_direction = cursor.peek().keyword in ("ASC", "ASCENDING", "DESC", "DESCENDING")
    return key, has_direction and cursor.next().keyword.startswith("DESC")
