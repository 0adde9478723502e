"""Counts, dates and figures as people read them."""

from datetime import datetime, time

from kg.views.chain import LatestFigure

_BOUNDS = {"exact": "", "about": "≈", "over": ">", "under": "<"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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


def figure(latest: LatestFigure) -> str:
    amount = "–".join(_number(value) for value in (latest.low, latest.value) if value is not None)
    return f"{latest.property.replace('_', ' ')} {_BOUNDS[latest.bound]}{amount}{latest.unit}"


def _number(value: float) -> str:
    for size, word in ((1e8, "亿"), (1e4, "万")):
        if value >= size and round(value) % (size / 100) == 0:
            return f"{value / size:g}{word}"
    return f"{value:,.2f}".rstrip("0").rstrip(".")
