"""What is kept of a language model's replies. Each rests on quotes that were found in the texts."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from msgspec import Struct, ValidationError, convert, field

from extraction.records import Status


class Keyword(Struct, frozen=True):
    """A theme keyword, with the hashtags and words that it sums up."""

    name: str = field(name="keyword")
    quotes: tuple[str, ...] = ()


class QuotedEvent(Struct, frozen=True):
    quote: str
    kind: str = field(name="class")
    status: Status = "occurred"
    place: str | None = None


Answer = TypeVar("Answer", Keyword, QuotedEvent)


def well_formed(items: Iterable[object], shape: type[Answer]) -> Iterator[Answer]:
    """One malformed item does not spoil the rest of a reply."""
    for item in items:
        with suppress(ValidationError):
            yield convert(item, shape)
