"""The small pieces of HTML that the pages and the report are set in."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from markupsafe import Markup

from app import outline
from app.charts.canvas import COLOURS
from app.language import label, term
from app.markup import Content, on_click, tag
from ontology.schema import Schema


@cache
def style() -> str:
    return Path(__file__).with_name("blocks.css").read_text(encoding="utf-8")


def section(heading: str, *children: Content, note: str | None = None) -> Markup:
    return tag("section", tag("h2", heading, tag("small", note) if note else None), *children)


def quiet(*children: Content) -> Markup:
    return tag("span", *children, class_="quiet")


def unbroken(*children: Content) -> Markup:
    return tag("span", *children, class_="unbroken")


def notice(words: str) -> Markup:
    return tag("p", words, class_="notice")


def side_by_side(*children: Content) -> Markup:
    return tag("div", (tag("div", child) for child in children if child), class_="columns")


def tile(value: Content, *captions: Content, click: object = None) -> Markup:
    lines = (tag("span", caption) for caption in captions if caption)
    return tag("div", tag("b", value), lines, class_="tile", **(on_click(click) if click else {}))


def tiles(each: Iterable[Content]) -> Markup:
    return tag("div", each, class_="tiles")


def row(*cells: "Content | int", click: object = None) -> Markup:
    shown = (tag("td", f"{cell:,}", class_="count") if isinstance(cell, int) else tag("td", cell) for cell in cells)
    return tag("tr", shown, **(on_click(click) if click else {}))


def table(headings: Sequence[str], rows: Iterable[Content]) -> Markup:
    """A heading that starts with # stands over counts."""
    top = (tag("th", name.removeprefix("#"), class_="count" if name.startswith("#") else None) for name in headings)
    return tag("table", tag("thead", tag("tr", top)) if headings else None, tag("tbody", rows))


def chip(name: str, schema: Schema, *more: Content, click: object = None) -> Markup:
    """A class, in its lane's colour."""
    strong, tint = COLOURS[outline.lane(name, schema)]
    look = f"background:{tint};border-color:{strong}55"
    return tag(
        "span", label(schema.classes[name]), more, class_="chip", style=look, **(on_click(click) if click else {})
    )


def bar(parts: Mapping[str, float], colours: Mapping[str, str], whole: float | None = None) -> Markup:
    """The parts side by side, as shares of `whole` or else of their sum."""
    whole = whole or sum(parts.values()) or 1
    shares = (
        tag("i", style=f"width:{parts[name] / whole:.1%};background:{colour}", title=f"{term(name)} {parts[name]:,}")
        for name, colour in colours.items()
        if parts.get(name)
    )
    return tag("div", shares, class_="bar")


def swatches(colours: Mapping[str, str], counts: Mapping[str, int] | None = None) -> Markup:
    names = [name for name in colours if counts is None or counts.get(name)]
    each = (quiet(tag("i", style=f"background:{colours[n]}"), term(n), counts and f" {counts[n]:,}") for n in names)
    return tag("div", each, class_="swatches")
