"""Splits Cypher into tokens. A store is only ever sent text rebuilt from them, so it reads what was checked."""

import re
from typing import Literal, NamedTuple, cast

from ontology.errors import StormChainError

Kind = Literal["word", "name", "string", "number", "parameter", "symbol", "end"]

_TOKEN = re.compile(
    r"""(?P<space>\s+|//[^\r\n]*|/\*.*?\*/)
      | (?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
      | (?P<name>`(?:[^`\\]|``)++`)
      | (?P<parameter>\$(?:[0-9]+(?!\w)|[^\W\d]\w*|`[^`\\]+`))
      | (?P<number>(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?!\w))
      | (?P<word>[^\W\d]\w*)
      | (?P<symbol>\.\.|<>|<=|>=|=~|!=|\|\||::|/(?!\*)|[-+*%^=<>()\[\]{}.,:;|&!])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "\\": "\\", "'": "'", '"': '"'}


class Token(NamedTuple):
    """A `name` was written in backticks. `value` is the content, without quotes or escapes."""

    kind: Kind
    value: str
    start: int
    end: int

    @property
    def keyword(self) -> str:
        """What to compare with a keyword in capitals, or with a symbol. Strings and quoted names match neither."""
        return self.value.upper() if self.kind in ("word", "symbol") else ""

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "name")


def tokenize(cypher: str) -> list[Token]:
    """Leaves out comments and a closing semicolon. The last token is always an `end`."""
    tokens = []
    position = 0
    while position < len(cypher):
        found = _TOKEN.match(cypher, position)
        if found is None:
            raise syntax_error(cypher, position, "something is left open, or this character does not belong")
        if found.lastgroup != "space":
            kind = cast(Kind, found.lastgroup)
            tokens.append(Token(kind, _content(kind, found[0]), position, found.end()))
        position = found.end()
    if tokens and tokens[-1].keyword == ";":
        tokens.pop()
    return [*tokens, Token("end", "", position, position)]


def quote_name(name: str) -> str:
    # Neo4j expands \u0060 to a backtick before it looks for the end of the name.
    return "`" + name.replace("`", "``").replace("\\", "\\u005C") + "`"


def syntax_error(cypher: str, position: int, problem: str) -> StormChainError:
    line, column = cypher.count("\n", 0, position) + 1, position - cypher.rfind("\n", 0, position)
    near = " ".join(cypher[position : position + 20].split())
    place = f"line {line}, column {column}, at {near!r}" if near else "the end"
    return StormChainError(f"Cannot read the query at {place}: {problem}.")


def _content(kind: Kind, text: str) -> str:
    match kind:
        case "string":
            # An emoji may be written as two escapes, which UTF-16 joins.
            return _ESCAPE.sub(_unescape, text[1:-1]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case "name":
            return text[1:-1].replace("``", "`")
        case "parameter":
            return text[1:].strip("`")
    return text


def _unescape(escape: re.Match[str]) -> str:
    return chr(int(escape[1][1:], 16)) if len(escape[1]) > 1 else _ESCAPED.get(escape[1], escape[0])
