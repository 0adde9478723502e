"""Refuses a query that would write, or reach a file or a URL. The stores also run it without the right to write."""

from kg.stores.cypher.tokens import Token, syntax_error, tokenize
from ontology.errors import StormChainError

_OPENINGS = {"MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL"}
_WRITES = {"CREATE", "INSERT", "MERGE", "SET", "REMOVE", "DELETE", "DETACH", "FOREACH", "DROP", "ALTER", "TERMINATE"}
# Cypher does not reserve its keywords. After one of these tokens, a word is a name.
_BEFORE_NAME = {".", ":", "|", "&", "!", "(", "[", ",", "AS", "BY", "WITH", "RETURN", "DISTINCT", "WHERE", "AND", "OR"}
_PROCEDURES = {
    "db.labels",
    "db.propertykeys",
    "db.relationshiptypes",
    "db.schema.nodetypeproperties",
    "db.schema.reltypeproperties",
    "db.schema.visualization",
}
# Any other dotted function comes from a plug-in, and may do anything.
_NAMESPACES = {"date", "datetime", "duration", "localdatetime", "localtime", "point", "time", "vector"}


def read_only_tokens(cypher: str) -> list[Token]:
    tokens = tokenize(cypher)
    for index, token in enumerate(tokens[:-1]):
        before, after = tokens[index - 1].keyword, tokens[index + 1]
        if token.keyword == "LOAD" and after.keyword == "CSV":
            raise StormChainError("A query cannot read files or URLs. Take out LOAD CSV, and pass parameters instead.")
        if token.keyword in _WRITES and before not in _BEFORE_NAME and after.keyword != ":":
            raise StormChainError(
                f"Queries are read-only, so {token.keyword} is refused. If it is a name, put it in backticks."
            )
        if token.keyword == ";":
            raise StormChainError("Run one query at a time: take out the semicolon and what follows it.")
        if token.keyword == "CALL" and before not in (".", ":") and after.is_name:
            _check_procedure(_dotted_name(tokens, index + 1)[0])
        if token.is_name and before not in (".", "CALL"):
            _check_function(*_dotted_name(tokens, index))
    if tokens[0].keyword not in _OPENINGS:
        raise syntax_error(cypher, tokens[0].start, "a read-only query starts with MATCH, WITH, UNWIND or RETURN")
    return tokens


def _check_procedure(name: str) -> None:
    if name.lower() not in _PROCEDURES:
        raise StormChainError(
            f"Queries are read-only, and may call only procedures that describe the schema, not {name!r}. "
            "If CALL is a name, put it in backticks."
        )


def _check_function(name: str, following: Token) -> None:
    namespace, dot, _ = name.lower().partition(".")
    if dot and following.keyword == "(" and namespace not in _NAMESPACES:
        raise StormChainError(f"Queries are read-only, and may use only Cypher's own functions, not {name!r}.")


def _dotted_name(tokens: list[Token], start: int) -> tuple[str, Token]:
    """Also gives the token that follows the name."""
    end = start + 1
    while tokens[end].keyword == "." and tokens[end + 1].is_name:
        end += 2
    return "".join(token.value for token in tokens[start:end]), tokens[end]
