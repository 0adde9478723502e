"""Swap storm names and places, and blot out characters, so that a model learns by context and not by heart."""

import random
from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from extraction.training.examples import Example

_NAME_SHARE = 0.5
_PLACE_SHARE = 0.3
_BLOTTED_SHARE = 0.06
_PLACE_ENDINGS = "省市县区镇乡村路街"


class Swapper:
    """Each swap keeps the length, so the labels and the teacher's states still line up."""

    def __init__(self, places: Iterable[str]) -> None:
        self._places: dict[tuple[int, str], list[str]] = defaultdict(list)
        for place in sorted(set(places)):
            self._places[_shape(place)].append(place)
        names = (place for alike in self._places.values() for place in alike)
        self._characters = sorted({char for name in names for char in name if "一" <= char <= "鿿"})

    def swap(self, example: Example, rng: random.Random) -> Example:
        shares = {"name": _NAME_SHARE, "place": _PLACE_SHARE}
        chosen = {element for element, share in shares.items() if rng.random() < share}
        text, swaps = list(example.text), {}
        for span in example.spans:
            if span.element in chosen:
                old = example.text[span.start : span.end]
                if old not in swaps:
                    swaps[old] = self._name(old, rng) if span.element == "name" else self._place(old, rng)
                text[span.start : span.end] = swaps[old]
        return replace(example, text="".join(text))

    def _name(self, old: str, rng: random.Random) -> str:
        return old if old.isascii() or not self._characters else "".join(rng.choices(self._characters, k=len(old)))

    def _place(self, old: str, rng: random.Random) -> str:
        return rng.choice(self._places.get(_shape(old)) or [old])


def blotted(example: Example, rng: random.Random) -> Example:
    """A small network soon knows its labelled spans by heart, unless it must read them through gaps."""
    if example.guessed or not example.tagging:
        return example
    return replace(example, text="".join("\0" if rng.random() < _BLOTTED_SHARE else char for char in example.text))


def _shape(place: str) -> tuple[int, str]:
    return len(place), place[-1] if place[-1] in _PLACE_ENDINGS else ""
