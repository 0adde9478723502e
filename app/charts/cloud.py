"""A word cloud."""

from collections.abc import Sequence
from math import cos, sin
from typing import NamedTuple

from markupsafe import Markup

from app.charts.canvas import Room, picture, shortened, text, text_width
from app.markup import tag

_MOST_WORDS, _SMALLEST, _LARGEST = 35, 10, 34
_LEAST_HEAVY = 10  # three mentions must not be drawn as large as three hundred


class Word(NamedTuple):
    text: str
    weight: float
    colour: str


def cloud(title: str, words: Sequence[Word], *, width: int = 400, height: int = 220) -> Markup:
    """The heaviest go first, each to the first free spot on a spiral from the middle."""
    heaviest = sorted(words, key=lambda word: -word.weight)[:_MOST_WORDS]
    room, drawn = Room(width, height), []
    spiral = [(width / 2 * (1 + n / 600 * cos(n / 3)), height / 2 * (1 + n / 600 * sin(n / 3))) for n in range(700)]
    for word in heaviest:
        size = _SMALLEST + (_LARGEST - _SMALLEST) * (word.weight / max(heaviest[0].weight, _LEAST_HEAVY)) ** 0.8
        shown = shortened(word.text, width * 0.8, size)
        if spot := room.take(spiral, text_width(shown, size) + 5, size + 3):
            hint = tag("title", f"{word.text} {word.weight:,.0f}")
            drawn.append(text(*spot, [hint, shown], size, "middle", fill=word.colour, font_weight=600))
    return picture(width, height, title, drawn)
