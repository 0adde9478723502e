"""Read one place name, such as 广东台山市海宴镇沿海, with no regard to the document around it."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.names import INITIALS, names
from extraction.grounding.places.needs import Need, need_of
from extraction.grounding.places.spots import LONGEST, endings, standard
from extraction.grounding.places.steps import (
    BEARING,
    LONGEST_NAME,
    ONLY_BEARINGS,
    Step,
    leading_steps,
    skip_lead,
    step_at,
)

_AT_SEA = re.compile(r"[东西南北中]+部|[海洋][面域区上]")
_FACILITY = re.compile(
    r"[东西南北]?(?:[河江湖山溪岭湾港站桥村]|大桥|水库|[水大]坝|水电站|新干线|火车站|高铁站?|(?:国际)?机场|地铁站?|公园|广场|花园|大学|学院|"
    r"(?:人民)?医院|中学|小学|社区|小区|景区|隧道|码头|口岸|大厦)(?:站.{0,4})?$"
)
_AREA = re.compile(r"[区县市镇乡州省部域带海面线边的等和及与、\d]$|街[道办]|沿|地区")
_POSITION = re.compile(r"[北南]纬|[东西]经|\d°")
_ABROAD = re.compile(
    rf"(?:[^\d路道速]{{2,12}}[省邦郡]|[^\d路道速]{{3,12}}州|[欧非美亚]洲|[东南中西][亚欧非])(?:{BEARING})*+$"
)
_STRETCH = re.compile(
    r"(.{1,10}?(?:高速(?:公路)?|高铁|[国省]道|[路线河江渠])|[GSX]\d{1,4}+)(.{2,}?)(?:境内|[路河]?段)"
)  # 京广铁路韶关段
_RUN_OF_INITIALS = re.compile(rf"([{''.join(INITIALS)}]+)(?:[两二三四五][地省市区]+)?")
_COMPASS = re.compile("[东西][南北]部?")
_QUARTER = re.compile(r".[东西中][南北]")  # 桂东南 is not in 桂东县
_PLAIN_INITIALS = set("京津冀晋辽沪苏浙皖闽赣鲁豫鄂湘粤桂琼渝川黔滇陕港澳")


class Address(Struct, frozen=True, cache_hash=True):
    candidates: tuple[tuple[str, Need], ...] = ()  # it is one of these
    outermost: str | None = None  # the broadest place that it names for sure: 广东 in 广东台山
    members: tuple[str, ...] = ()  # it is all of these: 京津冀
    region: tuple[str, ...] = ()  # it is somewhere in these: 华南
    spot: str | None = None  # the specific place that it goes on to name
    whole_spot: str | None = None  # what it names if it only seems to start with a division: 花园口村
    rest: str = ""  # what follows its divisions
    abroad: bool = False  # unknown, but by its form not in China
    is_faint: bool = False  # it is only the short name of a county or a township, which a village anywhere may bear

    @property
    def is_sure(self) -> bool:
        return len(self.candidates) == 1 and self.candidates[0][1] is Need.NOTHING


@lru_cache(maxsize=50_000)
def parse(name: str) -> Address:
    if len(name) > 2 * LONGEST or _POSITION.search(name):
        return Address()
    name = name[skip_lead(name, 0) :]
    steps = leading_steps(name)
    if wide := _wide_area(name, steps):
        return wide
    if not steps or _COMPASS.fullmatch(name):
        return _unlisted(name)
    last = steps[-1]
    codes, end, rest = last.codes, last.end, name[skip_lead(name, last.end) :]
    if _AT_SEA.match(rest):
        codes = tuple(code for code in codes if gazetteer().place(code).precision == "sea") or codes
    if ONLY_BEARINGS.fullmatch(rest):
        rest = ""
    if members := _unbroken_list(codes, rest):
        return Address(members=members)
    needs = (Need.NOTHING if len(steps) > 1 else need_of(code, name[:end], last.short, rest) for code in codes)
    # 深圳机场 keeps its 深圳, without which it would name nothing.
    is_namesake = (
        _FACILITY.match(rest)
        or rest.startswith(("大学", "湾", "港", "站", "城区站"))
        or (not rest and name.endswith("机场"))
    )
    is_namesake = is_namesake or (last.short and rest in endings("generic") and not rest.endswith(("路", "道", "街")))
    spot = standard(name[last.start :]) if is_namesake else standard(rest, any_ending=_is_landmark(rest, codes))
    whole = standard(name) if len(steps) == 1 and last.short and rest else None
    line = gazetteer().lineage(gazetteer().common(codes) or CHINA)
    outermost = next((code for code in reversed(line) if code in steps[0].codes), None)
    is_common = name[end - 1] == "区" and (
        name[end - 2] == "新" or name[: end - 1] in names().words
    )  # 滨海新区, 东城区
    is_short = len(steps) == 1 and (last.short or is_common)
    is_faint = is_short and all(gazetteer().precision(code) in ("county", "township") for code in codes)
    candidates = tuple(zip(codes, needs, strict=True))
    return Address(candidates, outermost, spot=spot, whole_spot=whole, rest=rest, is_faint=is_faint)


def _unbroken_list(codes: tuple[str, ...], rest: str) -> tuple[str, ...]:
    """广西湖南贵州: divisions of one level with nothing between them."""
    if not rest or not (head := [code for code in codes if len(code) == 6]):
        return ()
    more = parse(rest)
    tails = more.members or (() if more.rest else tuple(code for code, need in more.candidates if need is Need.NOTHING))
    for code in head:
        alike = [tail for tail in tails if gazetteer().lineage(tail)[1:] == gazetteer().lineage(code)[1:]]
        if alike and len(alike) == max(len(more.members), 1) and all(len(tail) == 6 for tail in alike):
            return tuple(dict.fromkeys((code, *alike))) if alike != [code] else ()
    return ()


def _unlisted(name: str) -> Address:
    """A name that starts with no division, though it may be a road's or river's stretch within one."""
    if len(name) <= 2 * LONGEST_NAME and (stretch := _STRETCH.fullmatch(name)):
        within = parse(stretch[2])
        if not within.spot and any(len(code) == 6 for code, _ in within.candidates):
            # Stretches are named after villages too, so a county far from the document's other places is not meant.
            candidates = tuple((code, max(need, Need.NO_RIVAL)) for code, need in within.candidates)
            return replace(within, candidates=candidates, spot=stretch[1], whole_spot=standard(name))
    return Address(spot=standard(name), abroad=bool(_ABROAD.match(name)))


def _is_landmark(rest: str, codes: tuple[str, ...]) -> bool:
    """What follows a city or county is a place in it, whatever its ending, unless it is an area or another division."""
    is_local = all(map(gazetteer().is_local, codes))
    return is_local and 3 <= len(rest) <= LONGEST_NAME and not _AREA.search(rest) and not step_at(rest, 0, ())


def _wide_area(name: str, steps: list[Step]) -> Address | None:
    """A region or a run of provinces' initials, unless the divisions read so far explain more of the name."""
    regions, read = names().regions, steps[-1].end if steps else 0
    is_slight = len(steps) == 1 and steps[0].short and len(steps[0].codes[0]) == 9  # 江南中西部 is not in 江南中街道
    for end in range(min(len(name), LONGEST_NAME), 1 if is_slight else max(read, 2) - 1, -1):
        if name[:end] in regions and ONLY_BEARINGS.fullmatch(name, end):
            namesakes = tuple((code, Need.CITY) for code in names().short.get(name, ()) if len(code) == 6)  # 江南区
            return Address(namesakes, region=regions[name[:end]])
    run = _RUN_OF_INITIALS.match(name)
    unread = not read or (read == 2 and bool(_QUARTER.fullmatch(name)))
    if run and unread and _PLAIN_INITIALS & set(run[1]) and ONLY_BEARINGS.fullmatch(name, run.end()):
        return Address(members=tuple(INITIALS[initial] for initial in run[1]))
    return None
