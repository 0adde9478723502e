"""Read one place name, such as 广东台山市海宴镇沿海, with no regard to the document around it."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.names import INITIALS, names
from extraction.grounding.places.spots import LONGEST, endings, standard

_LONGEST_NAME = 15
_LEAD = re.compile(r"(?:[中我]国(?=..)|[ ·•,\-—的]|首都(?!机场|国际))*")
_KIND = re.compile(
    r"自治[区州县]|地区|[省市县州](?!区)|区(?=..)|[镇乡](?![道村])|街道"
)  # 增城市, 恩施州: a former or loose ending
_BEARING = (
    r"(?:中心|[东西南北中偏]{1,3}[部方侧端岸]?|[以和及与至到的一带等地大部分各全境内外主老城市郊辖县区省州府岛都]|沿[海岸江河线]|"
    r"近[海岸]|附近|周边|交界处?|[海洋][面域区上]|[山片灾]区|[半群]岛|平原|盆地|高原|流域|局地|多地|[上下]游| )"
)
_ONLY_BEARINGS = re.compile(rf"(?:{_BEARING})*+")
_AT_SEA = re.compile(r"[东西南北中]+部|[海洋][面域区上]")
_ROAD = re.compile(r"[东西南北中一二三四五]{0,2}(?:路|街(?![道区])|大[道街路]|巷|胡同|高速|高铁|铁路|公路)")
_NATURE = re.compile(r"[河江湖山溪岭]")
_FACILITY = re.compile(
    r"[东西南北]?(?:[河江湖山溪岭湾港站桥村]|大桥|水库|[水大]坝|水电站|新干线|火车站|高铁站?|(?:国际)?机场|地铁站?|公园|广场|花园|大学|学院|"
    r"(?:人民)?医院|中学|小学|社区|小区|景区|隧道|码头|口岸|大厦)(?:站.{0,4})?$"
)
_BRAND = re.compile(r"大?(?:酒店|酒家|饭店|宾馆|大厦|商城|银行)")  # any city may have a 广州大酒店
_AREA = re.compile(r"[区县市镇乡州省部域带海面线边的等和及与、\d]$|街[道办]|沿|地区")
_POSITION = re.compile(r"[北南]纬|[东西]经|\d°")
_ABROAD = re.compile(
    rf"(?:[^\d路道速]{{2,12}}[省邦郡]|[^\d路道速]{{3,12}}州|[欧非美亚]洲|[东南中西][亚欧非])(?:{_BEARING})*+$"
)
_STRETCH = re.compile(
    r"(.{1,10}?(?:高速(?:公路)?|高铁|[国省]道|[路线河江渠])|[GSX]\d{1,4}+)(.{2,}?)(?:境内|[路河]?段)"
)  # 京广铁路韶关段
_RUN_OF_INITIALS = re.compile(rf"([{''.join(INITIALS)}]+)(?:[两二三四五][地省市区]+)?")
_QUARTER = re.compile(r".[东西中][南北]")  # 桂东南 is not in 桂东县
_PLAIN_INITIALS = set("京津冀晋辽沪苏浙皖闽赣鲁豫鄂湘粤桂琼渝川黔滇陕港澳")


class Need(IntEnum):
    """How much the document must already point to a candidate before it is believed."""

    NOTHING = 0
    NO_RIVAL = 1  # its province is named, or no other place is
    PROVINCE = 2
    CITY = 3


class Address(NamedTuple):
    candidates: tuple[tuple[str, Need], ...] = ()  # it is one of these
    outermost: str | None = None  # the broadest place that it names for sure: 广东 in 广东台山
    members: tuple[str, ...] = ()  # it is all of these: 京津冀
    region: tuple[str, ...] = ()  # it is somewhere in these: 华南
    spot: str | None = None  # the specific place that it goes on to name
    whole_spot: str | None = None  # what it names if it only seems to start with a division: 花园口村
    rest: str = ""  # what follows its divisions
    abroad: bool = False  # unknown, but by its form not in China

    @property
    def is_sure(self) -> bool:
        return len(self.candidates) == 1 and self.candidates[0][1] is Need.NOTHING


class _Step(NamedTuple):
    start: int
    end: int
    codes: tuple[str, ...]
    short: bool


@lru_cache(maxsize=50_000)
def parse(name: str) -> Address:
    if len(name) > 2 * LONGEST or _POSITION.search(name):
        return Address()
    name = name[_skip(name, 0) :]
    steps = _steps(name)
    end = steps[-1].end if steps else 0
    if wide := _wide_area(name, end):
        return wide
    if not steps:
        return _unlisted(name)
    last, rest = steps[-1], name[_skip(name, end) :]
    codes = last.codes
    if _AT_SEA.match(rest):
        codes = tuple(code for code in codes if gazetteer().place(code).precision == "sea") or codes
    if _ONLY_BEARINGS.fullmatch(rest):
        rest = ""
    if members := _unbroken_list(codes, rest):
        return Address(members=members)
    needs = (Need.NOTHING if len(steps) > 1 else _need(code, name[:end], last.short, rest) for code in codes)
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
    return Address(tuple(zip(codes, needs, strict=True)), outermost, spot=spot, whole_spot=whole, rest=rest)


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
    if len(name) <= 2 * _LONGEST_NAME and (stretch := _STRETCH.fullmatch(name)):
        within = parse(stretch[2])
        if not within.spot and any(len(code) == 6 for code, _ in within.candidates):
            # Stretches are named after villages too, so a county far from the document's other places is not meant.
            candidates = tuple((code, max(need, Need.NO_RIVAL)) for code, need in within.candidates)
            return within._replace(candidates=candidates, spot=stretch[1], whole_spot=standard(name))
    return Address(spot=standard(name), abroad=bool(_ABROAD.match(name)))


def _skip(name: str, start: int) -> int:
    lead = _LEAD.match(name, start)
    return lead.end() if lead else start


def _is_landmark(rest: str, codes: tuple[str, ...]) -> bool:
    """What follows a city or county is a place in it, whatever its ending, unless it is an area or another division."""
    is_local = all(map(gazetteer().is_local, codes))
    return is_local and 3 <= len(rest) <= _LONGEST_NAME and not _AREA.search(rest) and not _step(rest, 0, ())


def _wide_area(name: str, read: int) -> Address | None:
    """A region or a run of provinces' initials, unless the divisions read so far explain more of the name."""
    for end in range(min(len(name), _LONGEST_NAME), max(read, 2) - 1, -1):
        if name[:end] in names().regions and _ONLY_BEARINGS.fullmatch(name, end):
            namesakes = tuple((code, Need.CITY) for code in names().short.get(name, ()) if len(code) == 6)  # 江南区
            return Address(namesakes, region=names().regions[name[:end]])
    run = _RUN_OF_INITIALS.match(name)
    unread = not read or (read == 2 and bool(_QUARTER.fullmatch(name)))
    if run and unread and _PLAIN_INITIALS & set(run[1]) and _ONLY_BEARINGS.fullmatch(name, run.end()):
        return Address(members=tuple(INITIALS[initial] for initial in run[1]))
    return None


