"""What every chart is drawn with. Styles are attributes, so that a saved picture looks the same in any program."""

from collections.abc import Iterable
from math import log
from unicodedata import east_asian_width

from markupsafe import Markup

from app.language import _
from app.markup import Content, tag

WIDTH = 1240
INK, MUTED, RULE, LINK = "#1d2939", "#667085", "#e4e7ec", "#66758c"
FONT = "'Source Sans', system-ui, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif"
# Each element's strong colour and its tint.
COLOURS = {
    "typhoon": ("#2f4b9e", "#e3e9f9"),
    "hazard": ("#b86e00", "#fdf0d5"),
    "impact": ("#c4382d", "#fde4e1"),
    "response": ("#1a7f5a", "#dcf3e8"),
}
SERIES = ("#3b6fd4", "#e8892b", "#d1453b", "#2a9d8f", "#8e5bc4", "#c9a400", "#d866a5", "#7a5230")
OTHER = "#b4bcc8"
EMOTIONS = {
    "gratitude": "#2a9d8f",
    "optimism": "#8ccf9f",
    "neutral": "#ccd2db",
    "sympathy": "#7fa8e6",
    "anxiety": "#f0b84b",
    "fear": "#e8792b",
    "helplessness": "#8e5bc4",
    "anger": "#c4382d",
}
DASHES = "5 4"

Point = tuple[float, float]


def picture(width: float, height: float, title: str, *children: Content) -> Markup:
    """It is as wide as its page allows, and never much wider than it was drawn."""
    return tag(
        "svg",
        box(0, 0, width, height, "#fff"),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        style=f"max-width:{width * 1.15:.0f}px",
        aria_label=title,
        font_family=FONT,
        fill=INK,
    )


def text(x: float, y: float, words: Content, size: float = 12, anchor: str | None = None, **style: object) -> Markup:
    """`y` is the middle of the line."""
    return tag("text", words, x=x, y=y + size * 0.36, font_size=size, text_anchor=anchor, **style)


def haloed(x: float, y: float, words: str, size: float = 12, anchor: str | None = None, fill: str = INK) -> Markup:
    halo = {"stroke": "#fff", "stroke_width": 3, "stroke_linejoin": "round", "paint_order": "stroke"}
    return text(x, y, words, size, anchor, fill=fill, pointer_events="none", **halo)


def line(x1: float, y1: float, x2: float, y2: float, colour: str = RULE, **style: object) -> Markup:
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **style)


def box(x: float, y: float, width: float, height: float, fill: str, *children: Content, **style: object) -> Markup:
    return tag("rect", *children, x=x, y=y, width=width, height=height, fill=fill, **style)


def disc(x: float, y: float, radius: float, fill: str, *children: Content, **style: object) -> Markup:
    return tag("circle", *children, cx=x, cy=y, r=radius, fill=fill, **style)


def link(path: str, sources: int, hint: str, *, scale: float = 1, colour: str = LINK, **attributes: object) -> Markup:
    """Solid and as wide as its evidence if any source states it, and else dashed. A wider, unseen line takes clicks."""
    style = {"stroke_width": scale * (1.1 + 0.95 * log(sources or 1)), "stroke_dasharray": None if sources else DASHES}
    return tag(
        "g",
        tag("title", hint),
        tag("path", d=path, stroke=colour, **style),
        tag("path", d=path, stroke=LINK, stroke_width=9, stroke_opacity=0),
        fill="none",
        **attributes,
    )


def key(x: float, y: float, colours: Iterable[tuple[str, str]], *, links: bool = False) -> Content:
    """A legend in one row, of (colour, name) pairs."""
    drawn: list[Content] = []
    for colour, name in colours:
        drawn += [box(x, y - 5, 10, 10, colour, rx=2), text(x + 15, y, name, 11.5, fill=MUTED)]
        x += text_width(name, 11.5) + 30
    for dashes, name in ((None, _("stated in a text")), (DASHES, _("inferred"))) if links else ():
        drawn += [line(x, y, x + 24, y, LINK, stroke_width=1.6, stroke_dasharray=dashes)]
        drawn += [text(x + 30, y, name, 11.5, fill=MUTED)]
        x += text_width(name, 11.5) + 46
    return drawn


def text_width(words: str, size: float = 12) -> float:
    """An estimate: the font is the reader's."""
    return size * sum(1 if east_asian_width(character) in "WFA" else 0.54 for character in words)


def shortened(words: str, width: float, size: float = 12) -> str:
    if text_width(words, size) <= width:
        return words
    return next(
        f"{words[:n]}…" for n in range(min(len(words), 80), -1, -1) if text_width(f"{words[:n]}…", size) <= width
    )


class Room:
    """The free space of a chart, so that labels keep off each other."""

    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._taken: list[tuple[float, float, float, float]] = []

    def reserve(self, x: float, y: float, width: float, height: float) -> None:
        """Each box is given by its centre."""
        self._taken.append((x, y, width, height))

    def take(self, spots: Iterable[Point], width: float, height: float) -> Point | None:
        """The first of the spots with room for such a box."""
        for x, y in spots:
            inside = width / 2 <= x <= self._width - width / 2 and height / 2 <= y <= self._height - height / 2
            if inside and not any(
                2 * abs(x - a) < width + w and 2 * abs(y - b) < height + h for a, b, w, h in self._taken
            ):
                self.reserve(x, y, width, height)
                return x, y
        return None

    def label(self, x: float, y: float, radius: float, words: str, size: float = 11.5, fill: str = INK) -> Content:
        """Beside a mark, or nowhere."""
        width, height = text_width(words, size) + 4, size + 2
        across, down = radius + width / 2 + 1, radius + height / 2 + 1
        # The width is an estimate, so a label to one side is anchored at the mark.
        anchors = {(x + across, y): ("start", x + radius + 3), (x - across, y): ("end", x - radius - 3)}
        anchors |= {(x, y + down): ("middle", x), (x, y - down): ("middle", x)}
        spot = self.take(anchors, width, height)
        return spot and haloed(anchors[spot][1], spot[1], words, size, anchors[spot][0], fill)
