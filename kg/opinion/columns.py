"""The texts as columns of numbers, so that a hundred thousand are counted in a moment."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from kg.graph import Graph
from kg.opinion.texts import Phase, own_days
from kg.timing import Days

Ints = NDArray[np.int64]

PHASES: tuple[Phase, ...] = get_args(Phase)
_WEIGHT_BITS = 2


class Uses(NamedTuple):
    """Each use of a term by a text, with its weight. Terms are numbered in the order of their names."""

    texts: Ints
    terms: Ints
    weights: Ints


class Columns(NamedTuple):
    """A row for each independent text, in no order."""

    keys: Sequence[str]
    hours: Ints
    lengths: Ints
    copied: Ints
    words_hashes: Ints
    digests: Ints
    terms: Sequence[bytes]
    counts: Sequence[bytes]
    names: Sequence[str]
    name_order: Ints  # the place in `names` of each number in `terms`
    about: Mapping[tuple[str, ...], Ints]  # the rows that are about each set of disasters

    def rows(self) -> Ints:
        return np.arange(len(self.keys))

    def by_disaster(self, disasters: Graph) -> dict[str, Ints]:
        """Each disaster's rows. As in a chain, a cyclone takes in the rainfall episodes that it brought."""
        found, bringers = defaultdict(list), {edge.target: edge.source for edge in disasters.edges}
        for own, rows in self.about.items():
            for key in {*own, *(bringers.get(key, key) for key in own)}:
                found[key].append(rows)
        return {key: np.concatenate(found[key]) for key in sorted(found)}

    def own_days(self, disasters: Graph) -> Ints:
        """For each row, the first and last day of its own disaster."""
        nodes, during = {node.key: node for node in disasters.nodes}, np.zeros((len(self.keys), 2), np.int64)
        for own, rows in self.about.items():
            during[rows] = _ordinals(own_days(nodes[key] for key in own if key in nodes))
        return during

    def days(self, rows: Ints) -> Ints:
        return self.hours[rows] // 24

    def uses(self, rows: Ints) -> Uses:
        texts, packed = unpack(self.terms, rows, np.int32)
        return Uses(texts, self.name_order[packed >> _WEIGHT_BITS], packed & (1 << _WEIGHT_BITS) - 1)


def hour_number(time: datetime | None) -> int:
    """Days are ordinals throughout, and 0 is no day."""
    return time.toordinal() * 24 + time.hour if time else 0


def pack_terms(terms: Mapping[str, int], numbers: Mapping[str, int]) -> bytes:
    return array("i", [numbers[term] << _WEIGHT_BITS | weight for term, weight in terms.items()]).tobytes()


def unpack(column: Sequence[bytes], rows: Ints, kind: type[np.integer]) -> tuple[Ints, NDArray[Any]]:
    """For each number in some rows, the place in `rows` that it comes from; and the numbers."""
    cells = [column[row] for row in rows.tolist()]
    sizes = np.fromiter(map(len, cells), np.int64, len(cells)) // np.dtype(kind).itemsize
    return np.repeat(np.arange(len(cells)), sizes), np.frombuffer(b"".join(cells), kind)


def the_same_days(during: Days | None, rows: Ints) -> Ints:
    return np.broadcast_to(_ordinals(during), (len(rows), 2))


def phases_on(days: Ints, during: Ints) -> Ints:
    """As places in PHASES. `during` has a first and a last day for each of the days."""
    first, last = during.T
    return np.where(np.minimum(days, first), (days >= first).astype(int) + (days > last), PHASES.index("unknown"))


def _ordinals(during: Days | None) -> tuple[int, int]:
    return (during.first.toordinal(), during.last.toordinal()) if during else (0, 0)
