"""Parses expressions and patterns, which nest in each other. Shorthands are spelt out, and parameters filled in."""

from functools import reduce

from kg.stores.cypher.cursor import Cursor
from kg.stores.cypher.tree import (
    NULL,
    TRUE,
    UNNAMED,
    Element,
    Expression,
    Match,
    Pattern,
    aggregates,
    operation,
    unsupported,
)

_COMPARISON = 5
_PRECEDENCE = {
    **{"OR": 1, "XOR": 2, "AND": 3},
    **dict.fromkeys(["=", "<>", "<", "<=", ">", ">="], _COMPARISON),
    **dict.fromkeys(["IN", "IS", "STARTS", "ENDS", "CONTAINS", "=~"], 6),
    **{"+": 7, "-": 7, "||": 7, "*": 8, "/": 8, "%": 8, "^": 9},
}
_WORDS = {"NULL": None, "TRUE": True, "FALSE": False}


def expression(cursor: Cursor, above: int = 0) -> Expression:
    """Reads as far as the operators bind more tightly than `above`."""
    left = operation("NOT", expression(cursor, _COMPARISON - 1)) if cursor.take("NOT") else _signed(cursor)
    compared = None
    while (level := _PRECEDENCE.get(cursor.peek().keyword, 0)) > above:
        operator = cursor.next().keyword
        if operator == "IS":
            left = operation("NOT", operation("ISNULL", left)) if cursor.take("NOT") else operation("ISNULL", left)
            cursor.expect("NULL")
            continue
        if operator in ("STARTS", "ENDS"):
            cursor.expect("WITH")
        right = expression(cursor, level)
        if compared and level == _COMPARISON:  # a < b < c
            left = operation("AND", left, operation(operator, compared, right))
        else:
            left = operation(operator, left, right)
        compared = right if level == _COMPARISON else None
    return left


def match(cursor: Cursor) -> Match:
    return Match(cursor.several(_pattern), where(cursor))


def where(cursor: Cursor) -> tuple[Expression, ...]:
    return (expression(cursor),) if cursor.take("WHERE") else ()


def _signed(cursor: Cursor) -> Expression:
    if cursor.take("-"):
        value = _signed(cursor)
        if type(value.value) in (int, float):
            return Expression("constant", -value.value)
        return operation("-", Expression("constant", 0), value)
    cursor.take("+")
    value = _atom(cursor)
    while True:
        if cursor.take("."):
            value = Expression("property", cursor.name(), (value,))
        elif cursor.take("["):
            value = _subscript(cursor, value)
        elif cursor.take(":"):
            return _label_test(cursor, value)
        else:
            return value


def _subscript(cursor: Cursor, owner: Expression) -> Expression:
    start = Expression("constant", 0) if cursor.at("..") else expression(cursor)
    if cursor.take(".."):
        value = operation("[..]", owner, start, *(() if cursor.at("]") else (expression(cursor),)))
    elif start.kind == "constant" and isinstance(start.value, str):
        value = Expression("property", start.value, (owner,))
    else:
        value = operation("[]", owner, start)
    cursor.expect("]")
    return value


def _atom(cursor: Cursor) -> Expression:
    if _at_pattern(cursor):
        return Expression("exists", Match((_pattern(cursor),), ()))
    if cursor.take("("):
        value = expression(cursor)
        cursor.expect(")")
        return value
    if cursor.take("["):
        return _brackets(cursor)
    if cursor.take("{"):
        return _map(cursor.until("}", _entry))
    if cursor.take("CASE"):
        return _case(cursor)
    if cursor.peek().keyword in ("EXISTS", "COUNT", "COLLECT") and cursor.at("{", ahead=1):
        return _subquery(cursor)
    if cursor.peek().keyword in _WORDS:
        return Expression("constant", _WORDS[cursor.next().keyword])
    match cursor.peek().kind:
        case "string":
            return Expression("constant", cursor.next().value)
        case "number":
            digits = cursor.next().value
            return Expression("constant", int(digits) if digits.isdigit() else float(digits))
        case "parameter":
            return Expression("constant", cursor.parameters[cursor.next().value])
        case "word" | "name":
            return _named(cursor)
    raise cursor.expected("a value")


