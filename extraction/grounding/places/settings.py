"""Gather a document's named places into settings: a place or a list of them that events can be tied to."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.namings import Naming, Role

_JOINED = re.compile(
    r"[ 的·]?|(?:[东西南北中]+部|沿海|地区|一带|等地|[(（][^()（）]{1,12}[)）])*(?:[、和及与至到/\-—~]|以及) ?"
)
_BARE_COMMA = re.compile(r"[，,] ?")
_WEIGHTS = {Role.SCENE: 2, Role.TOPIC: 2, Role.AUTHORITY: 2, Role.AGENCY: 1}


class Setting(Struct, frozen=True):
    start: int
    end: int
    role: Role
    codes: tuple[str, ...]
    outermost: tuple[str, ...]  # the broadest places that it names
    spot: str | None
    elsewhere: bool  # it names no place of the gazetteer, yet is clearly not the one named before


def find_home(namings: Sequence[Naming], codes: Sequence[str | None]) -> str | None:
    """The narrowest place that takes most of a document's namings. A check-in counts only when nothing else does."""
    weights: dict[str, int] = defaultdict(int)
    for table in (_WEIGHTS, {Role.CHECK_IN: 1}):
        for naming, code in zip(namings, codes, strict=True):
            for named in [code] if code else naming.address.members:
                if naming.role in table and named != CHINA and gazetteer().place(named).precision != "sea":
                    weights[named] += table[naming.role]
        if weights:
            break
    shares: dict[str, int] = defaultdict(int)
    for code, weight in weights.items():
        for above in gazetteer().lineage(code):
            shares[above] += weight
    total = sum(weights.values())
    most = [code for code, share in shares.items() if 3 * share >= 2 * total]
    return max(most, key=lambda code: len(gazetteer().lineage(code)), default=None)


def find_focus(settings: Sequence[Setting], home: str | None) -> str | None:
    """The one part of the home that the document goes on to name, if there is only one: 新乡 under #河南暴雨#."""
    named = {code for setting in settings if setting.role in (Role.SCENE, Role.TOPIC) for code in setting.codes}
    focus = gazetteer().common([code for code in _innermost(named) if home and gazetteer().within(code, home)]) or home
    if focus and gazetteer().place(focus).precision == "township":
        return gazetteer().lineage(focus)[1]  # too small to guess at
    return focus


def gather(layout: Layout, namings: Sequence[Naming], codes: Sequence[str | None], home: str | None) -> list[Setting]:
    runs: list[list[Setting]] = []
    country = home if home and gazetteer().place(home).country else None
    for naming, code in zip(namings, codes, strict=True):
        if code and gazetteer().place(code).country:
            country = code
        setting = _setting(naming, country if naming.address.abroad else code, home)
        if runs and _continues(layout, runs[-1], setting):
            runs[-1].append(setting)
        else:
            runs.append([setting])
    return [run[0] if len(run) == 1 else _merge(run) for run in runs]


def _setting(naming: Naming, code: str | None, home: str | None) -> Setting:
    address = naming.address
    if address.region and not code:
        holds_home = home and any(gazetteer().within(home, part) for part in address.region)
        code = home if holds_home else gazetteer().common(address.region)
    codes = (code,) if code else address.members
    outermost = (address.outermost,) if code and address.outermost else codes
    elsewhere = not codes and (bool(address.region) or address.abroad or naming.role is Role.NATIONAL)
    from_outside = naming.role is Role.AGENCY and code and home and not gazetteer().common((code, home))
    role = Role.ASIDE if from_outside else naming.role
    return Setting(naming.start, naming.end, role, codes, outermost, address.spot, elsewhere)


def _continues(layout: Layout, run: list[Setting], setting: Setting) -> bool:
    if run[-1].role is not setting.role:
        return False
    gap = layout.text[run[-1].end : setting.start]
    # A comma joins a list only when nothing else is in the first clause: not in 暴雨袭击北京，天津也有积水.
    return bool(_JOINED.fullmatch(gap) or (_BARE_COMMA.fullmatch(gap) and not layout.before(run[0].start, 1).strip()))


def _innermost(codes: Collection[str]) -> tuple[str, ...]:
    wholes = {above for code in codes for above in gazetteer().lineage(code)[1:]}
    return tuple(code for code in codes if code not in wholes)


def _merge(run: list[Setting]) -> Setting:
    codes = dict.fromkeys(code for setting in run for code in setting.codes)
    return Setting(
        run[0].start,
        run[-1].end,
        run[0].role,
        _innermost(codes),  # in 广东 深圳、珠海 the first only leads in
        tuple(dict.fromkeys(code for setting in run for code in setting.outermost)),
        next((setting.spot for setting in reversed(run) if setting.spot), None),
        not codes and any(setting.elsewhere for setting in run),
    )
