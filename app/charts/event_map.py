"""Events by class on a map, with the cyclone's track. A mark's shape says how exact its point is."""

from collections import Counter
from datetime import date
from math import pi

from markupsafe import Markup

from app import outline, wording
from app.charts import canvas
from app.charts.base_map import CHINA, LOCATOR, Frame, base_map, margins
from app.charts.boundaries import Box, extent
from app.charts.canvas import COLOURS, INK, MUTED, OTHER, SERIES, WIDTH, Room, box, disc, haloed, line, text
from app.language import _, label, term
from app.markup import Content, on_click, tag
from kg.views.chain import Chain
from kg.views.places import AREAS
from kg.views.selection import Pick
from kg.views.sites import Site, depth, sites, track
from ontology.schema import LANDFALL, Schema

_MAP, _HEIGHT = WIDTH - 230, 590
_MOST_SITES, _MOST_NAMED, _ALWAYS_NAMED, _STRAY = 400, 70, 6, 0.08
_BLUE = COLOURS["typhoon"][0]


def event_map(
    chain: Chain,
    schema: Schema,
    *,
    level: str,
    around: Box,
    chosen: str | None = None,
    days: tuple[date, date] | None = None,
    tiles: str | None = None,
) -> Markup:
    frame, room = Frame(around, _MAP, _HEIGHT), Room(_MAP, _HEIGHT)
    shown = [site for site in sites(chain, level) if frame.shows(site.lon, site.lat, site.lon, site.lat)][:_MOST_SITES]
    reports = _by_class(shown)
    # There are few colours, and what the storm did comes before what was done about it.
    ranked = sorted(reports, key=lambda name: (outline.lane(name, schema) == "response", -reports[name]))
    colours = dict(zip(ranked, SERIES, strict=False))
    most = max((site.reports for site in shown), default=1)
    marks = [(site, *frame.point(site.lon, site.lat), 5 + 15 * (site.reports / max(most, 8)) ** 0.5) for site in shown]
    room.reserve(_MAP - LOCATOR / 2, _HEIGHT - LOCATOR / 2, LOCATOR + 16, LOCATOR + 16)
    for _at, x, y, radius in marks:
        room.reserve(x, y, radius * 1.7, radius * 1.7)
    room.reserve(200, _HEIGHT - 18, 400, 36)
    course = _track(chain, frame, room, days)
    return canvas.picture(
        WIDTH,
        _HEIGHT,
        _("Map"),
        tag(
            "svg",
            base_map(frame, chosen=chosen, tiles=tiles),
            (_site(*mark, level, colours, schema) for mark in marks),
            course,
            [
                room.label(x, y, radius, name) or (haloed(x, y, name, 11.5, "middle") if n < _ALWAYS_NAMED else None)
                for n, (site, x, y, radius) in enumerate(marks[:_MOST_NAMED])
                for name in [canvas.shortened(site.place.name, 130)]
            ],
            margins(frame, tiles=tiles),
            width=_MAP,
            height=_HEIGHT,
        ),
        _legend(
            colours, reports, len(chain.events) - sum(len(site.events) for site in shown), schema, bool(chain.course)
        ),
    )


def framing(chain: Chain, chosen: str | None = None, *, everything: bool = False) -> Box:
    """The chosen division, or else most of the reports in China: a few stray ones must not shrink the rest to a dot."""
    if chosen and not everything and (division := extent(chosen)):
        return _padded(division, 0)
    placed = sites(chain, "spot")
    near = [site for site in placed if site.place.level not in ("country", "sea")]
    points = [(site.lon, site.lat, site.reports) for site in (near if near and not everything else placed)]
    points += [(step.lon, step.lat, 1) for step in track(chain) if everything and step.lon and step.lat]
    if not points:
        return CHINA
    stray = 0 if everything else _STRAY
    west, east = outline.bulk([(lon, weight) for lon, _lat, weight in points], stray)
    south, north = outline.bulk([(lat, weight) for _lon, lat, weight in points], stray)
    return _padded((west, south, east, north), 0.5)


def _padded(around: Box, degrees: float) -> Box:
    west, south, east, north = around
    margin = degrees + max(east - west, north - south) * 0.06
    return west - margin, max(south - margin, -80), east + margin, min(north + margin, 80)


def fitting_level(around: Box) -> str:
    degrees = max(around[2] - around[0], (around[3] - around[1]) * _MAP / _HEIGHT)
    return "province" if degrees > 24 else "city" if degrees > 6 else "county" if degrees > 2.5 else "spot"


def _by_class(shown: list[Site]) -> Counter[str]:
    reports: Counter[str] = Counter()
    for event in (event for site in shown for event in site.events):
        reports[event.type] += event.sources
    return reports


