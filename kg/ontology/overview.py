"""An ontology's classes and links, beside how much of the graph each accounts for."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from kg.stores.embedded import EmbeddedStore
from ontology.schema import EVENT, Schema


class ClassRow(Struct, frozen=True):
    """`events` counts the class's own, and `events_under` those of its subclasses too."""

    name: str
    parent: str | None
    depth: int
    label_zh: str
    label_en: str
    element: str
    wordings: tuple[str, ...]
    properties: tuple[str, ...]
    events: int
    events_under: int


class LinkRow(Struct, frozen=True):
    """A link that the ontology allows, with how many of the graph's are stated and inferred."""

    cause: str
    effect: str
    relation: str
    typical: bool
    stated: int
    inferred: int


def class_tree(schema: Schema, store: EmbeddedStore | None) -> list[ClassRow]:
    """Each class after its parent. One with several parents comes under each."""
    rows = store.query("MATCH (e:Event) RETURN e.type AS type, count(*) AS n").rows if store else []
    counts = {row["type"]: row["n"] for row in rows}
    kinds = sorted(schema.classes.values(), key=lambda kind: (kind.element, kind.name))
    parents = {kind.name: _parents(kind.name, schema) for kind in kinds}

    def under(parent: str, depth: int) -> Iterator[ClassRow]:
        for kind in (kind for kind in kinds if parent in parents[kind.name]):
            yield ClassRow(
                name=kind.name,
                parent=parent if depth else None,
                depth=depth,
                label_zh=kind.label_zh,
                label_en=kind.label_en,
                element=kind.element,
                wordings=kind.wordings,
                properties=tuple(measured.name for measured in kind.properties),
                events=counts.get(kind.name, 0),
                events_under=sum(counts.get(other.name, 0) for other in kinds if schema.is_a(other.name, kind.name)),
            )
            yield from under(kind.name, depth + 1)

    return list(under(EVENT, 0))


def _parents(name: str, schema: Schema) -> set[str]:
    ancestors = set(schema.classes[name].ancestors)
    return ancestors.difference(*(schema.classes[ancestor].ancestors for ancestor in ancestors - {EVENT}))


def allowed_links(schema: Schema, store: EmbeddedStore | None) -> list[LinkRow]:
    """Between the classes that a text can name, inherited links included."""
    cypher = (
        "MATCH (c:Event)-[r:INDUCES|PROMPTS]->(e:Event) "
        "RETURN c.type AS cause, e.type AS effect, r.basis AS basis, count(*) AS n"
    )
    rows = store.query(cypher).rows if store else []
    counts = Counter({(row["cause"], row["effect"], row["basis"]): row["n"] for row in rows})
    named = schema.tagger_classes
    return [
        LinkRow(
            cause,
            effect,
            relation,
            typical=effect in schema.classes[cause].typically_causes,
            stated=counts[cause, effect, "stated"],
            inferred=counts[cause, effect, "inferred"],
        )
        for cause in named
        for effect in named
        if (relation := schema.relation(cause, effect))
    ]
