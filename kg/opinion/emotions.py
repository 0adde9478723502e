"""Count the eight emotions by day, phase, voice, place or event."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, Literal, get_args

import pandas as pd

from kg.exports.index import Index
from kg.graph import Node
from kg.opinion.tallies import EMOTIONS
from kg.opinion.texts import Phase, Text
from kg.opinion.voices import Voice

Breakdown = Literal["day", "phase", "voice", "district", "township", "type", "event"]
TALLIED = ("day", "phase", "voice")

_KEYS = {"district": ["district", "code"], "township": ["township", "code"], "event": ["event", "type", "place", "id"]}
_LEVELS = {"district": "county", "township": "township"}


def sum_emotions(tallies: pd.DataFrame, by: Breakdown) -> pd.DataFrame:
    """By day, phase or voice, each in its own order."""
    sums = tallies.groupby(by)[list(EMOTIONS)].sum()
    if by != "day":
        sums = sums.reindex(pd.Index(get_args(Phase if by == "phase" else Voice), name=by), fill_value=0)
    sums.insert(0, "texts", sums.sum(axis=1))
    return sums[sums["texts"] > 0].reset_index()


def count_emotions(texts: Iterable[Text], by: Breakdown, index: Index) -> pd.DataFrame:
    """By place or event, with the most texts first. A text counts once in a row."""
    counts: dict[tuple[Any, ...], Counter[object]] = defaultdict(Counter)
    for text in texts:
        if emotion := text.node.properties.get("emotion"):
            for group in set(_groups(text, by, index)):
                counts[group][emotion] += 1
    groups = sorted(counts, key=lambda group: (-counts[group].total(), group[-1]))
    rows = [(*group, counts[group].total(), *(counts[group][emotion] for emotion in EMOTIONS)) for group in groups]
    return pd.DataFrame(rows, columns=[*_KEYS.get(by, [by]), "texts", *EMOTIONS])


def full_name(event: Node, index: Index) -> str:
    """With its place, or else its disaster, since each has a 暴雨 of its own."""
    [disaster], name = index.targets(event, "PART_OF"), str(event.properties["name"])
    setting = _place_name(event, index) or disaster.properties["name"]
    return name if setting == name else f"{setting} {name}"


def _place_name(event: Node, index: Index) -> str | None:
    return next((str(place.properties["name"]) for place in index.targets(event, "LOCATED_IN")), None)


def _groups(text: Text, by: Breakdown, index: Index) -> Iterable[tuple[object, ...]]:
    if by == "type":
        return ((event.properties["type"],) for event in text.events)
    if by == "event":
        return ((e.properties["name"], e.properties["type"], _place_name(e, index), e.key) for e in text.events)
    around = (place.properties for named in text.places for place in (named, *index.places(named)))
    return ((place["name"], place["id"]) for place in around if place["level"] == _LEVELS[by])
