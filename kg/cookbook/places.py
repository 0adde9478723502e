"""Which places of a graph a user means by a name."""

from collections.abc import Collection

from extraction.folding import fold
from extraction.grounding.places import gazetteer
from extraction.grounding.places.addresses import parse
from extraction.grounding.places.names import names
from extraction.grounding.places.own import standard_name
from kg.nesting import lineage
from ontology.errors import StormChainError

_LONGEST_ADDRESS, _MOST_OFFERED = 40, 5


def places_within(name: str, codes: Collection[str]) -> list[str]:
    """Those of a graph's `codes` that are the named place or lie in it. A real place that it lacks gives none."""
    folded = "".join(fold(name).split())
    wholes = {name} if name in codes else set(names().regions.get(folded) or _meant(folded, codes))
    return sorted(code for code in codes if _lies_in(code, wholes))


def find_place(name: str, codes: Collection[str]) -> str:
    """The code of the named place. Of namesakes, one among a graph's `codes` is meant."""
    folded = "".join(fold(name).split())
    return name if name in codes else (_meant(folded, codes) or _meant(folded, _bearers(folded)))[0]


def _lies_in(code: str, wholes: set[str]) -> bool:
    members = gazetteer().members(code)
    return bool(wholes.intersection(lineage(code))) or bool(members and all(_lies_in(m, wholes) for m in members))


def _meant(name: str, codes: Collection[str]) -> list[str]:
    """Of namesakes, a county or city wins over a township, and 吉林省 over the 吉林市 in it."""
    found = (_bearers(name) or _specific(name, codes)) if len(name) <= _LONGEST_ADDRESS else set()
    if not found:
        raise StormChainError(f"No place is called {name}. Give a division's name or code, such as 台山 or 440781.")
    found = {code for code in found if gazetteer().place(code).precision != "township"} or found
    widest = sorted(code for code in found if code in codes and not found.intersection(lineage(code)[1:]))
    if len(widest) > 1:
        offered = " or ".join(map(_address, widest[:_MOST_OFFERED]))
        raise StormChainError(f"{name} may be {offered}. Give one of those.")
    return widest


def _bearers(name: str) -> set[str]:
    """The places of this name or code. The name may follow those of places around it, as in 北京朝阳."""
    if found := _named(name):
        return found
    for cut in range(len(name) - 2, 1, -1):
        if (outer := _named(name[:cut])) and (
            found := {code for code in _bearers(name[cut:]) if outer.intersection(lineage(code)[1:])}
        ):
            return found
    return set()


def _specific(name: str, codes: Collection[str]) -> set[str]:
    """The graph's roads and buildings of this name, in any spelling, within the division that the name starts with."""
    address, ending = parse(name), f"/{standard_name(name)}"
    around = address.candidates[0][0] if address.is_sure else None
    return {code for code in codes if code.endswith(ending) and (not around or around in lineage(code))}


def _named(name: str) -> set[str]:
    return {name} if name in gazetteer().divisions else {*names().full.get(name, ()), *names().short.get(name, ())}


def _address(code: str) -> str:
    return "".join(gazetteer().place(around).name for around in reversed(lineage(code)))
