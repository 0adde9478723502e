"""The texts whose spans or causes were corrected, as rows that `stormchain train` takes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from extraction.labelling.labelled import Labelled
from extraction.records import Mention, Span
from kg.case import Case
from kg.corrections.corrector import Corrector
from kg.sources import Source
from ontology.owl import load_schema
from ontology.schema import Schema


def corrected_labels(
    cases: Iterable[Case], corrector: Corrector, schema: Schema, mask: Callable[[str], str]
) -> Iterator[Labelled]:
    """All that the user left alone in such a text is labelled as it was read."""
    for case in sorted(cases, key=lambda case: case.voter):
        before, after = corrector.edited.get(case.source.kept.key, (case.source, case.source))
        spans = dict(enumerate(before.reading.spans)) if after is before else _spans(before, after, schema)
        events = [(told.event, told.mention.span) for told in case.told] if corrector.rejected_links else []
        unlinked = {
            (a, b) for cause, a in events for effect, b in events if (cause, effect) in corrector.rejected_links
        }
        causes_left = [pair for pair in before.reading.causes if pair not in unlinked]
        if (tuple(spans.values()), tuple(causes_left)) != (before.reading.spans, before.reading.causes):
            taught = {n: known for n, span in spans.items() if (known := _for_the_tagger(span, schema))}
            index = {old: new for new, old in enumerate(taught)}
            yield Labelled(
                mask(before.kept.document.text),
                spans=tuple(taught.values()),
                causes=tuple((index[a], index[b]) for a, b in causes_left if a in index and b in index),
                relevant=True,
            )


def _spans(before: Source, after: Source, schema: Schema) -> dict[int, Span]:
    """A span that lists several places changes only when all its mentions do."""
    mentions: dict[int, list[Mention]] = defaultdict(list)
    for mention in after.reading.mentions:
        mentions[mention.span].append(mention)
    rejected = {mention.span for mention in before.reading.mentions} - set(mentions)
    spans = {n: span for n, span in enumerate(before.reading.spans) if n not in rejected}
    for n, (first, *others) in mentions.items():
        if first.corrected and all((other.kind, other.status) == (first.kind, first.status) for other in others):
            spans[n] = replace(
                spans[n], element=schema.classes[first.kind].element, kind=first.kind, status=first.status
            )
    return spans


def _for_the_tagger(span: Span, schema: Schema) -> Span | None:
    """The tagger learns the shipped classes. Any other is taught as its nearest ancestor among them, or not at all."""
    if not span.kind:
        return span
    shipped = load_schema().classes
    for name in (span.kind, *schema.classes[span.kind].ancestors):
        if name in shipped and shipped[name].wordings:
            return replace(span, kind=name, element=shipped[name].element)
    return None
