"""Which cached readings an edit of the ontology leaves as they are. Grounding is slow, and most edits touch few."""

from collections.abc import Callable
from functools import cache

from ahocorasick_rs import AhoCorasick

from extraction.folding import fold
from extraction.records import Document, Reading, Tagging
from ontology.schema import CYCLONE, Schema


def untouched(old: Schema, new: Schema) -> Callable[[Document, Tagging, Reading], bool]:
    """A test of whether a reading made under the old schema is also the reading under the new one.

    It is, if the text has no wording that changed, and its classes and the links among them are as they were.
    """
    if _everywhere(old) != _everywhere(new):
        return lambda *_: False
    changed = AhoCorasick(sorted({wording for wording, *_ in _wordings(old) ^ _wordings(new)}))
    kinds = (*old.classes.values(), *new.classes.values())
    subjects = AhoCorasick([fold(wording) for kind in kinds if kind.is_new for wording in kind.wordings])
    every = frozenset({*old.classes, *new.classes})
    same = {name for name in every if _of_class(old, name, every) == _of_class(new, name, every)}

    @cache
    def are_unchanged(names: frozenset[str]) -> bool:
        return all(_of_class(old, name, names) == _of_class(new, name, names) is not None for name in names - same)

    def test(document: Document, tagging: Tagging, reading: Reading) -> bool:
        if not tagging.relevant:  # it is read only for a new class
            return not subjects.find_matches_as_indexes(fold(document.text))
        tagged = [old.successor(span.kind) or span.kind for span in tagging.spans if span.kind]
        if tagged != [new.successor(span.kind) for span in tagging.spans if span.kind]:
            return False
        names = frozenset({CYCLONE, *tagged, *(span.kind for span in reading.spans if span.kind)})
        return are_unchanged(names) and not changed.find_matches_as_indexes(fold(document.text))

    return test


def _everywhere(schema: Schema) -> object:
    """What grounding may read of the schema for any text."""
    return schema.actions, schema.grades, schema.asset_endings, schema.classes[CYCLONE].label_zh


def _wordings(schema: Schema) -> set[tuple[str, str, tuple[str, ...], tuple[bool, ...]]]:
    return {
        (fold(wording), name, kind.ancestors, sort)
        for name, kind in schema.classes.items()
        for wording in kind.wordings
        for sort in [(wording in kind.hidden_wordings, wording in kind.added_wordings, kind.is_new)]
    }


def _of_class(schema: Schema, name: str, beside: frozenset[str]) -> object:
    kind = schema.classes.get(name)
    return kind and (kind.properties, kind.ancestors, kind.is_new, kind.may_cause & beside)
