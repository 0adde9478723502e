"""The texts whose spans or causes were corrected, as rows that `stormchain train` takes."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from extraction.labelling.labelled import Labelled
from extraction.records import Mention, Span
from kg.corrections.corrector import Corrector
from kg.polls.votes import voter_of
from kg.sources import Source
from ontology.owl import load_schema
from ontology.schema import Schema


def corrected_labels(corrector: Corrector, schema: Schema, mask: Callable[[str], str]) -> Iterator[Labelled]:
    """All that the user left alone in such a text is labelled as it was read."""
    touched = {key: (source, source) for key, (source, _) in corrector.unlinked.items()} | corrector.edited
    for key, (before, after) in sorted(touched.items(), key=lambda item: voter_of(item[1][0])):
        spans = dict(enumerate(before.reading.spans)) if after is before else _spans(before, after, schema)
        _, unlinked = corrector.unlinked.get(key, (before, ()))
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
