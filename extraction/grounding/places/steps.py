"""The divisions that a name starts with: 广东, 台山市 and 海宴镇 in 广东台山市海宴镇沿海."""

import re

from msgspec import Struct

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.names import names

LONGEST_NAME = 15
_LEAD = re.compile(r"(?:[中我]国(?=..)|[ ·•,\-—的]|首都(?!机场|国际))*")
_KIND = re.compile(
    r"自治[区州县]|地区|市(?![区场])|[省县州](?!区)|区(?=[^域].)|[镇乡](?![道村])|街道"
)  # 增城市, 恩施州: a former or loose ending
BEARING = (
    r"(?:中心|[东西南北中偏]{1,3}[部方侧端岸]?|[以和及与至到的一带等地大部分各全境内外主老城市郊辖县区省州府岛都]|沿[海岸江河线]|"
    r"近[海岸]|附近|周边|交界处?|[海洋][面域区上]|[山片灾]区|[半群]岛|平原|盆地|高原|流域|局地|多地|[上下]游| )"
)
ONLY_BEARINGS = re.compile(rf"(?:{BEARING})*+")
_ROAD = re.compile(r"[东西南北中一二三四五]{0,2}(?:路|街(?![道区])|大[道街路]|巷|胡同|高速|高铁|铁路|公路)")
_UP_A_RIVER = re.compile("河(?![口滨畔东西南北]).")
_ON_A_HILL = re.compile("[山湖](?:公园|景区|水库|隧道)")  # 莲花山公园
_NATURE = re.compile(r"[河江湖山溪岭]")


class Step(Struct, frozen=True):
    start: int
    end: int
    codes: tuple[str, ...]
    short: bool


def skip_lead(name: str, start: int) -> int:
    lead = _LEAD.match(name, start)
    return lead.end() if lead else start


def leading_steps(name: str) -> list[Step]:
    """The divisions that the name starts with, each inside the one before."""
    steps: list[Step] = []
    start = 0
    while step := step_at(name, start, steps[-1].codes if steps else ()):
        steps.append(step)
        start = skip_lead(name, step.end)
        if ONLY_BEARINGS.fullmatch(name, start) and not _is_county(name[start:]):
            break
    return steps


def _is_county(word: str) -> bool:
    """北京东城 is a district, though it reads like a bearing; 四川南部 is not 南部县."""
    codes = names().full.get(word) or names().short.get(word, [])
    return not word.endswith("部") and any(len(code) == 6 for code in codes)


def _is_a_county_of(word: str, outer: tuple[str, ...]) -> bool:
    return bool(outer) and any(len(code) == 6 for code in _inside(names().short.get(word, []), outer))


def step_at(name: str, start: int, outer: tuple[str, ...]) -> Step | None:
    full, short, is_water = names().full, names().short, name.startswith(names().waters, start)
    longest = min(names().longest.get(name[start : start + 2], 1), LONGEST_NAME)
    for end in range(min(len(name), start + longest), start, -1):
        word = name[start:end]
        # 贵州榕江 is the county, where 榕江 alone is the river.
        if is_water and len(word) <= 3 and word not in full and not _is_a_county_of(name[start:], outer):
            return None
        if word in full and (codes := _inside(full[word], outer)):
            if not _ROAD.match(name, end) or word[-1] in "省市区县镇乡道":
                return Step(start, end, codes, short=False)
        elif word in short and (codes := _inside(short[word], outer)) and not _ROAD.match(name, end):
            kind = _KIND.match(name, end)
            if kind and (kind.group() != "省" or any(code.endswith("0000") for code in codes)):
                return Step(start, kind.end(), _of_kind(codes, kind.group()), short=True)
            if name[start : end + 1] in short and name[end : end + 1] in tuple("店庄屯营寨") and not outer:
                return None  # 周口店 is not in 周口
            if codes := tuple(code for code in codes if _may_be_short_for(code, word, name[end:], outer)):
                return Step(start, end, codes, short=True)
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
    precision = gazetteer().precision(code)
    if rest.startswith(("省", "邦")):
        return precision == "country"  # 平顺省 is not 平顺县
    if precision == "township":
        if not outer and not ONLY_BEARINGS.fullmatch(rest):
            return False  # gates, bridges and villages everywhere start with some township's name
        if not outer and word[:-1] in names().short and word[-1] == "城":
            return False  # 安阳城区 is the city's built-up area
        under_a_province = bool(outer) and all(gazetteer().place(above).city is None for above in outer)
        return (
            word[-1] not in ("路街道" if outer else "路街道河江湖")
            and not _NATURE.fullmatch(rest)
            and not _ON_A_HILL.match(rest)
            and not (under_a_province and rest)
            and not rest.endswith("机场")  # an airport serves its city, whatever township it is named after
        )
    is_nature = _NATURE.fullmatch(rest) or (not outer and _UP_A_RIVER.match(rest))
    return not (precision == "county" and is_nature)  # 金水河 runs through more than 金水区
