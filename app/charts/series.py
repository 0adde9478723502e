"""Counts and figures over time."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from math import ceil, floor, log10

from markupsafe import Markup

from app import wording
from app.charts.canvas import COLOURS, MUTED, Room, box, disc, key, line, picture, text
from app.language import _, term
from app.markup import Content, on_click, tag
from kg.views.chain import Figure
from kg.views.selection import Pick

_LEFT, _TOP, _FOOT = 46, 30, 22
_MOST_COLUMNS = 90


def daily(
    title: str, days: Mapping[date, Mapping[str, float]], colours: Mapping[str, str], *, width: int, height: int = 230
) -> Markup:
    """Stacked columns. Over a long time a column stands for several days, and shows the busiest of them."""
    first, floor_y = min(days), height - _FOOT
    span = ceil(((max(days) - first).days + 1) / _MOST_COLUMNS)
    count = (max(days) - first).days // span + 1
    busiest = {(day - first).days // span: day for day in sorted(days, key=lambda day: sum(days[day].values()))}
    pitch = min((width - _LEFT) / count, 90)
    grid, scale = _grid(max(sum(parts.values()) for parts in days.values()), width, floor_y)
    drawn: list[Content] = []
    for column, day in busiest.items():
        y = float(floor_y)
        for name, colour in colours.items():
            if value := days[day].get(name):
                y -= value * scale
                hint = tag("title", f"{day} {term(name)} {wording.number(value)}")
                drawn.append(box(_LEFT + (column + 0.1) * pitch, y, pitch * 0.8, value * scale, colour, hint))
    form = "%m-%d" if span == 1 else "%Y-%m-%d"
    for column in range(0, count, ceil((46 if span == 1 else 84) / pitch)):
        if (x := _LEFT + (column + 0.5) * pitch) < width - 16:
            drawn.append(text(x, floor_y + 12, (first + timedelta(column * span)).strftime(form), 11, "middle"))
    used = [(colour, term(name)) for name, colour in colours.items() if any(parts.get(name) for parts in days.values())]
    return picture(width, height, title, key(2, 9, used), grid, drawn)


def history(event: str, figures: Sequence[Figure], *, width: int = 330, height: int = 140) -> Markup:
    """One property's figures by their as-of times. The one that stands is filled, and parts are left off the line."""
    dated = [(figure.as_of, figure) for figure in figures if figure.as_of]
    first, last, floor_y = dated[0][0], dated[-1][0], height - _FOOT
    grid, scale = _grid(max(figure.value for figure in figures), width, floor_y, top=16)
    red, room = COLOURS["impact"][0], Room(width, floor_y)

    def point(when: datetime, figure: Figure) -> tuple[float, float]:
        along = (when - first) / (last - first) if last > first else 0.5
        return _LEFT + 14 + (width - _LEFT - 28) * along, floor_y - figure.value * scale

    whole = " ".join("{:.0f},{:.0f}".format(*point(when, figure)) for when, figure in dated if not figure.partial)
    return picture(
        width,
        height,
        _("Figures over time"),
        grid,
        tag("polyline", points=whole, fill="none", stroke=red, stroke_opacity=0.4),
        (
            disc(
                *point(when, figure),
                4,
                red if figure.latest else "#fff",
                tag("title", wording.joined(wording.amount(figure), wording.as_of(figure))),
                stroke=MUTED if figure.partial else red,
                **on_click(Pick(event=event, figure=figure.key)),
            )
            for when, figure in dated
        ),
        (room.label(*point(when, f), 5, wording.amount(f), fill=red) for when, f in dated if f.latest),
        text(_LEFT, floor_y + 12, wording.moment(first), 10.5, fill=MUTED),
        text(width, floor_y + 12, wording.moment(last), 10.5, "end", fill=MUTED),
    )


def _grid(most: float, width: float, floor_y: float, top: float = _TOP) -> tuple[Content, float]:
    """Lines at round values, and the pixels to a unit."""
    most = most or 1
    power = 10 ** floor(log10(most / 4))
    step = next(n * power for n in (1, 2, 5, 10) if most / (n * power) <= 4)
    step = max(step, 1) if float(most).is_integer() else step
    scale = (floor_y - top) / (ceil(most / step) * step)
    lines = [(n * step, floor_y - n * step * scale) for n in range(ceil(most / step) + 1)]
    return [
        (line(_LEFT, y, width, y), text(_LEFT - 5, y, wording.number(value), 10.5, "end", fill=MUTED))
        for value, y in lines
    ], scale
