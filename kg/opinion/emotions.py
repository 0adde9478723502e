"""Count the eight emotions by day, phase, voice, place or event."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime, time
from typing import Any, Literal, get_args

import pandas as pd

from extraction.records import Emotion
from kg.exports.index import Index
from kg.graph import Node
from kg.opinion.texts import Phase, Text

Breakdown = Literal["day", "phase", "voice", "district", "township", "type", "event"]
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)

_KEYS = {"district": ["district", "code"], "township": ["township", "code"], "event": ["event", "type", "place", "id"]}
_LEVELS = {"district": "county", "township": "township"}


def count_emotions(phases: Mapping[Text, Phase], by: Breakdown, index: Index) -> pd.DataFrame:
    """Days and phases come in order, and the rest with the most texts first. A text counts once in a row."""
    counts: dict[tuple[Any, ...], Counter[object]] = defaultdict(Counter)
    for text, phase in phases.items():
        if emotion := text.node.properties.get("emotion"):
            for group in set(_groups(text, phase, by, index)):
                counts[group][emotion] += 1
    if by == "day":
        groups = sorted(counts)
    elif by == "phase":
        groups = [(phase,) for phase in get_args(Phase) if (phase,) in counts]
    else:
        groups = sorted(counts, key=lambda group: (-counts[group].total(), group[-1]))
    rows = [(*group, counts[group].total(), *(counts[group][emotion] for emotion in EMOTIONS)) for group in groups]
    return pd.DataFrame(rows, columns=[*_KEYS.get(by, [by]), "texts", *EMOTIONS])


def place_name(event: Node, index: Index) -> str | None:
    return next((str(place.properties["name"]) for place in index.targets(event, "LOCATED_IN")), None)


def _groups(text: Text, phase: Phase, by: Breakdown, index: Index) -> Iterable[tuple[object, ...]]:
    match by:
        case "day":
            return [(datetime.combine(text.time, time.min),)] if text.time else []
        case "phase":
            return [(phase,)]
        case "voice":
            return [(text.voice,)]
        case "type":
            return ((event.properties["type"],) for event in text.events)
        case "event":
            return ((e.properties["name"], e.properties["type"], place_name(e, index), e.key) for e in text.events)
        case _:
            around = (place.properties for named in text.places for place in (named, *index.places(named)))
            return ((place["name"], place["id"]) for place in around if place["level"] == _LEVELS[by])
