"""Find the division that each specific place of a document lies in."""

import re
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import NEXT_ITEM, Layout
from extraction.grounding.places.namings import Naming, Role
from extraction.grounding.places.own import OwnPlaces
from extraction.grounding.places.spots import is_far
from extraction.grounding.places.ties import Ties
from extraction.records import Place, Span

_NEAR = 60  # characters, within which a division still governs the names after it
_FAR = 150  # beyond which it says no more than the document's home does
_ADJOINING = 8  # and a township, which is soon left
_NEXT_ENTRY = re.compile(rf"{NEXT_ITEM.pattern}|\d{{11}}|毫米[，、]")  # each contact has a phone, each gauge a reading


class Spot(Struct, frozen=True):
    """`place` is missing where the text does not say which division the name lies in."""

    start: int
    end: int
    name: str
    place: Place | None
    naming: Naming


class Surroundings:
    def __init__(self, layout: Layout, ties: Ties, home: str | None, own: OwnPlaces) -> None:
        self._layout, self._ties, self._home, self._own = layout, ties, home, own

    def spots(self, namings: Sequence[Naming], codes: Sequence[str | None]) -> Iterator[Spot]:
        last = None  # the last naming of a division
        first_spot = next((naming.start for naming in namings if naming.address.spot), _NEAR)
        opening = {code for naming, code in zip(namings, codes, strict=True) if naming.start < min(first_spot, _NEAR)}
        for naming, code in zip(namings, codes, strict=True):
            if name := naming.address.spot if code else naming.address.whole_spot or naming.address.spot:
                is_scene = naming.role in (Role.SCENE, Role.TOPIC)
                around, is_near = self._around(naming, last, opening) if is_scene and not code else (code, True)
                yield Spot(naming.start, naming.end, *self._placed(name, around, is_near), naming)
            last = naming if code and naming.role is not Role.ASIDE else last

    def _placed(self, name: str, code: str | None, is_near: bool) -> tuple[str, Place | None]:
        if code and (not gazetteer().place(code).province or gazetteer().members(code)):
            return name, None
        if name.endswith("地铁") or (is_far(name) and not (code and is_near and gazetteer().is_local(code))):
            return name, None
        name, code = self._own.sharpen(name, code)
        return name, gazetteer().named(code, name) if code else None

    def _around(self, naming: Naming, last: Naming | None, opening: Collection[str | None]) -> tuple[str | None, bool]:
        """The division just named. One from further off, or from another spot's address, holds only broadly."""
        tie, home = self._ties.tie(Span(naming.start, naming.end, "place")), self._home
        code, setting = gazetteer().common(tie.codes), tie.setting
        if not code:
            return None, False
        is_last = last and setting and setting.start <= last.start < setting.end
        if last and is_last and not last.address.spot and self._governs(last, naming):
            is_left = naming.start - last.end > _ADJOINING and gazetteer().precision(code) == "township"
            return gazetteer().lineage(code)[1] if is_left else code, True
        broad = self._broadly(code, opening)
        # 开封北站 says nothing of the next station, but 新乡市学院路 does of the next road.
        is_lent = setting and setting.spot and not (last and is_last and _is_an_address(last))
        is_faint = setting and (len(code) > 6 or self._is_left_behind(setting.end, naming.start))
        if is_lent or (is_faint and home) or (home and not gazetteer().common((broad, home))):
            shared = gazetteer().common((broad, home)) if home else None
            return shared and self._broadly(shared, opening), False
        return broad, False

    def _governs(self, division: Naming, spot: Naming) -> bool:
        in_reach = spot.start - division.end <= _NEAR and division.start in self._layout.sentence(spot.start)
        is_listed = self._layout.text.startswith("、", division.end)  # beside the spot, and not around it
        return in_reach and not is_listed and not _NEXT_ENTRY.search(self._layout.text, division.end, spot.start)

    def _is_left_behind(self, named: int, now: int) -> bool:
        return now - named > _FAR or bool(_NEXT_ENTRY.search(self._layout.text, named, now))

    def _broadly(self, code: str, opening: Collection[str | None]) -> str:
        """Its city, unless the whole document is about its county. Roads run out of a district, which must open it."""
        for above in gazetteer().lineage(code):
            place = gazetteer().place(above)
            is_home = self._home and gazetteer().within(self._home, above)
            is_kept = is_home and (above in opening or not place.name.endswith("区"))
            if not place.county or (place.precision == "county" and (is_kept or not place.city)):
                return above
        return code


def _is_an_address(naming: Naming) -> bool:
    return bool(naming.address.spot) and naming.address.rest.startswith(str(naming.address.spot)[0])
