"""Rebuilds a checked query for Neo4j: with no comments or escapes, and blind to the loader's bookkeeping."""

import re
from collections.abc import Iterator

from kg.stores.cypher.tokens import Token, quote_name
from kg.stores.rows import POINT, STAMP

# Sorted, because Neo4j gives names in the order in which the database first met them.
_SORTED = "CASE WHEN {0} IS NOT NULL THEN COLLECT {{ UNWIND {1} AS _name RETURN _name ORDER BY _name }} END"
_OWN_KEYS = f"[_key IN keys({{0}}) WHERE {{0}}.{STAMP} IS NULL OR NOT _key IN ['{STAMP}', '{POINT}']]"
_NAME_LISTS = {"LABELS": "labels({0})", "KEYS": _OWN_KEYS}
_NEEDS_ESCAPE = re.compile(r"['\\]")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_AFTER_ITEMS = {"ORDER", "SKIP", "OFFSET", "LIMIT", "UNION"}


def rebuild(cypher: str, tokens: list[Token]) -> tuple[str, dict[str, object]]:
    """A string that would need an escape becomes a parameter, and is given back as one."""
    strings: dict[str, str] = {}
    pieces = []
    index = 0
    while (token := tokens[index]).kind != "end":
        if index and tokens[index - 1].end < token.start:
            pieces.append(" ")
        if token.keyword in _NAME_LISTS and _takes_a_variable(tokens, index):
            variable = quote_name(tokens[index + 2].value)
            pieces.append(f"({_SORTED.format(variable, _NAME_LISTS[token.keyword].format(variable))})")
            index += 3
        elif token.kind == "string" and _NEEDS_ESCAPE.search(token.value):
            pieces.append(f" ${strings.setdefault(token.value, f'_string{len(strings)}')} ")
        else:
            pieces.append(f"'{token.value}'" if token.kind == "string" else cypher[token.start : token.end])
        index += 1
    return "".join(pieces), {name: text for text, name in strings.items()}


def column_names(cypher: str, tokens: list[Token], given: list[str]) -> list[str]:
    """Neo4j names a column that has no alias after the rebuilt text. This names it as the user wrote it."""
    items = list(_returned_items(tokens))
    if len(items) != len(given):
        return given
    return [
        name if _has_own_name(item) else cypher[item[0].start : item[-1].end]
        for item, name in zip(items, given, strict=True)
    ]


def _has_own_name(item: list[Token]) -> bool:
    if len(item) > 2 and item[0].is_name and (item[1].keyword, item[-1].keyword) == ("{", "}"):
        return item[0].keyword not in ("COUNT", "EXISTS", "COLLECT")
    return item[-2].keyword == "AS" if len(item) > 1 else not item or item[0].is_name or item[0].keyword == "*"


def _takes_a_variable(tokens: list[Token], index: int) -> bool:
    shape = ["name" if token.is_name else token.keyword for token in tokens[index + 1 : index + 4]]
    return shape == ["(", "name", ")"] and tokens[index - 1].keyword != "."


def _returned_items(tokens: list[Token]) -> Iterator[list[Token]]:
    """The tokens of each item of the first RETURN that is not inside a subquery."""
    depth = 0
    item: list[Token] | None = None
    for before, token in zip([tokens[-1], *tokens], tokens, strict=False):
        keyword = token.keyword if depth == 0 and before.keyword not in (".", ":", "AS") else ""
        depth += _DEPTH.get(token.keyword, 0)
        if item is None:
            item = [] if keyword == "RETURN" else None
        elif keyword == ",":
            yield item
            item = []
        elif token.kind == "end" or (item and keyword in _AFTER_ITEMS):
            yield item
            return
        elif keyword != "DISTINCT":
            item.append(token)
