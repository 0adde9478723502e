"""Counts, dates, figures and the parts of a chain, as people read them."""

from collections.abc import Iterable
from datetime import datetime, time
from itertools import groupby

import msgspec

from app.language import _, label, language, term, translated
from app.outline import Loss
from extraction.records import Measure
from kg.views.chain import ChainEvent, ClassLink, CourseStep, Figure
from kg.views.disasters import DisasterRow
from ontology.schema import EventClass, Schema

_BOUNDS = {"exact": "", "about": "≈", "over": ">", "under": "<"}
_LARGE = {"zh": ((1e8, "亿"), (1e4, "万")), "en": ((1e9, " bn"), (1e6, " million"))}
# A figure's label already says what a measure word counts.
_ENGLISH_UNITS = dict.fromkeys(["人", "户", "条", "处", "辆", "艘", "座", "棵", "件", "列", "架次", "级"], "")
_ENGLISH_UNITS |= {
    "元": " yuan",
    "间": " rooms",
    "公顷": " ha",
    "毫米": " mm",
    "米": " m",
    "米/秒": " m/s",
    "百帕": " hPa",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {translated('counted', noun, noun if count == 1 else f'{noun}s')}"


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
    first, last = f"{start:%m-%d}", f"{end:%m-%d}"
    return first if start.date() == end.date() else _("{first} to {last}", first=first, last=last)


def dates(start: datetime | None, end: datetime | None) -> str:
    return f"{start.year}-{period(start, end)}" if start and end else term("undated")


def amount(stated: Figure | Measure, spoken: str | None = None) -> str:
    values = "–".join(number(value, spoken) for value in (stated.low, stated.value) if value is not None)
    unit = stated.unit if (spoken or language()) == "zh" else _ENGLISH_UNITS.get(stated.unit, stated.unit)
    return f"{_BOUNDS[stated.bound]}{values}{unit}"


def figure(latest: Figure) -> str:
    """For the terminal: the property as Cypher names it, and the amount as the texts write it."""
    return f"{latest.property.replace('_', ' ')} {amount(latest, 'zh')}"


def property_label(name: str, kind: EventClass) -> str:
    return next((label(measured) for measured in kind.properties if measured.name == name), name)


def as_of(stated: Figure, year: int | None = None) -> str | None:
    """With its own year where that is not `year`, as when a post recalls an earlier storm."""
    if not (when := stated.as_of):
        return None
    return _("as of {time}", time=moment(when) if year in (None, when.year) else f"{when.year}-{moment(when)}")


def overview(disaster: DisasterRow) -> str:
    counts = counted(disaster.documents, "text"), counted(disaster.events, "event")
    brought = disaster.brought_by and _("brought by {cyclone}", cyclone=disaster.brought_by)
    return joined(term(disaster.kind), dates(disaster.start_time, disaster.end_time), *counts, brought)


def course_step(step: CourseStep) -> tuple[str, str]:
    readings = ((step.wind_force, "级"), (step.wind_speed, "米/秒"), (step.pressure, "百帕"))
    strength = [step.grade and term(step.grade), *(f"{n:g}{unit}" for n, unit in readings if n)]
    title = f"{period(step.time, step.end_time):11}  {term(step.action or '')}"
    return title, joined(step.place, *strength, counted(step.sources, "source") if step.sources else None)


def losses(local: list[Loss], schema: Schema) -> tuple[str, str]:
    """One place and its figures. Figures in a row that share an as-of time give it once."""
    phrases = []
    for dated, alike in groupby(local, key=lambda loss: as_of(loss.figure)):
        stated = ", ".join(_loss(loss, schema) for loss in alike)
        phrases.append(stated + (f" ({dated})" if dated else ""))
    return where(local[0].event), joined(*phrases)


def where(event: ChainEvent) -> str:
    return _("{place} (abroad)", place=event.place) if event.abroad else event.place or ""


def loss_label(loss: Loss, schema: Schema) -> str:
    kind = schema.classes[loss.event.type]
    name = property_label(loss.figure.property, kind)
    return f"{label(kind)}: {name}" if _is_shared(loss, schema) and name.lower() != label(kind).lower() else name


def _loss(loss: Loss, schema: Schema) -> str:
    own, words = schema.classes[loss.event.type].label_en.lower(), figure(loss.figure)
    return f"{own}: {words}" if _is_shared(loss, schema) and not words.startswith(own) else words


def _is_shared(loss: Loss, schema: Schema) -> bool:
    """Crops have an economic loss too, which must not pass for the whole."""
    return sum(any(p.name == loss.figure.property for p in kind.properties) for kind in schema.classes.values()) > 1


def class_title(kind: EventClass) -> str:
    return f"{kind.label_zh} {kind.label_en}"


def link_title(cause: str, effect: str, schema: Schema) -> str:
    return f"{label(schema.classes[cause])} → {label(schema.classes[effect])}"


def link_basis(link: ClassLink) -> str:
    stated = _("stated by {sources}", sources=counted(link.sources, "source")) if link.stated else None
    return joined(stated, counted(link.inferred, "inferred link") if link.inferred else None)


def event_title(event: ChainEvent) -> str:
    return f"{event.name} {event.level}" if event.level and event.level not in event.name else event.name


def event_line(event: ChainEvent) -> str:
    return " ".join(filter(None, [event.place, event_title(event)]))


def when(event: ChainEvent) -> str:
    """With no stated time, all that is known is that it came before its first report."""
    if event.start_time and event.end_time:
        return period(event.start_time, event.end_time)
    return _("by {day}", day=f"{event.first_reported:%m-%d}") if event.first_reported else term("undated")


def number(value: float, spoken: str | None = None) -> str:
    """Shortened only where that loses nothing."""
    for size, word in _LARGE[spoken or language()]:
        if value >= size and round(value) % (size / 100) == 0:
            return f"{value / size:g}{word}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")
