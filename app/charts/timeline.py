"""Events in time: a lane for each element, a row for each class, and a column for the undated."""

from collections import defaultdict
from datetime import date, datetime, time, timedelta
from math import ceil, log
from typing import NamedTuple

from markupsafe import Markup

from app import outline, wording
from app.charts import canvas
from app.charts.canvas import COLOURS, MUTED, WIDTH, Room, box, disc, haloed, line, text
from app.language import _, label, term
from app.markup import Content, on_click, tag
from kg.views.chain import Chain, ChainEvent
from kg.views.selection import Pick
from ontology.schema import LANDFALL, Schema

_LEFT, _RIGHT, _UNDATED, _TOP, _ROW = 240, WIDTH - 110, WIDTH - 34, 88, 19
_OUTSIDE = 22  # how far beyond the axis the earlier and later events stand
_MOST_SLOTS, _MOST_SHOWN, _MOST_LINKS = 56, 14, 400
_DAY = timedelta(days=1)


class _Axis(NamedTuple):
    start: datetime
    days: int

    def x(self, when: datetime) -> float:
        return _LEFT + (_RIGHT - _LEFT) * min(max((when - self.start) / (_DAY * self.days), 0), 1)

    def slot(self, when: datetime | None) -> float:
        """Events too close to tell apart share a mark. A day with no clock time stands at its noon."""
        if when is None:
            return _UNDATED
        if not self.start <= when < self.start + _DAY * self.days:
            return _LEFT - _OUTSIDE if when < self.start else _RIGHT + _OUTSIDE
        hours = next(
            (n for n in (1, 3, 6, 12) if self.days * 24 / n <= _MOST_SLOTS), 24 * ceil(self.days / _MOST_SLOTS)
        )
        step, shown = timedelta(hours=hours), when + _DAY / 2 if when.time() == time.min else when
        return self.x(self.start + step * ((shown - self.start) // step + 0.5))


class _Mark(NamedTuple):
    kind: str
    x: float
    y: float

    def __str__(self) -> str:
        return f"{self.x:.0f}-{self.y:.0f}"


def timeline(chain: Chain, schema: Schema, days: tuple[date, date] | None = None) -> Markup:
    first, last = days or outline.busy_days(chain) or (date.min, date.min)
    axis = _Axis(datetime.combine(first, time.min), (last - first).days + 1)
    names = outline.in_lanes(outline.events_by_class(chain), schema)
    lanes = list(dict.fromkeys(outline.lane(name, schema) for name in names))
    rows = {n: _TOP + (i + 0.5) * _ROW + 8 * lanes.index(outline.lane(n, schema)) for i, n in enumerate(names)}
    bottom = max(rows.values(), default=_TOP) + _ROW / 2
    marks = {event.id: _Mark(event.type, axis.slot(event.start_time), rows[event.type]) for event in chain.events}
    groups: dict[_Mark, list[ChainEvent]] = defaultdict(list)
    for event in chain.events:
        groups[marks[event.id]].append(event)
    return canvas.picture(
        WIDTH,
        bottom + 6,
        _("Timeline"),
        canvas.key(2, 10, [], links=True),
        text(WIDTH, 10, _("A larger dot has more reports. Times are Beijing time."), 11.5, "end", fill=MUTED),
        (_lane(lane, {n: y for n, y in rows.items() if outline.lane(n, schema) == lane}, schema) for lane in lanes),
        [_calendar(chain, axis, bottom), _landfalls(chain, axis, bottom)] if first != date.min else None,
        box(_UNDATED - 34, _TOP - 22, 68, bottom - _TOP + 22, MUTED, fill_opacity=0.09, rx=4),
        text(_UNDATED, _TOP - 11, term("undated"), 11.5, "middle", fill=MUTED),
        _links(chain, marks, groups, schema),
        (_mark(mark, events, axis, schema) for mark, events in groups.items()),
    )


def _lane(lane: str, rows: dict[str, float], schema: Schema) -> Content:
    (strong, tint), top = COLOURS[lane], min(rows.values()) - _ROW / 2
    return [
        box(0, top, WIDTH, len(rows) * _ROW, tint, fill_opacity=0.45, rx=4),
        text(8, top + _ROW / 2, term(lane), 11.5, fill=strong, font_weight=600),
        (
            text(_LEFT - 40, y, canvas.shortened(label(schema.classes[name]), 150, 11.5), 11.5, "end")
            for name, y in rows.items()
        ),
    ]


def _calendar(chain: Chain, axis: _Axis, bottom: float) -> Content:
    """The days, and the phases above them."""
    drawn: list[Content] = [text(_LEFT - _OUTSIDE, _TOP - 11, _("earlier"), 10, "middle", fill=MUTED)]
    drawn.append(text(_RIGHT + _OUTSIDE, _TOP - 11, _("later"), 10, "middle", fill=MUTED))
    every = ceil(axis.days / 16)
    for day in (axis.start + _DAY * n for n in range(0, axis.days, every)):
        drawn += [line(axis.x(day), _TOP - 18, axis.x(day), bottom, "#d5dae1")]
        drawn += [text(axis.x(day) + 4, _TOP - 11, f"{day:%m-%d}", 11) if axis.x(day) < _RIGHT - 36 else None]
    drawn.append(line(_RIGHT, _TOP - 18, _RIGHT, bottom, "#d5dae1"))
    if (begins := chain.disaster.during_start) and (ends := chain.disaster.during_end):
        edges = [_LEFT, axis.x(begins), axis.x(ends), _RIGHT]
        for phase, left, right in zip(("before", "during", "after"), edges, edges[1:], strict=False):
            if right - left > 36:
                drawn.append(
                    box(left + 1, 48, right - left - 2, 18, "#c8d1e0" if phase == "during" else "#eef1f5", rx=3)
                )
                drawn.append(text((left + right) / 2, 57, term(phase), 11.5, "middle"))
    return drawn


def _landfalls(chain: Chain, axis: _Axis, bottom: float) -> Content:
    room, blue, end = Room(WIDTH, 46), COLOURS["typhoon"][0], axis.start + _DAY * axis.days
    steps = [step for step in outline.milestones(chain) if step.action == LANDFALL and axis.start <= step.time < end]
    for step in steps:
        room.reserve(axis.x(step.time), 38, 6, 6)
    drawn: list[Content] = []
    for step in sorted(steps, key=lambda step: -step.sources):
        x, words = axis.x(step.time), wording.joined(term(LANDFALL), step.place, wording.moment(step.time))
        drawn += [line(x, 38, x, 47, blue), line(x, _TOP - 3, x, bottom, blue, stroke_width=1.4)]
        drawn += [disc(x, 38, 3.5, blue, tag("title", words)), room.label(x, 38, 5, words, fill=blue)]
    return drawn


def _pick(mark: _Mark, events: list[ChainEvent], cause: str | None = None) -> Pick:
    starts = [event.start_time for event in events if event.start_time]
    since, until = min(starts, default=None), max(starts, default=None)
    if len(events) == 1:
        return Pick(event=events[0].id, cause=cause)
    return Pick(kind=mark.kind, since=since, until=until, undated=not starts, cause=cause)


def _mark(mark: _Mark, events: list[ChainEvent], axis: _Axis, schema: Schema) -> Content:
    """The bar is the length of its best attested event."""
    colour, best = COLOURS[outline.lane(mark.kind, schema)][0], events[0]
    hints = [wording.joined(e.place, wording.event_title(e), wording.when(e)) for e in events[:4]]
    radius = min(2.6 + 1.3 * log(sum(event.sources for event in events)), _ROW / 2)
    ends = axis.x(best.end_time) if best.end_time and best.sources > 1 else 0
    return tag(
        "g",
        tag("title", "\n".join([wording.counted(len(events), "event"), *hints])),
        line(mark.x, mark.y, ends, mark.y, colour, stroke_width=3, opacity=0.25, pointer_events="none")
        if ends > mark.x
        else None,
        disc(
            mark.x, mark.y, radius, colour if best.start_time else "#fff", stroke="#fff" if best.start_time else colour
        ),
        haloed(mark.x + radius + 3, mark.y, str(len(events)), 10, fill=MUTED) if mark.x == _UNDATED else None,
        data_node=mark,
        **on_click(_pick(mark, events)),
    )


def _links(chain: Chain, marks: dict[str, _Mark], groups: dict[_Mark, list[ChainEvent]], schema: Schema) -> Content:
    """The best attested between dated events are shown, and the rest when the pointer is on one of their ends."""
    sources: dict[tuple[_Mark, _Mark], int] = defaultdict(int)
    for joining in chain.links:
        sources[marks[joining.cause], marks[joining.effect]] += joining.sources

    def telling(ends: tuple[_Mark, _Mark]) -> bool:
        return all(_LEFT < end.x < _RIGHT for end in ends) and outline.lane(ends[0].kind, schema) != "typhoon"

    ranked = sorted(sources, key=lambda ends: (not telling(ends), -sources[ends]))[:_MOST_LINKS]
    return [
        canvas.link(
            _bow(a, b),
            sources[a, b],
            wording.link_title(a.kind, b.kind, schema),
            scale=0.8,
            opacity=0.55,
            display=None if n < _MOST_SHOWN and (telling((a, b)) or len(ranked) <= _MOST_SHOWN) else "none",
            data_ends=f"{a} {b}",
            **on_click(_pick(b, groups[b], a.kind)),
        )
        for n, (a, b) in enumerate(ranked)
    ]


def _bow(a: _Mark, b: _Mark) -> str:
    bulge = max(a.x, b.x) + 8 + abs(a.y - b.y) / 7
    return f"M{a.x:.0f} {a.y:.0f}Q{bulge:.0f} {(a.y + b.y) / 2:.0f} {b.x:.0f} {b.y:.0f}"
