"""Say which of a class's properties a figure measures: by its unit, then by the wording nearest to it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from extraction.grounding.figures.quantities import Quantity
from extraction.grounding.numerals import any_of
from extraction.records import Measure
from ontology.schema import Property

_MOST = {"级": 18, "百帕": 1100, "米/秒": 120}  # anything larger is a slip, or no such figure


class Cues:
    """The properties of one class, looked up by unit and by wording."""

    def __init__(self, properties: Sequence[Property]) -> None:
        self.defaults = {each.unit: each for each in reversed(properties)}
        self.by_wording = {(each.unit, wording): each for each in reversed(properties) for wording in each.wordings}
        self.patterns = {
            unit: re.compile(any_of(wording for of, wording in self.by_wording if of == unit) or "(?!)")
            for unit in self.defaults
        }


cues_of = lru_cache(maxsize=256)(Cues)


def measure(
    text: str, quantities: Sequence[Quantity], cues: Cues, own: range, around: range
) -> Iterator[tuple[Quantity, Measure]]:
    """The measures of one event. Cues are sought in its `own` words first, and then in those `around` them."""
    used = around.start  # a cue serves one figure, so in 3死2伤 the 死 is not also the 2's
    for index, quantity in enumerate(quantities):
        unit = _unit(text, quantity, cues)
        if unit is None:
            continue
        following = quantities[index + 1].start if index + 1 < len(quantities) else None
        cue = None
        for reach in (own, around):
            cue = cue or _nearest_cue(
                text,
                cues.patterns[unit],
                quantity,
                max(used, reach.start),
                following or reach.stop,
                following is not None,
            )
        used = max(quantity.end, cue.end() if cue else 0)
        factor = quantity.worth[unit] if quantity.worth else 1
        value, low = _rounded(quantity.value * factor), quantity.low and _rounded(quantity.low * factor)
        if value <= _MOST.get(unit, value):
            name = (cues.by_wording[unit, cue[0]] if cue else cues.defaults[unit]).name
            yield quantity, Measure(name, value, unit, quantity.bound, low)


def _unit(text: str, quantity: Quantity, cues: Cues) -> str | None:
    if quantity.worth is not None:
        return next((unit for unit in quantity.worth if unit in cues.defaults), None)
    # A bare number borrows the unit of a cue that follows at once (2失联), and a large one that of any before it.
    for unit, pattern in cues.patterns.items():
        if unit in ("人", "级") and pattern.match(text, quantity.end):
            return unit
    if quantity.value >= 10_000 and len(text[quantity.start : quantity.end].strip("千万")) > 0:
        reach = max(0, quantity.start - 8), quantity.end + 4
        return next(
            (unit for unit in ("元", "人", "户") if unit in cues.patterns and cues.patterns[unit].search(text, *reach)),
            None,
        )
    return None


def _nearest_cue(
    text: str, pattern: re.Pattern[str], quantity: Quantity, start: int, end: int, listed: bool
) -> re.Match[str] | None:
    """In a list, a cue before the figure shows the order of the words: 死亡3人受伤5人."""
    before = max(pattern.finditer(text, start, quantity.start), key=re.Match.end, default=None)
    after = pattern.search(text, quantity.end, end)
    if not (before and after):
        return before or after
    return before if listed or quantity.start - before.end() < after.start() - quantity.end else after


def _rounded(value: float) -> float:
    return round(value, 3)