def _steps(name: str) -> list[_Step]:
    """The divisions that the name starts with, each inside the one before."""
    steps: list[_Step] = []
    start = 0
    while step := _step(name, start, steps[-1].codes if steps else ()):
        steps.append(step)
        start = _skip(name, step.end)
        if _ONLY_BEARINGS.fullmatch(name, start) and not _is_county(name[start:]):
            break
    return steps


def _is_county(word: str) -> bool:
    """北京东城 is a district, though it reads like a bearing; 四川南部 is not 南部县."""
    codes = names().full.get(word) or names().short.get(word, [])
    return not word.endswith("部") and any(len(code) == 6 for code in codes)


def _step(name: str, start: int, outer: tuple[str, ...]) -> _Step | None:
    for end in range(min(len(name), start + _LONGEST_NAME), start, -1):
        word = name[start:end]
        if name.startswith(names().waters, start) and len(word) <= 3 and word not in names().full:
            return None
        if codes := _inside(names().full.get(word, []), outer):
            if not _ROAD.match(name, end) or word[-1] in "省市区县镇乡道":
                return _Step(start, end, codes, short=False)
        elif (codes := _inside(names().short.get(word, []), outer)) and not _ROAD.match(name, end):
            kind = _KIND.match(name, end)
            if kind and (kind.group() != "省" or any(code.endswith("0000") for code in codes)):
                return _Step(start, kind.end(), _of_kind(codes, kind.group()), short=True)
            if codes := tuple(code for code in codes if _may_be_short_for(code, word, name[end:], outer)):
                return _Step(start, end, codes, short=True)
    return None


def _inside(codes: list[str], outer: tuple[str, ...]) -> tuple[str, ...]:
    if not outer:
        return tuple(codes)
    # A place abroad has only its country's code, so 菲律宾吕宋岛 stays where it is.
    return tuple(code for code in codes if any(above in outer for above in gazetteer().lineage(code)[-3:]))


def _of_kind(codes: tuple[str, ...], ending: str) -> tuple[str, ...]:
    """海南州 is the prefecture, not the province; and no township is called a city or a county."""
    if ending in ("镇", "乡", "街道"):
        return tuple(code for code in codes if len(code) == 9) or codes
    upper = tuple(code for code in codes if len(code) != 9)
    return tuple(code for code in upper if gazetteer().place(code).name.endswith(ending)) or upper or codes


def _may_be_short_for(code: str, word: str, rest: str, outer: tuple[str, ...]) -> bool:
    precision = gazetteer().place(code).precision
    if rest.startswith(("省", "邦")):
        return precision == "country"  # 平顺省 is not 平顺县
    if precision == "township":
        if not outer and not _ONLY_BEARINGS.fullmatch(rest):
            return False  # gates, bridges and villages everywhere start with some township's name
        under_a_province = bool(outer) and all(gazetteer().place(above).city is None for above in outer)
        return (
            word[-1] not in ("路街道" if outer else "路街道河江湖")
            and not _NATURE.fullmatch(rest)
            and not (under_a_province and rest)
        )
    return not (precision == "county" and _NATURE.fullmatch(rest))  # 金水河 runs through more than 金水区


def _need(code: str, word: str, short: bool, rest: str) -> Need:
    place = gazetteer().place(code)
    if word in names().words or (len(word) == 2 and word[0] in "东西南北中" and word[1] == "区"):
        return Need.CITY
    if place.precision == "township":
        return Need.NO_RIVAL if not short else Need.CITY if rest else Need.PROVINCE
    if short and _BRAND.match(rest):
        return Need.PROVINCE
    if short and rest.endswith("机场") and place.precision == "county":
        return Need.NO_RIVAL
    if short and rest and place.precision in ("county", "country", "sea"):
        is_borrowed = rest in endings("generic") and not rest.endswith(("站", "机场"))  # 珠海 has a 石景山隧道
        return Need.PROVINCE if len(word) == 2 or is_borrowed else Need.NO_RIVAL
    return Need.NOTHING
