"""Public opinion's tables as charts, for the page and the report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import Any

from app import outline, wording
from app.blocks.basics import bar, chip, notice, quiet, row, section, side_by_side, swatches, table, unbroken
from app.charts.canvas import COLOURS, EMOTIONS, SERIES
from app.charts.cloud import Word, cloud
from app.charts.series import daily
from app.language import _, label, term
from app.markup import Content, on_click, tag
from kg.views.chain import Chain
from kg.views.selection import Pick
from ontology.schema import Schema

Record = dict[str, Any]
# Gives the rows of one of `Opinion`'s tables, from its method's name and arguments.
Tables = Callable[..., list[Record]]

_STAGES = {"beginning": "#f0b84b", "outbreak": "#c4382d", "recurrence": "#e8792b", "slowdown": "#7fa8e6"}
_POLARITIES = {"positive": EMOTIONS["gratitude"], "neutral": EMOTIONS["neutral"], "negative": EMOTIONS["anger"]}
_HALF, _MOST_ROWS, _MOST_BURSTS, _MOST_CLOUDS, _STRAY = 600, 12, 25, 9, 0.02
_LEAD = timedelta(days=3)


def over_time(tables: Tables) -> Content:
    heat, felt = tables("heat"), tables("emotions", "day")
    if not heat:
        return notice(_("No text has a posting time, so nothing can be shown by day."))
    first, last = _busy_days(heat)
    heats = {day: {r["stage"]: r["heat"]} for r in heat if first <= (day := r["day"].date()) <= last}
    stages = (f"{term(r['stage'])} {wording.period(r['start'], r['end'])}" for r in tables("stages"))
    counted = _("Among {texts} with an emotion", texts=wording.counted(sum(r["texts"] for r in felt), "text"))
    uncounted = None if any(r["reposts"] or r["comments"] for r in heat) else _("The files have no repost counts.")
    return side_by_side(
        section(_("Emotions by day"), _stacked(_("Emotions by day"), felt, EMOTIONS, (first, last)), note=counted),
        section(
            _("Heat"), daily(_("Heat"), heats, _STAGES, width=_HALF), quiet(wording.joined(*stages)), note=uncounted
        ),
    )


def shares(heading: str, rows: list[Record], name: Callable[[Record], Content]) -> Content:
    lines = [row(name(r), bar({e: r[e] for e in EMOTIONS}, EMOTIONS), r["texts"]) for r in rows[:_MOST_ROWS]]
    drawn = tag("div", table(["", "", "#" + _("Texts")], lines), class_="shares")
    return section(heading, drawn if lines else quiet(_("None in these texts.")))


def by_phase_and_voice(tables: Tables) -> Content:
    return side_by_side(
        shares(_("Emotions by phase"), tables("emotions", "phase"), lambda r: term(r["phase"])),
        shares(_("Emotions by voice"), tables("emotions", "voice"), lambda r: term(r["voice"])),
    )


def by_place_and_class(tables: Tables, schema: Schema) -> Content:
    def named(r: Record) -> Content:
        return chip(r["type"], schema, click=Pick(kind=r["type"]))

    return [
        swatches(EMOTIONS),
        side_by_side(
            shares(_("Emotions by district"), tables("emotions", "district"), lambda r: r["district"]),
            shares(_("Emotions by township"), tables("emotions", "township"), lambda r: r["township"]),
            shares(_("Emotions by class"), tables("emotions", "type"), named),
        ),
    ]


def themes(tables: Tables) -> Content:
    phases = defaultdict(list)
    for theme in tables("themes"):
        phases[theme["phase"]].append(theme)

    def drawn(phase: str, found: list[Record]) -> Content:
        words = [
            Word(word, theme["texts"] / (n + 1), SERIES[rank % len(SERIES)])
            for rank, theme in enumerate(found)
            for n, word in enumerate(theme["keywords"][:4])
        ]
        lines = (row([tag("b", t["theme"]), "\u2003", quiet("、".join(t["keywords"][1:4]))], t["texts"]) for t in found)
        return [tag("h3", term(phase).capitalize()), cloud(term(phase), words), table(["", "#" + _("Texts")], lines)]

    each = [drawn(phase, found) for phase, found in phases.items()]
    return section(_("Themes by phase"), side_by_side(*each) if each else quiet(_("None in these texts.")))


def place_clouds(chain: Chain, schema: Schema) -> Content:
    """For each of the most reported hazards and impacts, the places where it occurred."""
    places: dict[str, Counter[str]] = defaultdict(Counter)
    for event in chain.events:
        if event.place_id and event.place_level != "scope" and outline.lane(event.type, schema) in ("hazard", "impact"):
            places[event.type][chain.places[event.place_id].name] += event.sources
    clouds = []
    for name in sorted(places, key=lambda name: -places[name].total())[:_MOST_CLOUDS]:
        words = [Word(place, n, COLOURS[outline.lane(name, schema)][0]) for place, n in places[name].items()]
        clouds.append(tag("div", chip(name, schema, click=Pick(kind=name)), cloud(label(schema.classes[name]), words)))
    return section(
        _("Places by class"), tag("div", clouds, class_="grid wide") if clouds else quiet(_("None in these texts."))
    )


def bursts(tables: Tables, schema: Schema) -> Content:
    found = sorted(tables("bursts")[:_MOST_BURSTS], key=lambda burst: burst["start"])
    if not found:
        return section(_("Bursts"), quiet(_("None in these texts.")))
    first, last = found[0]["start"], max(burst["end"] for burst in found)

    def line(burst: Record) -> Content:
        left, right = ((burst[end] - first) / (last - first) if last > first else 0 for end in ("start", "end"))
        span = tag("i", style=f"margin-left:{left:.1%};width:{max(right - left, 0.01):.1%};background:{SERIES[1]}")
        events = zip(burst["events"][:2], burst["event_ids"], strict=False)
        return row(
            chip(burst["term"], schema) if burst["kind"] == "class" else burst["term"],
            tag("div", span, class_="bar track"),
            unbroken(f"{wording.moment(burst['start'])} – {wording.moment(burst['end'])}"),
            round(burst["weight"]),
            [(tag("a", name, class_="own", **on_click(Pick(event=id_))), "\u2003") for name, id_ in events],
        )

    headings = [_("Word or class"), "", _("Time"), "#" + _("Weight"), _("Events")]
    return section(_("Bursts"), table(headings, map(line, found)))


def polarity(tables: Tables) -> Content:
    days, words = tables("polarity"), tables("polar_words")
    chart = _stacked(_("Polarity by day"), days, _POLARITIES, _busy_days(tables("heat"))) if days else None
    sides = [Word(r["word"], r["texts"], _POLARITIES[r["polarity"]]) for r in words]
    return side_by_side(
        section(_("Polarity by day"), chart or quiet(_("None in these texts."))),
        section(_("Strongest words"), cloud(_("Strongest words"), sides, width=_HALF)),
    )


def _stacked(title: str, rows: list[Record], colours: Mapping[str, str], days: tuple[date, date]) -> Content:
    shown = {day: {name: r[name] for name in colours} for r in rows if days[0] <= (day := r["day"].date()) <= days[1]}
    return daily(title, shown, colours, width=_HALF) if shown else quiet(_("None in these texts."))


def _busy_days(heat: list[Record]) -> tuple[date, date]:
    """A post that recalls the storm a year later must not flatten the chart."""
    first, last = outline.bulk([(r["day"].date(), r["posts"]) for r in heat], _STRAY)
    return first - _LEAD, last + _LEAD
