"""Say which of a class's properties a figure measures: by its unit, then by the wording nearest to it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest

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
) -> Iterator[tuple[Quantity, Property, Measure]]:
    """The measures of one event. Cues are sought in its `own` words first, and then in those `around` them."""
    # A cue serves one figure in each unit: in 3死2伤 the 死 is not also the 2's, but 倒塌30户70间 has two.
    used: dict[str, int] = {}
    for quantity, following in zip_longest(quantities, quantities[1:]):
        unit = _unit(text, quantity, cues, own)
        if unit is None:
            continue
        cue = None
        for reach in () if quantity.usual else (own, around):
            start, end = max(used.get(unit, 0), reach.start), following.start if following else reach.stop
            cue = cue or _nearest_cue(text, cues.patterns[unit], quantity, start, end, listed=following is not None)
        used[unit] = max(quantity.end, cue.end() if cue else 0)
        factor = quantity.worth[unit] if quantity.worth else 1
        # Always floats, as they come back from a workspace: a figure's key is made from them.
        value = round(float(quantity.value * factor), 4)
        low = None if quantity.low is None else round(float(quantity.low * factor), 4)
        measured = cues.by_wording[unit, cue[0]] if cue else cues.defaults[unit]
        if value <= _MOST.get(unit, value) and (cue or measured.default):
            yield quantity, measured, Measure(measured.name, value, unit, quantity.bound, low)


def _unit(text: str, quantity: Quantity, cues: Cues, own: range) -> str | None:
    if quantity.worth is not None:
        return next((unit for unit in quantity.worth if unit in cues.defaults), None)
    # A bare number borrows the unit of a cue that follows at once (2失联), and a large one that of a cue nearby.
    for unit in ("人", "级"):
        if unit in cues.patterns and cues.patterns[unit].match(text, quantity.end):
            return unit
    if len(cues.defaults) == 1 and quantity.end == own.stop and text[quantity.start].isdigit():
        return None if text[quantity.end : quantity.end + 1].isalpha() else next(iter(cues.defaults))
    if quantity.value >= 10_000:
        reach = max(0, quantity.start - 8), quantity.end + 4
        units = (unit for unit in ("元", "人", "户") if unit in cues.patterns)
        return next((unit for unit in units if cues.patterns[unit].search(text, *reach)), None)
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
