"""Help goes from one place to another, and the place that sends it is not the scene."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.namings import Naming, Role

_TO = re.compile(r"(?:援(?<=[驰增支]援)|援助|赴|捐赠?给|队(?<=[击援修险作]队)伍?(?:在|抵达))了?")
_SENDING = re.compile(r"[^，,；]{0,14}?(?:派[出遣]|[调增选]派|抽调|调[集运拨]|集结|筹[集措]|出发|启程)")
_REACH = 200  # characters from a sender to the place that it helps


def without_senders(layout: Layout, namings: list[Naming], codes: Sequence[str | None]) -> list[Naming]:
    """Sets aside 寿光 in 寿光调运蔬菜，连夜驰援郑州. A team's home is set aside wherever the text names the team."""
    if not (arrivals := {match.end() for match in _TO.finditer(layout.text)}):
        return namings
    named = [(naming, code) for naming, code in zip(namings, codes, strict=True) if code]
    helped = [(naming.start, code) for naming, code in named if naming.start in arrivals]
    if not helped:
        return namings
    senders = {naming: code for naming, code in named if _sends(layout, naming, code, helped)}
    homes = set(senders.values())
    return [
        replace(naming, role=Role.ASIDE)
        if naming in senders or (naming.role is Role.AGENCY and code in homes)
        else naming
        for naming, code in zip(namings, codes, strict=True)
    ]


def _sends(layout: Layout, naming: Naming, code: str, helped: Sequence[tuple[int, str]]) -> bool:
    """A province that sends a team to one of its own cities is still the scene."""
    stop = min(layout.sentence(naming.start).stop, naming.end + _REACH)
    return (
        any(naming.end < start < stop for start, _ in helped)
        and not any(gazetteer().within(code, there) or gazetteer().within(there, code) for _, there in helped)
        and (naming.role in (Role.AGENCY, Role.ASIDE) or bool(_SENDING.match(layout.text, naming.end, stop)))
    )
