"""A short name in a local text means something local: 石龙 among the roads of 东莞 is not the district of 平顶山."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from extraction.grounding.places.addresses import Address
from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.geodesy import Point, metres
from extraction.grounding.places.namings import Naming, Role
from extraction.grounding.places.needs import Need

_ITS_OWN = re.compile("$|[东西南北]?(?:站|收费站|互通|机场|城区|城际)")  # what is named after the county that it is in
_NEIGHBOURLY = 250_000  # metres, within which a county needs no province: 徐闻 in the news of 海口


def without_strays(namings: list[Naming]) -> list[Naming]:
    """Casts doubt on the small places that lie far from all that the text names beyond doubt."""
    if not any(naming.address.is_faint for naming in namings):
        return namings
    addresses = [naming.address for naming in namings if naming.role is not Role.ASIDE]
    meant = [(code, address.is_faint) for address in addresses if (code := _plainly(address))]
    named = [code for code, is_faint in meant if not is_faint and gazetteer().place(code).province]
    if not (province := _most([code[:2] for code in named if gazetteer().is_local(code)])):
        return namings  # it ranges over the country
    counted = (code for code, is_faint in meant if not is_faint or code.startswith(province))
    city = _most([gazetteer().place(code).city for code in counted if gazetteer().is_local(code)])
    return [
        replace(naming, address=_weighed(naming.address, named, city)) if naming.address.is_faint else naming
        for naming in namings
    ]


def _plainly(address: Address) -> str | None:
    """What a name means if it has no equal namesake, as 甘南 has."""
    if address.is_faint:
        return address.candidates[0][0] if address.is_sure else None
    likely = [code for code, need in address.candidates if need is Need.NOTHING]
    return likely[0] if len(likely) == 1 else address.outermost


def _most(wholes: Sequence[str | None]) -> str | None:
    """The one that takes two thirds."""
    return next((whole for whole, n in Counter(wholes).items() if 3 * n >= 2 * len(wholes)), None)


def _weighed(address: Address, named: Sequence[str], city: str | None) -> Address:
    if at_home := tuple(pair for pair in address.candidates if city and gazetteer().place(pair[0]).city == city):
        return replace(address, candidates=at_home)
    needs = (
        (code, Need.CITY if _is_stray(code, named, city, address.rest) else need) for code, need in address.candidates
    )
    return replace(address, candidates=tuple(needs))


def _is_stray(code: str, named: Sequence[str], city: str | None, rest: str) -> bool:
    """A name that only starts another, as in 连平高架, is too slight to be believed outside the text's own city."""
    is_township = gazetteer().precision(code) == "township"
    if any(other[:2] == code[:2] for other in named):
        return city is not None and (is_township or not _ITS_OWN.match(rest))
    name = gazetteer().place(code).name
    is_a_quarter = city and name[0] == city[0] and name[1] in "东西南北"  # 洛南 is the south of 洛阳
    return is_township or bool(rest or is_a_quarter) or not any(_are_neighbours(code, other) for other in named)


def _are_neighbours(*codes: str) -> bool:
    first, second = map(_point, codes)
    return bool(first and second and metres(first, second) < _NEIGHBOURLY)


def _point(code: str) -> Point | None:
    places = map(gazetteer().place, gazetteer().lineage(code))
    return next(((place.lon, place.lat) for place in places if place.lon and place.lat), None)
