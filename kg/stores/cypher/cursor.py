"""Steps through a query's tokens for the parser."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from kg.stores.cypher.tokens import Token, syntax_error
from ontology.errors import StormChainError

T = TypeVar("T")


class Cursor:
    def __init__(self, cypher: str, tokens: list[Token], parameters: Mapping[str, object]) -> None:
        self.cypher = cypher
        self.tokens = tokens
        self.parameters = parameters
        self.index = 0

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[min(self.index + ahead, len(self.tokens) - 1)]

    def next(self) -> Token:
        self.index += 1
        return self.peek(-1)

    def at(self, *keywords: str, ahead: int = 0) -> bool:
        return all(self.peek(ahead + offset).keyword == keyword for offset, keyword in enumerate(keywords))

    def take(self, *keywords: str) -> bool:
        """Steps over these keywords or symbols, if they come next."""
        found = self.at(*keywords)
        self.index += len(keywords) * found
        return found

    def expect(self, keyword: str) -> None:
        if not self.take(keyword):
            raise self.expected(keyword)

    def name(self) -> str:
        if not self.peek().is_name:
            raise self.expected("a name")
        return self.next().value

    def several(self, read: Callable[["Cursor"], T], separator: str = ",") -> tuple[T, ...]:
        items = [read(self)]
        while self.take(separator):
            items.append(read(self))
        return tuple(items)

    def until(self, closing: str, read: Callable[["Cursor"], T]) -> tuple[T, ...]:
        items = () if self.at(closing) else self.several(read)
        self.expect(closing)
        return items

    def past_brackets(self, ahead: int = 0) -> int:
        """How far ahead the token lies that follows the bracket at `ahead`, and all that it encloses."""
        depth = 0
        while self.peek(ahead).kind != "end":
            keyword = self.peek(ahead).keyword
            depth += (keyword in ("(", "[", "{")) - (keyword in (")", "]", "}"))
            ahead += 1
            if depth == 0:
                break
        return ahead

    def expected(self, what: str) -> StormChainError:
        what = "<> for “not equal”" if self.at("!=") else what
        return syntax_error(self.cypher, self.peek().start, f"expected {what}")
