"""A text with its labels."""

from collections.abc import Mapping
from itertools import pairwise

from msgspec import Struct

from extraction.records import Emotion, Span
from extraction.tagging.scheme import WITH_STATUS


class Labelled(Struct, frozen=True, omit_defaults=True):
    """What a row leaves out is unknown, and is not trained on."""

    text: str
    relevant: bool | None = None
    spans: tuple[Span, ...] | None = None
    causes: tuple[tuple[int, int], ...] = ()
    emotion: Emotion | None = None
    parent_text: str | None = None

    def check(self, classes: Mapping[str, str]) -> None:
        """`classes` gives the element of each class that a span may have."""
        if self.relevant is None and self.spans is None and self.emotion is None:
            raise ValueError("there is no label: give `relevant`, `spans` or `emotion`")
        spans = self.spans or ()
        for span in spans:
            if not 0 <= span.start < span.end <= len(self.text):
                raise ValueError(f"the span {span.start}-{span.end} lies outside the text")
            if span.kind and classes.get(span.kind) != span.element:
                raise ValueError(f"the ontology has no {span.element} class called {span.kind}")
            if span.element in WITH_STATUS and not span.status:
                raise ValueError(f"the {span.element} span {span.start}-{span.end} needs a status")
        if any(a.end > b.start for a, b in pairwise(sorted(spans, key=lambda span: span.start))):
            raise ValueError("two spans overlap")
        if any(not 0 <= index < len(spans) for pair in self.causes for index in pair):
            raise ValueError("`causes` points at a span that is not there")
