"""Settle which place each name means: by its sentence, then by its document, else at the level that is sure."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from extraction.grounding.places.addresses import Address
from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.namings import Naming, Role
from extraction.grounding.places.needs import Need
from extraction.records import Span

# A broader place wins a shared name, unless the narrower one's city is named: each step of support is worth two.
_HEAD_START = {"province": 9.0, "country": 0.0, "sea": 0.0, "city": 0.0, "county": -3.0, "township": -6.5}
_PROVINCE, _CITY, _COUNTY = 1, 2, 3
_FEW = 5  # provinces or cities. More than these hold a namesake of nearly every small place


class _Context:
    """The places that some names point to unaided, with all that contains them."""

    def __init__(self, addresses: Iterable[Address] = ()) -> None:
        self._witnesses: dict[str, set[Address]] = defaultdict(set)
        self._addresses: set[Address] = set()
        for address in addresses:
            named = [*address.members, *filter(None, [_unaided(address)])]
            if whole := gazetteer().common(address.region):  # 潮汕 vouches for its few cities, but not 珠三角
                named += address.region if len(address.region) <= _FEW else [whole]
            for code in named:
                self._addresses.add(address)
                for above in gazetteer().lineage(code):
                    self._witnesses[above].add(address)

        self.is_nationwide = sum(code.endswith("0000") for code in self._witnesses) > _FEW

    def names_another(self, address: Address) -> bool:
        return len(self._addresses) > (address in self._addresses)

    def support(self, code: str, address: Address) -> int:
        """How closely other names point to a place: 0, or the level of the narrowest division that they share."""
        for above in gazetteer().lineage(code):
            witnesses = self._witnesses.get(above, ())
            if len(witnesses) > (address in witnesses):
                place = gazetteer().place(above)
                is_wide = place.province and not place.city and not place.name.endswith("特别行政区")
                return _COUNTY if place.county else _PROVINCE if is_wide else _CITY
        return 0


_NO_CONTEXT = _Context()


def settle(layout: Layout, namings: Sequence[Naming], hint: str | None = None) -> list[str | None]:
    """The code that each naming stands for, where there is one. `hint` is a province that only breaks ties."""
    if all(naming.address.is_sure or not naming.address.candidates for naming in namings):
        return [_unaided(naming.address) for naming in namings]
    by_sentence = defaultdict(set)
    for naming in namings:
        if naming.role is not Role.ASIDE:
            by_sentence[layout.sentence(naming.start)].add(naming.address)
    document, codes = _Context(set().union(*by_sentence.values())), []
    sentences: dict[range, _Context] = {}
    for naming in namings:
        address, part = naming.address, layout.sentence(naming.start)
        if len(address.candidates) > 1 and part not in sentences:  # only namesakes need their sentence
            sentences[part] = _Context(by_sentence.get(part, ()))
        codes.append(_choose(address, sentences.get(part, _NO_CONTEXT), document, hint))
    return codes


@lru_cache(maxsize=50_000)
def _unaided(address: Address) -> str | None:
    return _choose(address, _NO_CONTEXT, _NO_CONTEXT)


class Doubts:
    """The names that a document leaves open, such as 朝阳区 alone. Other documents may settle them."""

    def __init__(self, layout: Layout, namings: Sequence[Naming], codes: Sequence[str | None]) -> None:
        self._layout = layout
        named = [
            (naming, code)
            for naming, code in zip(namings, codes, strict=True)
            if naming.role in (Role.SCENE, Role.AUTHORITY)
            and (code or (naming.address.candidates and not naming.address.whole_spot))
        ]
        self._starts, self._ends = [naming.start for naming, _ in named], [naming.end for naming, _ in named]
        self._open = [_left_open(naming.address, code) for naming, code in named]

    def of(self, span: Span, sure: Sequence[str]) -> tuple[str, ...]:
        """What the name last given in an event's sentence may mean, within the place that is sure."""
        index = bisect_left(self._starts, span.end) - 1
        if index < 0 or self._starts[index] not in self._layout.sentence(span.start) or len(sure) > 1:
            return ()
        return self._within(index, sure)

    def around(self, spot: int, sure: Sequence[str]) -> tuple[str, ...]:
        """The same for the name that a specific place's address starts with, and not one merely listed beside it."""
        index = bisect_left(self._starts, spot + 1) - 1
        is_address = index >= 0 and spot - self._ends[index] <= self._layout.text.startswith("的", spot - 1)
        return self._within(index, sure) if is_address and len(sure) < 2 else ()

    def _within(self, index: int, sure: Sequence[str]) -> tuple[str, ...]:
        return tuple(code for code in self._open[index] if not sure or sure[0] in gazetteer().lineage(code)[1:])


def _left_open(address: Address, chosen: str | None) -> tuple[str, ...]:
    codes = tuple(code for code, _ in address.candidates)
    return () if chosen in codes or address.whole_spot else codes


def _choose(address: Address, sentence: _Context, document: _Context, hint: str | None = None) -> str | None:
    if address.is_sure or not address.candidates:
        return address.candidates[0][0] if address.candidates else None
    supports = {code: document.support(code, address) for code, _ in address.candidates}
    unopposed = not document.names_another(address)
    believed = [code for code, need in address.candidates if _is_met(need, supports[code], unopposed, document)]
    if len(believed) < 2:
        return believed[0] if believed else None
    levels = {code: gazetteer().precision(code) for code in believed}
    level = levels[max(believed, key=lambda code: _HEAD_START[levels[code]] + 2 * min(supports[code], _CITY))]
    ranks = {
        code: (sentence.support(code, address), supports[code], hint in gazetteer().lineage(code))
        for code in believed
        if levels[code] == level
    }
    best = max(ranks.values())
    return gazetteer().common([code for code, rank in ranks.items() if rank == best])


def _is_met(need: Need, support: int, unopposed: bool, document: _Context) -> bool:
    if need is Need.CITY or (need is Need.PROVINCE and document.is_nationwide):
        return support >= _CITY
    return need is Need.NOTHING or support >= _PROVINCE or (need is Need.NO_RIVAL and unopposed)
