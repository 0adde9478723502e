"""How an edited schema stands to the one that the tagger learnt: what became of its classes, and what is new to it."""

from dataclasses import replace

from ontology.schema import EventClass, Schema


def against_the_tagger(schema: Schema, taggers: Schema) -> Schema:
    renamed = renamings(taggers, schema)
    surviving = {name: renamed.get(name, name) for name in taggers.classes if name in schema.classes or name in renamed}
    successors = {
        name: next(surviving[kin] for kin in (name, *old.ancestors) if kin in surviving)
        for name, old in taggers.classes.items()
        if name not in schema.classes
    }
    learnt = {new: taggers.classes[old].wordings for old, new in surviving.items()}

    def marked(kind: EventClass) -> EventClass:
        return replace(
            kind,
            added_wordings=frozenset(kind.wordings).difference(learnt.get(kind.name, ())),
            own=kind.name not in learnt and not any(map(learnt.get, kind.ancestors)),
        )

    return replace(schema, classes={name: marked(kind) for name, kind in schema.classes.items()}, successors=successors)


def renamings(old: Schema, new: Schema) -> dict[str, str]:
    """A class that has gone was renamed if a new one has its Chinese label, or most of its wordings."""
    arrivals = [kind for kind in new.classes.values() if kind.name not in old.classes]
    found = {}
    for gone in (kind for kind in old.classes.values() if kind.name not in new.classes):
        for kind in arrivals:
            if kind.label_zh == gone.label_zh or 2 * len({*kind.wordings} & {*gone.wordings}) > len(gone.wordings):
                found[gone.name] = kind.name
                arrivals.remove(kind)
                break
    return found
