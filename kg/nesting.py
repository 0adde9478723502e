"""How places lie within each other."""

from functools import cache

from extraction.grounding.places import gazetteer
from extraction.records import Place

SPECIFIC = ("line", "spot", "photo")  # the levels below any division


@cache
def lineage(code: str) -> tuple[str, ...]:
    """A place's code, then the code of each place around it."""
    return gazetteer().lineage(code)


def contains(outer: Place, inner: Place) -> bool:
    return lies_in(inner.code, outer.code)


def lies_in(inner: str, outer: str) -> bool:
    around = lineage(inner)
    return outer in around or any(member in around for member in gazetteer().members(outer))


def is_wide(place: Place) -> bool:
    return place.precision in ("province", "scope", "country")


def is_specific(place: Place) -> bool:
    return place.precision in SPECIFIC


def division(place: Place) -> Place:
    """The place itself, or the division around a specific one."""
    return gazetteer().place(place.code.partition("/")[0])


def above_township(place: Place) -> Place:
    place = division(place)
    return gazetteer().place(lineage(place.code)[1]) if place.precision == "township" else place


def regions(place: Place | None) -> tuple[str, ...]:
    """The provinces or countries that a place lies in."""
    return _regions(place.code) if place and place.precision != "sea" else ()


@cache
def _regions(code: str) -> tuple[str, ...]:
    return tuple(sorted({lineage(member)[-1] for member in gazetteer().members(code) or [code]}))
