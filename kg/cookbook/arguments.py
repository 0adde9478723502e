"""Turn what a user gives for a named query's parameters into the values that its Cypher takes."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeAlias, cast, get_args

from extraction.records import Emotion
from kg.cookbook.queries import Kind, Parameter, Query, suggestion
from kg.stores.embedded import EmbeddedStore
from kg.views.disasters import find_disaster, list_disasters
from ontology.errors import StormChainError
from ontology.schema import EVENT

if TYPE_CHECKING:
    from kg.stores.neo4j import Neo4jStore
    from ontology.schema import Schema

Store: TypeAlias = "EmbeddedStore | Neo4jStore"

_LEVELS = ("province", "city", "county", "township")
_LARGEST = 10**9


def arguments(
    query: Query, given: Mapping[str, object], store: Store, schema: Callable[[], "Schema"]
) -> dict[str, object]:
    names = [parameter.name for parameter in query.parameters]
    if unknown := [name for name in given if name not in names]:
        hint = suggestion(unknown[0], names)
        raise StormChainError(f"{query.name} has no parameter {unknown[0]}. {hint}It takes {', '.join(names)}.")
    return {each.name: _argument(each, given.get(each.name), store, schema) for each in query.parameters}


def _argument(parameter: Parameter, given: object, store: Store, schema: Callable[[], "Schema"]) -> object:
    value = parameter.default if given is None or not str(given).strip() else given
    text = "" if value is None else str(value).strip()
    try:
        if text and parameter.kind in _TERMS:
            return _TERMS[parameter.kind](text, schema())
        return _READERS[parameter.kind](text, store) if text or parameter.kind == "disaster" else None
    except ValueError as error:
        raise StormChainError(f"{parameter.name} cannot be {text}. {error}") from None


def _disasters(text: str, store: Store) -> list[str]:
    """As in a chain, a cyclone takes in the rainfall episodes that it brought."""
    disasters = list_disasters(cast(EmbeddedStore, store))  # it only runs queries, as either store can
    chosen = find_disaster(disasters, text)
    return [chosen.id, *(episode.id for episode in disasters if episode.brought_by == chosen.id)]


def _places(text: str, store: Store) -> str:
    """A pattern of ids, because the embedded store is slow to look through a long list for each row."""
    from kg.cookbook.places import places_within

    codes = [row["id"] for row in store.query("MATCH (p:Place) RETURN p.id AS id").rows]
    return "|".join(map(re.escape, places_within(text, codes)))


def _classes(text: str, schema: "Schema") -> list[str]:
    """A class, by its name, its label or a wording, with all the classes under it."""
    chosen = find_class(text, schema)
    return sorted(name for name in schema.classes if schema.is_a(name, chosen))


def find_class(text: str, schema: "Schema") -> str:
    kinds = schema.classes.values()
    names = {wording: kind.name for kind in kinds for wording in kind.wordings}
    names |= {name.lower(): kind.name for kind in kinds for name in (kind.label_en, kind.label_zh, kind.name)}
    if not (chosen := (names | {EVENT.lower(): EVENT}).get(text.lower())):
        hint = suggestion(text, [*schema.classes, *(kind.label_zh for kind in kinds)])
        raise ValueError(f"{hint}Give a class of the ontology, by its name or its Chinese label.")
    return chosen


def _property(text: str, schema: "Schema") -> str:
    properties = [measured for kind in schema.classes.values() for measured in kind.properties]
    names = {name.lower(): p.name for p in properties for name in (*p.wordings, p.label_en, p.label_zh)}
    names |= {measured.name.lower(): measured.name for measured in properties}
    if text.lower() not in names:
        hint = suggestion(text, sorted(set(names.values())))
        raise ValueError(f"{hint}Give a property of the ontology, as the query `losses` shows them.")
    return names[text.lower()]


def _one_of(choices: tuple[str, ...], text: str) -> str:
    if text.lower() not in choices:
        raise ValueError(f"Give one of {', '.join(choices)}.")
    return text.lower()


def _integer(text: str, _: Store) -> int:
    if not (text.isdecimal() and int(text) <= _LARGEST):
        raise ValueError(f"Give a whole number from 0 to {_LARGEST:,}.")
    return int(text)


_TERMS: dict[Kind, Callable[[str, "Schema"], object]] = {"class": _classes, "property": _property}
_READERS: dict[Kind, Callable[[str, Store], object]] = {
    "disaster": _disasters,
    "place": _places,
    "level": lambda text, _: _one_of(_LEVELS, text),
    "emotion": lambda text, _: _one_of(get_args(Emotion), text),
    "integer": _integer,
    "text": lambda text, _: text,
}