def _site(
    site: Site, x: float, y: float, radius: float, level: str, colours: dict[str, str], schema: Schema
) -> Content:
    """A ring for an area's centre, and a full disc for a point of its own."""
    place, reports = site.place, _by_class([site])
    exact, wider = place.level not in AREAS, depth(place.level) < min(depth(level), depth("township"))
    middle, thickness = (radius / 2, radius) if exact else (radius * 0.74, radius * 0.52)
    around, done, slices = 2 * pi * middle, 0.0, []
    for name, colour in colours.items():
        if share := around * reports[name] / site.reports:
            dashes = {"stroke_dasharray": f"{share:.1f} {around:.1f}", "stroke_dashoffset": -done}
            slices.append(disc(x, y, middle, "none", stroke=colour, **dashes))
            done += share
    precision = _("At its own point") if exact else _("Somewhere in this {level}", level=term(place.level))
    hints = (f"{label(schema.classes[name])} {count:,}" for name, count in reports.most_common(6))
    return tag(
        "g",
        tag("title", "\n".join([place.name, precision, *hints])),
        disc(x, y, radius + 0.8, "#fff", stroke=INK if exact else None, stroke_width=1.2),
        disc(x, y, radius + 3.5, "none", stroke=MUTED, stroke_width=1, stroke_dasharray="2 2") if wider else None,
        disc(x, y, middle, "none", stroke=OTHER),
        slices,
        stroke_width=thickness,
        **on_click(Pick(site=place.id, level=level)),
    )


def _track(chain: Chain, frame: Frame, room: Room, days: tuple[date, date] | None) -> Content:
    steps = [(step, frame.point(step.lon, step.lat)) for step in track(chain) if step.lon and step.lat]
    points = " ".join(f"{x:.0f},{y:.0f}" for _step, (x, y) in steps)
    reported = bool(steps) and steps[0][0].basis != "best_track"
    drawn: list[Content] = [
        tag("polyline", points=points, fill="none", stroke=_BLUE, stroke_width=2, stroke_opacity=0.6,
            stroke_dasharray=canvas.DASHES if reported else None, pointer_events="none")
    ]  # fmt: skip
    for step in (step for step in outline.milestones(chain) if step.action == LANDFALL):
        if step.lon and step.lat and step.precision not in ("country", "sea", "province"):
            x, y = frame.point(step.lon, step.lat)
            hint = tag("title", " ".join(wording.course_step(step)))
            drawn.append(tag("path", hint, d=f"M{x:.0f} {y - 9:.0f}l8 14h-16z", fill=_BLUE, stroke="#fff"))
            room.reserve(x, y, 18, 18)
            drawn.append(room.label(x, y, 10, f"{term(LANDFALL)} {wording.moment(step.time)}", fill=_BLUE))
    labelled = set()
    for step, (x, y) in steps:
        if step.action != LANDFALL and (not days or days[0] <= step.time.date() <= days[1]):
            hint = tag("title", " ".join(wording.course_step(step)))
            drawn.append(disc(x, y, 3.5, _BLUE if step.precision == "coordinates" else "#fff", hint, stroke=_BLUE))
            if step.time.date() not in labelled and (
                words := room.label(x, y, 5, wording.moment(step.time), 10, _BLUE)
            ):
                labelled.add(step.time.date())
                drawn.append(words)
    return drawn


def _legend(colours: dict[str, str], reports: Counter[str], elsewhere: int, schema: Schema, cyclone: bool) -> Content:
    x = _MAP + 24
    rows: list[tuple[Content, str, str]] = [
        (box(-5, -5, 10, 10, colour, rx=2), label(schema.classes[name]), f"{reports[name]:,}")
        for name, colour in colours.items()
    ]
    if rest := sum(count for name, count in reports.items() if name not in colours):
        rows.append((box(-5, -5, 10, 10, OTHER, rx=2), _("Other classes"), f"{rest:,}"))
    ring = disc(0, 0, 5, "#fff", stroke=OTHER, stroke_width=3.5)
    rows += [
        (None, "", ""),
        (disc(0, 0, 6, OTHER, stroke=INK), _("At its own point"), ""),
        (ring, _("At an area's centre"), ""),
        ([ring, disc(0, 0, 9.5, "none", stroke=MUTED, stroke_dasharray="2 2")], _("Only a wider area is known"), ""),
    ]
    course: list[tuple[Content, str, str]] = [
        (None, "", ""),
        (line(-9, 0, 9, 0, _BLUE, stroke_width=2), _("Best track"), ""),
        (line(-9, 0, 9, 0, _BLUE, stroke_width=2, stroke_dasharray=canvas.DASHES), _("Track as reported"), ""),
        (tag("path", d="M0 -7l7 12h-14z", fill=_BLUE), term(LANDFALL).capitalize(), ""),
    ]
    rows += [*(course if cyclone else ()), (None, "", ""), (None, _("Events not drawn"), f"{elsewhere:,}")]
    return [
        text(x - 6, 10, _("Reports by class"), 12.5, font_weight=600),
        (
            tag(
                "g",
                symbol,
                text(16, 0, canvas.shortened(name, 150 if count else 190), 12),
                text(WIDTH - x - 2, 0, count, 11.5, "end", fill=MUTED),
                transform=f"translate({x} {36 + 23 * n})",
            )
            for n, (symbol, name, count) in enumerate(rows)
        ),
    ]
