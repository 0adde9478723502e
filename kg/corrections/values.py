"""Read the class, place, time, status, figure or name that a user gives in a correction."""

import math
from datetime import datetime, time
from typing import cast, get_args

from extraction.grounding.places import gazetteer
from extraction.reading.timestamps import read_timestamp
from extraction.records import Mention, Period, Place, Status
from kg.cookbook.arguments import find_class
from kg.cookbook.places import find_place
from kg.corrections.records import NewFigure
from kg.nesting import is_specific
from kg.stores.embedded import EmbeddedStore
from kg.timing import stated_period
from ontology.errors import StormChainError
from ontology.schema import CYCLONE, EventClass, Schema

_LONGEST_NAME = 60


def read_class(words: str, schema: Schema) -> EventClass:
    try:
        kind = schema.classes.get(find_class(words.strip(), schema))
    except ValueError as error:
        raise StormChainError(f"There is no class {words}. {error}") from None
    if not kind or kind.name == CYCLONE:
        raise StormChainError(f"An event cannot become {words}. Give another hazard, impact or response.")
    return kind


def class_lineage(kind: EventClass, schema: Schema) -> tuple[str, ...]:
    """Its label finds a class that is renamed, and its ancestors stand in for one that is removed."""
    kinds = [kind, *(schema.classes[name] for name in kind.ancestors if name in schema.classes)]
    return tuple(name for each in kinds for name in (each.name, each.label_zh))


def read_place(words: str, store: EmbeddedStore) -> Place | None:
    """A division, or a road or spot that the graph has."""
    if not (name := words.strip()):
        return None
    known = {row["id"]: row["name"] for row in store.query("MATCH (p:Place) RETURN p.id AS id, p.name AS name").rows}
    spots = [code for code in known if known[code] == name and is_specific(gazetteer().place(code))]
    if len(spots) > 1:
        raise StormChainError(f"{name} may be {' or '.join(spots[:4])}. Give one of those.")
    return gazetteer().place(spots[0] if spots else find_place(name, known))


def read_period(words: str) -> Period | None:
    """A day, a moment, or a run from one to another written with two full stops."""
    if not words.strip():
        return None
    first, _, last = words.partition("..")
    start, end = read_moment(first), read_moment(last := last or first)
    if end.time() == time.min and ":" not in last:
        end = datetime.combine(end, time(23, 59, 59))
    period = Period(start, end)
    if end < start or not stated_period(Mention(span=0, kind="", status="occurred", time=period)):
        raise StormChainError(f"{words} dates no event. Give the start first, and an end within six days of it.")
    return period


def read_moment(words: str) -> datetime:
    try:
        return read_timestamp(words)
    except ValueError:
        raise StormChainError(f"Cannot read the time {words}. Write it as 2018-09-16 or 2018-09-16 17:00.") from None


def read_status(words: str) -> Status:
    if words not in get_args(Status):
        raise StormChainError(f"There is no status {words}. Give one of {', '.join(get_args(Status))}.")
    return cast(Status, words)


def read_figure(words: str, value: float | None, kind: EventClass, shown: dict[str, float]) -> NewFigure:
    names = {label: measured.name for measured in kind.properties for label in (measured.label_zh, measured.name)}
    if words not in names:
        offered = ", ".join(f"{measured.name} ({measured.unit})" for measured in kind.properties) or "none"
        raise StormChainError(f"{kind.name} has no property {words}. It has {offered}.")
    if value is not None and not (isinstance(value, int | float) and math.isfinite(value)):
        raise StormChainError(f"{words} cannot be {value}. Give a number.")
    if value and value < 0 and any(p.cumulative for p in kind.properties if p.name == names[words]):
        raise StormChainError(f"{words} cannot be {value:g}. Give a number from 0 up.")
    return NewFigure(names[words], shown.get(names[words]), None if value is None else float(value))


def read_name(words: str) -> str:
    name = " ".join(words.split())
    if not (name and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise StormChainError(f"Give the disaster a name of 1 to {_LONGEST_NAME} printable characters.")
    return name
