"""Which cyclones a text names, and which of them each span is about."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from extraction.grounding.passage import Passage
from extraction.grounding.storm_namings import Naming, find_namings, name_at
from extraction.records import Storm

_BACK_TO_THE_PRESENT = re.compile(r"[这此本今]次|如今|今年|这回")
_REACH = 10


class Tie(NamedTuple):
    storm: str
    stated: bool


def tie_storms(
    passage: Passage, causes: Sequence[tuple[int, int]], posted: datetime | None
) -> tuple[tuple[Storm, ...], dict[int, Tie]]:
    """The storms, the text's subject first, and the storm of each span that has one."""
    namings = find_namings(passage, posted)
    if not namings:
        return (), {}
    storms = _merged([naming.storm for naming in namings.values()])
    recalled = {storm.name for storm in storms if storm.recalled}
    counts = Counter(naming.storm.name for naming in namings.values())
    subjects = [naming.storm.name for naming in namings.values() if not naming.compared]
    current = subject = next((name for name in subjects if name not in recalled), None)
    ties: dict[int, Tie] = {}
    for _, indexes in passage.sentences:
        named = [index for index in indexes if index in namings and not namings[index].compared]
        nearest = namings[named[0]].storm.name if named else None
        for index in indexes:
            if index in namings and _takes_over(namings[index], nearest, counts):
                nearest = namings[index].storm.name
            elif nearest in recalled and _BACK_TO_THE_PRESENT.search(passage.before(index, _REACH)):
                nearest = None
            if own := namings.get(name_at(passage, index)):
                ties[index] = Tie(own.storm.name, True)
            elif storm := nearest or current:
                ties[index] = Tie(storm, nearest is not None)
        if nearest and (nearest not in recalled or not subject):
            current = nearest
    for cause, effect in causes:
        if (own := namings.get(name_at(passage, cause))) and name_at(passage, effect) not in namings:
            ties[effect] = Tie(own.storm.name, True)
    return storms, ties


def _takes_over(naming: Naming, nearest: str | None, counts: Counter[str]) -> bool:
    """Of the storms in a list, the subject is the one that the text names most, and then the first."""
    return not naming.compared and (not naming.listed or counts[naming.storm.name] > counts[nearest or ""])


def _merged(namings: list[Storm]) -> tuple[Storm, ...]:
    by_name: dict[str, list[Storm]] = {}
    for naming in namings:
        by_name.setdefault(naming.name, []).append(naming)
    storms = [
        Storm(
            name,
            spans=tuple(span for naming in alike for span in naming.spans),
            year=next((n.year for n in alike if n.year and n.recalled == alike[0].recalled), None),
            recalled=alike[0].recalled,
            certain=any(naming.certain for naming in alike),
            aliases=tuple(dict.fromkeys(alias for naming in alike for alias in naming.aliases)),
        )
        for name, alike in by_name.items()
    ]
    return tuple(sorted(storms, key=lambda storm: (storm.recalled, -len(storm.spans))))
