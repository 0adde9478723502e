"""Read a label file: JSON Lines with a text, and any of its relevance, spans, causes and emotion."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import msgspec

from extraction.records import Emotion, Span
from extraction.tagging.scheme import WITH_STATUS
from ontology.errors import StormChainError


class Labelled(msgspec.Struct, frozen=True):
    """What a row leaves out is unknown, and is not trained on."""

    text: str
    relevant: bool | None = None
    spans: tuple[Span, ...] | None = None
    causes: tuple[tuple[int, int], ...] = ()
    emotion: Emotion | None = None
    parent_text: str | None = None


def read_labels(path: Path, classes: Mapping[str, str]) -> Iterator[Labelled]:
    """`classes` gives the element of each class that a span may have."""
    for row, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if line.strip():
            try:
                labelled = msgspec.json.decode(line, type=Labelled)
                _check(labelled, classes)
            except (msgspec.DecodeError, ValueError) as error:
                raise StormChainError(f"{path}, row {row}: {error}") from error
            yield labelled


def _check(labelled: Labelled, classes: Mapping[str, str]) -> None:
    if labelled.relevant is None and labelled.spans is None and labelled.emotion is None:
        raise ValueError("there is no label: give `relevant`, `spans` or `emotion`")
    spans = labelled.spans or ()
    for span in spans:
        if not 0 <= span.start < span.end <= len(labelled.text):
            raise ValueError(f"the span {span.start}-{span.end} lies outside the text")
        if (span.kind or span.element in classes.values()) and classes.get(span.kind or "") != span.element:
            raise ValueError(f"the ontology has no {span.element} class called {span.kind}")
        if span.element in WITH_STATUS and not span.status:
            raise ValueError(f"the {span.element} span {span.start}-{span.end} needs a status")
    if any(a.end > b.start for a, b in pairwise(sorted(spans, key=lambda span: span.start))):
        raise ValueError("two spans overlap")
    if any(not 0 <= index < len(spans) for pair in labelled.causes for index in pair):
        raise ValueError("`causes` points at a span that is not there")
