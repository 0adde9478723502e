"""Counts, dates, figures and the parts of a chain, as people read them."""

from collections.abc import Iterable
from datetime import datetime, time
from itertools import groupby

import msgspec

from app.outline import Loss
from kg.views.chain import ChainEvent, CourseStep, Figure
from kg.views.disasters import DisasterRow
from ontology.schema import EventClass, Schema

_BOUNDS = {"exact": "", "about": "≈", "over": ">", "under": "<"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(*details: str | None) -> str:
    return " · ".join(filter(None, details))


def cell(value: object) -> str:
    """A value of a query's answer: text as it is, and anything else as JSON."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else value if isinstance(value, str) else msgspec.json.encode(value).decode()


def is_numeric(column: Iterable[object]) -> bool:
    return all(value is None or type(value) in (int, float) for value in column)


def moment(when: datetime) -> str:
    """Without its year, and without the clock where the text gave only the day."""
    return when.strftime("%m-%d" if when.time() in (time.min, time(23, 59, 59)) else "%m-%d %H:%M")


def period(start: datetime, end: datetime) -> str:
    """An instant in full; anything longer by its days."""
    if start == end:
        return moment(start)
    return f"{start:%m-%d}" if start.date() == end.date() else f"{start:%m-%d} to {end:%m-%d}"


def dates(start: datetime | None, end: datetime | None) -> str:
    return f"{start.year}-{period(start, end)}" if start and end else "undated"


def figure(latest: Figure) -> str:
    amount = "–".join(_number(value) for value in (latest.low, latest.value) if value is not None)
    return f"{latest.property.replace('_', ' ')} {_BOUNDS[latest.bound]}{amount}{latest.unit}"


def overview(disaster: DisasterRow) -> str:
    counts = counted(disaster.documents, "text"), counted(disaster.events, "event")
    brought = disaster.brought_by and f"brought by {disaster.brought_by}"
    return joined(disaster.kind, dates(disaster.start_time, disaster.end_time), *counts, brought)


def course_step(step: CourseStep) -> tuple[str, str]:
    readings = ((step.wind_force, "级"), (step.wind_speed, "米/秒"), (step.pressure, "百帕"))
    strength = [step.grade and step.grade.replace("_", " "), *(f"{n:g}{unit}" for n, unit in readings if n)]
    title = f"{period(step.time, step.end_time):11}  {(step.action or '').replace('_', ' ')}"
    return title, joined(step.place, *strength, counted(step.sources, "source"))


def losses(local: list[Loss], schema: Schema) -> tuple[str, str]:
    """One place and its figures. Figures in a row that share an as-of time give it once."""
    phrases = []
    for as_of, alike in groupby(local, key=lambda loss: loss.figure.as_of):
        stated = ", ".join(_loss(loss, schema) for loss in alike)
        phrases.append(stated + (f" (as of {moment(as_of)})" if as_of else ""))
    event = local[0].event
    return f"{event.place}{' (abroad)' if event.abroad else ''}", joined(*phrases)


def _loss(loss: Loss, schema: Schema) -> str:
    """Crops have an economic loss too, which must not pass for the whole."""
    own, words = schema.classes[loss.event.type].label_en.lower(), figure(loss.figure)
    owners = sum(any(p.name == loss.figure.property for p in kind.properties) for kind in schema.classes.values())
    return words if owners == 1 or words.startswith(own) else f"{own}: {words}"


def class_title(kind: EventClass) -> str:
    return f"{kind.label_zh} {kind.label_en}"


def event_title(event: ChainEvent) -> str:
    return f"{event.name} {event.level}" if event.level and event.level not in event.name else event.name


def when(event: ChainEvent) -> str:
    """With no stated time, all that is known is that it came before its first report."""
    if event.start_time and event.end_time:
        return period(event.start_time, event.end_time)
    return f"by {event.first_reported:%m-%d}" if event.first_reported else "undated"


def _number(value: float) -> str:
    for size, word in ((1e8, "亿"), (1e4, "万")):
        if value >= size and round(value) % (size / 100) == 0:
            return f"{value / size:g}{word}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")