def _named(cursor: Cursor) -> Expression:
    name = cursor.name()
    if cursor.at(".") and cursor.at("(", ahead=2):
        cursor.next()
        name += "." + cursor.name()
    if cursor.take("("):
        return _call(cursor, name.lower())
    variable = Expression("variable", name)
    if cursor.take("{"):
        selected = _map(cursor.until("}", lambda c: _selector(c, variable)))
        return Expression("case", None, (operation("ISNULL", variable), NULL, selected))
    return variable


def _call(cursor: Cursor, name: str) -> Expression:
    if name in ("all", "any", "none", "single"):
        value = _each(cursor, name)
    elif name == "exists" and _at_pattern(cursor):
        value = _atom(cursor)
    elif name == "reduce":
        total = cursor.name()
        cursor.expect("=")
        start = expression(cursor)
        cursor.expect(",")
        each = _each(cursor, "")
        value = Expression("reduce", (total, each.value[1]), (start, each.parts[0], each.parts[2]))
    elif name == "count" and cursor.take("*"):
        value = Expression("call", name, (TRUE,))
    elif cursor.take("DISTINCT"):
        first, *rest = cursor.several(expression)
        value = Expression("call", name, (Expression("distinct", None, (first,)), *rest))
    else:
        return Expression("call", name, cursor.until(")", expression))
    cursor.expect(")")
    return value


def _brackets(cursor: Cursor) -> Expression:
    if cursor.peek().is_name and cursor.at("IN", ahead=1):
        value = _each(cursor, "")
    elif _at_pattern(cursor):
        found = match(cursor)
        cursor.expect("|")
        value = Expression("matches", found, (expression(cursor),))
    else:
        return Expression("list", None, cursor.until("]", expression))
    cursor.expect("]")
    return value


def _each(cursor: Cursor, quantifier: str) -> Expression:
    variable = cursor.name()
    cursor.expect("IN")
    items = expression(cursor)
    condition = expression(cursor) if cursor.take("WHERE") else TRUE
    result = expression(cursor) if cursor.take("|") else Expression("variable", variable)
    return Expression("each", (quantifier, variable), (items, condition, result))


def _case(cursor: Cursor) -> Expression:
    subject = None if cursor.at("WHEN") else expression(cursor)
    parts: list[Expression] = []
    while not parts or cursor.at("WHEN"):
        cursor.expect("WHEN")
        test = expression(cursor)
        cursor.expect("THEN")
        parts += [operation("=", subject, test) if subject else test, expression(cursor)]
    parts.append(expression(cursor) if cursor.take("ELSE") else NULL)
    cursor.expect("END")
    return Expression("case", None, tuple(parts))


def _subquery(cursor: Cursor) -> Expression:
    kind = cursor.next().keyword
    cursor.expect("{")
    cursor.take("MATCH")
    found = match(cursor) if cursor.at("(") else None
    result = expression(cursor) if cursor.take("RETURN") and not cursor.at("DISTINCT") else TRUE
    if found is None or not cursor.take("}"):
        raise unsupported(f"more than one MATCH and its WHERE in {kind} {{ }}", "Use OPTIONAL MATCH and WITH")
    if aggregates(result):
        raise unsupported(f"an aggregate in {kind} {{ }}", "Use OPTIONAL MATCH and WITH")
    if kind == "EXISTS":
        return Expression("exists", found)
    if kind == "COUNT":
        return Expression("call", "size", (Expression("matches", found, (Expression("constant", 1),)),))
    return Expression("matches", found, (result,))


def _entry(cursor: Cursor) -> tuple[str, Expression]:
    key = cursor.name()
    cursor.expect(":")
    return key, expression(cursor)


def _selector(cursor: Cursor, owner: Expression) -> tuple[str, Expression]:
    if cursor.at(".", "*"):
        raise unsupported("{.*}", "Use properties(), or name each property")
    if cursor.take("."):
        key = cursor.name()
        return key, Expression("property", key, (owner,))
    if cursor.at(":", ahead=1):
        return _entry(cursor)
    key = cursor.name()
    return key, Expression("variable", key)


