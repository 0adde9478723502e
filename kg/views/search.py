"""Find events and posts by a word, a place, an asset or an organisation."""

import msgspec
from msgspec import Struct

from kg.stores.embedded import EmbeddedStore
from kg.views.evidence import Mark, Post, Sentence
from ontology.schema import Schema

_AROUND = 60
_MOST_WORDS = 4

# Each way from a word to an event.
_FOUND = "RETURN e.key AS key, e.sources AS sources"
_NAMED = "WHERE n.name CONTAINS $word MATCH (n)"
_WAYS = (
    f"MATCH (e:Event) WHERE e.type IN $classes OR e.name CONTAINS $word {_FOUND}",
    f"MATCH (n:Place) {_NAMED}<-[:WITHIN*0..]-()<-[:LOCATED_IN]-(e:Event) {_FOUND}",
    f"MATCH (n:Asset) {_NAMED}<-[:AFFECTS]-(e:Event) {_FOUND}, n.name AS through",
    f"MATCH (n:Organization) {_NAMED}<-[:CARRIED_OUT_BY]-(e:Event) {_FOUND}, n.name AS through",
)
_DISASTERS = "MATCH (e:Event)-[:PART_OF]->(d:Disaster) WHERE e.key IN $keys RETURN e.key AS key, d.id AS id"


class Hit(Struct, frozen=True):
    event: str
    disaster: str
    through: str | None  # the asset or organisation that bears the word


def find_events(store: EmbeddedStore, schema: Schema, words: str, most: int) -> list[Hit]:
    """The best attested events that every word leads to, as in 深圳 停电."""
    with store.steady() as steady:
        found = [_events(steady, schema, word) for word in words.split()[:_MOST_WORDS]]
        shared = [key for key in found[0] if all(key in others for others in found)] if found else []
        best = sorted(shared, key=lambda key: (-found[0][key][0], key))[:most]
        disasters = {row["key"]: row["id"] for row in steady.query(_DISASTERS, {"keys": best}).rows}
    return [Hit(key, disasters[key], next(filter(None, (each[key][1] for each in found)), None)) for key in best]


def find_posts(store: EmbeddedStore, words: str, most: int) -> list[Sentence]:
    """Posts that hold every word, with repeats left out."""
    wanted = {f"word{n}": word for n, word in enumerate(words.split()[:_MOST_WORDS])}
    holds = " AND ".join(f"d.text CONTAINS ${name}" for name in wanted)
    cypher = f"MATCH (d:Document) WHERE {holds} WITH d LIMIT $most RETURN d"
    rows = store.query(cypher, wanted | {"most": most * 5}).rows if wanted else []
    excerpts: dict[str, Sentence] = {}
    for post in (msgspec.convert(row["d"]["properties"], Post) for row in rows):
        marks = tuple(Mark(at := post.text.find(word), at + len(word), post.key) for word in wanted.values())
        start, end = max(0, marks[0].start - _AROUND), marks[0].end + _AROUND
        excerpts.setdefault(post.text[start:end], Sentence(post, start, end, marks))
    return list(excerpts.values())[:most]


def _events(store: EmbeddedStore, schema: Schema, word: str) -> dict[str, tuple[int, str | None]]:
    classes = [
        kind.name
        for kind in schema.classes.values()
        if word in kind.wordings or word in kind.label_zh or word.lower() in kind.label_en.lower()
    ]
    rows = (row for way in _WAYS for row in store.query(way, {"word": word, "classes": classes}).rows)
    return {row["key"]: (row["sources"], row.get("through")) for row in rows}
