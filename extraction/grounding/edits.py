"""Which cached readings an edit of the ontology leaves as they are. Grounding is slow, and most edits touch few texts."""

from collections.abc import Callable

from extraction.folding import fold
from extraction.grounding.wordings import Wordings
from extraction.records import Document, Reading, Tagging
from ontology.schema import CYCLONE, Schema


def untouched(old: Schema, new: Schema) -> Callable[[Document, Tagging, Reading], bool]:
    """A test of whether a reading made under the old schema is also the reading under the new one."""
    if _everywhere(old) != _everywhere(new):
        return lambda *_: False
    wordings = Wordings(new)
    remeasured = {name for name in new.classes if name in old.classes and _own(old, name) != _own(new, name)}

    def test(document: Document, tagging: Tagging, reading: Reading) -> bool:
        refined = wordings.refine(fold(document.text), tagging)
        same = (refined.spans, refined.causes) == (reading.spans, reading.causes)
        return same and remeasured.isdisjoint(span.kind for span in reading.spans)

    return test


def _everywhere(schema: Schema) -> object:
    """What grounding may read of the schema for any text."""
    return schema.actions, schema.grades, schema.asset_endings, schema.classes[CYCLONE].label_zh


def _own(schema: Schema, name: str) -> object:
    """What it may read of a class in the text. Wordings and links only shape the spans and causes."""
    kind = schema.classes[name]
    return kind.properties, kind.ancestors