def _map(entries: tuple[tuple[str, Expression], ...]) -> Expression:
    return Expression("map", tuple(key for key, _ in entries), tuple(value for _, value in entries))


def _label_test(cursor: Cursor, node: Expression) -> Expression:
    def one() -> Expression:
        return operation("NOT", one()) if cursor.take("!") else Expression("label", cursor.name(), (node,))

    test = one()
    while cursor.take(":") or cursor.take("&"):
        test = operation("AND", test, one())
    # The bar of [n IN nodes WHERE n:Gale | n.name] is not an "or": an expression follows it, not a label.
    joined = cursor.peek().end == cursor.peek(1).start or cursor.peek(2).keyword in (")", "|", "{")
    if joined and cursor.peek(2).keyword not in (".", "(", "]") and cursor.take("|"):
        return operation("OR", test, _label_test(cursor, node))
    return test


def _at_pattern(cursor: Cursor) -> bool:
    after = cursor.past_brackets() if cursor.at("(") else 0
    arrows = [("-", "["), ("-", "-"), ("<", "-", "["), ("<", "-", "-")]
    return after > 0 and any(cursor.at(*arrow, ahead=after) for arrow in arrows)


def _pattern(cursor: Cursor) -> Pattern:
    path = None
    if cursor.at("=", ahead=1):
        path = cursor.name()
        cursor.next()
    if "SHORTEST" in cursor.peek().keyword + cursor.peek(1).keyword and not cursor.at("("):
        raise unsupported("shortest paths", "Match p = (a)-[*..6]->(b), then take min(length(p)) or ORDER BY length(p)")
    elements = [_node(cursor)]
    while cursor.at("-") or cursor.at("<", "-"):
        elements += [_relationship(cursor), _node(cursor)]
    if cursor.at("("):
        raise unsupported("quantified patterns", "Write -[:TYPE*1..3]->")
    return Pattern(path, tuple(elements))


def _node(cursor: Cursor) -> Element:
    cursor.expect("(")
    variable = _variable(cursor)
    test = _label_test(cursor, Expression("variable", variable)) if cursor.take(":") else None
    labels, tests = _plain_labels(test) if test else ((), ())
    node = Element(variable, labels, _properties(cursor), tests + where(cursor))
    cursor.expect(")")
    return node


def _plain_labels(test: Expression) -> tuple[tuple[str, ...], tuple[Expression, ...]]:
    """The labels that a node must have, and the rest of the test."""
    if test.kind == "label":
        return (test.value,), ()
    if test.value != "AND":
        return (), (test,)
    return reduce(lambda a, b: (a[0] + b[0], a[1] + b[1]), map(_plain_labels, test.parts))


def _relationship(cursor: Cursor) -> Element:
    direction = "<" * cursor.take("<")
    cursor.expect("-")
    element = Element(f"{UNNAMED}{cursor.index}", (), (), ())
    if cursor.take("["):
        variable = _variable(cursor)
        types = cursor.several(Cursor.name, "|") if cursor.take(":") else ()
        hops = _hops(cursor) if cursor.take("*") else None
        element = Element(variable, types, _properties(cursor), where(cursor), hops=hops)
        cursor.expect("]")
    cursor.expect("-")
    direction += ">" * cursor.take(">")
    if cursor.peek().keyword in ("{", "+", "*"):
        raise unsupported("quantified patterns", "Write -[:TYPE*1..3]->")
    return element._replace(direction="" if direction == "<>" else direction)


def _variable(cursor: Cursor) -> str:
    return cursor.name() if cursor.peek().is_name else f"{UNNAMED}{cursor.index}"


def _properties(cursor: Cursor) -> tuple[tuple[str, Expression], ...]:
    return cursor.until("}", _entry) if cursor.take("{") else ()


def _hops(cursor: Cursor) -> tuple[int, int | None]:
    least = int(cursor.next().value) if cursor.peek().value.isdecimal() else None
    most = least
    if cursor.take(".."):
        most = int(cursor.next().value) if cursor.peek().value.isdecimal() else None
    return 1 if least is None else least, most
