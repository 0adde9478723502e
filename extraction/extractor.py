"""Documents in, readings out, with nothing stored."""

from collections.abc import Iterator, Sequence

from extraction.grounding.grounder import Grounder
from extraction.records import Document, Reading
from extraction.tagging.tagger import Post, Tagger
from ontology.schema import Schema


def extract(documents: Sequence[Document], tagger: Tagger, schema: Schema) -> Iterator[Reading]:
    """A reading for each document, in order."""
    return map(Grounder(schema).ground, documents, tagger.tag(Post(d.text, d.parent_text) for d in documents))
