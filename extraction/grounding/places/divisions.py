"""The gazetteer: every place by its code, and how places nest."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from statistics import fmean

from msgspec.structs import replace

from extraction.grounding.places.spots import level
from extraction.grounding.places.tables import generated, written
from extraction.records import Place, Precision
from ontology.errors import StormChainError

CHINA = "CN"  # stands for nationwide totals; it is in no division's lineage
_MUNICIPALITIES = {"110000", "120000", "310000", "500000"}
_TAIWAN = "71"


class Gazetteer:
    """China's divisions down to townships, the seas and the countries. A place is made when first asked for.

    A specific place's code is that of its division, a slash and its name: 410100/京广路.
    """

    def __init__(self) -> None:
        # Code, name, folded name where that differs, short name, longitude, latitude.
        self.divisions = {row[0]: row for table in ("divisions.tsv", "townships.tsv") for row in generated(table)}
        points = {code: (float(lon), float(lat)) for code, lon, lat, _ in generated("world.tsv")}
        countries = [
            Place(name, code, "country", country=name, lon=points[code][0], lat=points[code][1])
            for code, name, *_ in written("abroad.txt")
        ]
        seas = [
            Place(name, code, "sea", lon=float(lon), lat=float(lat)) for code, lon, lat, name, *_ in written("seas.txt")
        ]
        self._places = {place.code: place for place in (Place("中国", CHINA, "country"), *countries, *seas)}
        self._codes = (*self.divisions, *self._places)
        self.place, self.lineage = cache(self._place), cache(self._lineage)
        self._shared = lru_cache(maxsize=50_000)(self._common)
        self.is_local, self.precision = cache(self._is_local), cache(self._precision)

    def __iter__(self) -> Iterator[Place]:
        return map(self.place, self._codes)

    def _place(self, code: str) -> Place:
        make = self._specific if "/" in code else self._scope if "+" in code else self._division
        return self._places.get(code) or make(code)

    def named(self, division: str, name: str) -> Place:
        """The specific place of this standard name in a division. It has no point."""
        return self.place(f"{division}/{name}")

    def photographed(self, code: str, lon: float, lat: float) -> Place:
        """The point in a place where a photo was taken."""
        return self.place(f"{code}/@{lon:.6f},{lat:.6f}")

    def _lineage(self, code: str) -> tuple[str, ...]:
        """The code, then the code of each place that contains it, up to its province or country."""
        if "/" in code:
            return code, *self.lineage(code.rpartition("/")[0])
        if members := self.members(code):
            whole = self.common(members)
            return code, *(self.lineage(whole) if whole else ())
        prefixes = dict.fromkeys((code[:6], code[:4] + "00", code[:2] + "0000"))
        return code, *(prefix for prefix in prefixes if prefix != code and prefix in self.divisions)

    def members(self, code: str) -> tuple[str, ...]:
        """The parts of a combined scope. Any other place has none."""
        return tuple(code.split("+")) if "+" in code and "/" not in code else ()

    def combine(self, codes: Iterable[str]) -> str:
        """The code of the scope that these places make up together."""
        return "+".join(sorted(set(codes)))

    def common(self, codes: Collection[str]) -> str | None:
        """The narrowest place that is or contains every one of these."""
        if len(codes) < 2:
            return next(iter(codes), None)
        return self._shared(tuple(codes))

    def _common(self, codes: tuple[str, ...]) -> str | None:
        first, *others = map(self.lineage, codes)
        return next(filter(set(first).intersection(*others).__contains__, first), None)

    def within(self, code: str, whole: str) -> bool:
        return whole in self.lineage(code)

    def _is_local(self, code: str) -> bool:
        """Whether it is a city, or lies in a city or county."""
        place = self.place(code)
        return bool(place.city or place.county)

    def _precision(self, code: str) -> Precision:
        """A place's level, without the cost of making each namesake of a township."""
        if code not in self.divisions:
            return self.place(code).precision
        if len(code) > 6:
            return "township"
        if code.endswith("0000"):
            return "province"
        is_city = code.endswith("00") or (code.startswith(_TAIWAN) and self.divisions[code][1].endswith("市"))
        return "city" if is_city else "county"

    def _division(self, code: str) -> Place:
        if code not in self.divisions:
            raise StormChainError(f"No place has the code {code!r}: use a code from the shipped gazetteer.")
        _, name, _, _, lon, lat = self.divisions[code]
        lineage = self.lineage(code)
        names = {self.precision(above): self.divisions[above][1] for above in lineage}
        return Place(
            name,
            code,
            self.precision(code),
            province=names["province"],
            city=names.get("province" if lineage[-1] in _MUNICIPALITIES else "city"),
            county=names.get("county"),
            lon=float(lon) if lon else None,
            lat=float(lat) if lat else None,
        )

    def _specific(self, code: str) -> Place:
        around, _, name = code.rpartition("/")
        if name.startswith("@"):
            lon, lat = map(float, name[1:].split(","))
            return replace(self.place(around), code=code, precision="photo", lon=lon, lat=lat)
        return replace(self.place(around), name=name, code=code, precision=level(name), lon=None, lat=None)

    def _scope(self, code: str) -> Place:
        parts = [self.place(member) for member in self.members(code)]
        whole = self.common(self.members(code))
        shared = self.place(whole) if whole else Place("", "", "scope")
        points = [(part.lon, part.lat) for part in parts if part.lon is not None and part.lat is not None]
        lon, lat = (round(fmean(axis), 3) for axis in zip(*points, strict=True)) if points else (None, None)
        return Place(
            "、".join(part.name for part in parts),
            code,
            "scope",
            province=shared.province,
            city=shared.city,
            county=shared.county,
            country="、".join(part.country for part in parts if part.country) or None,
            lon=lon,
            lat=lat,
        )


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()
