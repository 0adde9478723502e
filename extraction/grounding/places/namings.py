"""Find each time that a document names a place, and the part that the place plays there."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from functools import cache

from ahocorasick_rs import AhoCorasick, MatchKind
from msgspec import Struct
from msgspec.structs import replace

from extraction.grounding.places.addresses import Address, parse
from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.layout import Layout
from extraction.grounding.places.names import names
from extraction.grounding.places.needs import Need
from extraction.grounding.places.own import OwnPlaces, standard_name
from extraction.grounding.places.people import is_a_person
from extraction.grounding.places.stretches import Name, place_names
from extraction.grounding.places.tables import written
from extraction.records import Span


class Role(IntEnum):
    SCENE = auto()
    TOPIC = auto()  # in a hashtag
    CHECK_IN = auto()
    AUTHORITY = auto()  # the area of a body that warns or commands
    AGENCY = auto()  # the area of any other local body
    NATIONAL = auto()  # a national body, whose seat says nothing
    ASIDE = auto()  # a dateline, a helper's home, a point to measure from


class Naming(Struct, frozen=True):
    start: int
    end: int
    span: int | None  # its index, if it is a place span
    address: Address
    role: Role


_CHECK_IN = re.compile(r"(?:^|\D)2$|我在这里[:：]$|(?:微博|秒拍)视频 $")
_ASIDE_BEFORE = re.compile(
    r"(?:来自|距离?|远在|不如|相比|对比|比起?|不同于|总部位于|[调增选]派|抽调|"
    r"新华社|中新[社网]|[飞开发]往|往返|出港至|(?:[DCZTK]\d{1,4}(?:/\d{1,4})?|\d次)[(（]?)$"
)
_ASIDE_AFTER = re.compile(
    r" ?(?:\d{1,2}月\d{1,2}日)?(?:电[ (（)）:：，]|电$|[专消]?[讯息][ (（)）:：，])|"
    r"[开间][GDCZTK]\d|"
    r"时间|等?方向|往返|人(?![员民口群行工防死遇受失被])|儿童|获悉|连线|发回|为您|[日晚时商早]报|卫视|报道|籍|"
    r"[东西南北偏]{1,4}方向?大?约?\d|[^，,]{0,12}?(?:召开|举行)[^，,]{0,8}(?:发布会|吹风会)"
)
_HELPING = re.compile(r"[^，,；]{0,20}?(?:驰援|增援|支援|援助|援[豫京冀粤琼]|捐[赠款助]|[赶奔]赴)")
_LEAVING = re.compile(r"(?:、.{2,4}){0,6}(?:等地)?(?:紧急|连夜)?(?:调[派运拨集来]|抽调|运[抵来往达]|赶来)")  # after 从
_HELPED = re.compile(r"(?:[驰增支]援|援助|[向为给往赴到在]|(?<![应面针])对[^对]*)$")
_NATIONAL = re.compile(
    r"中央|国家|中国(?!.*(?:公司|电网|集团))|国务院|全国|联合|世界|.{1,6}(?<!指挥|人武|武装|俱乐)部$"
)
_AUTHORITY = re.compile(
    r"气象|天文台|防总|防指|防办|三防|防汛|指挥部|应急[管办局厅]|政府|[省市县区]委|水[文利务]|教育|民政|减灾"
)
_OUTSIDER = re.compile(r"[报网社台刊]$|广播|电视|新闻|传媒|大学|研究|银行|基金会|商会|有限公司|铁路局|局集团")
_SERVICE = re.compile(
    "交警|消防|(?<=..)公安|警方|气象|供电|海事|应急|三防|防[总指办汛]|水[文利务]|政府|民政|教育|[大中支总]队"
)
_PARENT_BODY = re.compile(r"(?:南方电网|国家电网|国网|国铁|武警|交警|中国(?:移动|联通|电信|铁路|铁塔))(?=..)")


def find_namings(layout: Layout, spans: Sequence[Span], own: OwnPlaces) -> list[Naming]:
    """In reading order."""
    acting = {layout.sentence(span.start) for span in spans if span.element == "action"}
    tracking = acting and acting - {layout.sentence(span.start) for span in spans if span.element == "response"}
    tagged = place_names(layout.text, spans, own)
    found = _asides_shared(layout, [_place(layout, *name) for name in tagged])
    if own.entries:
        found = [_as_own(naming, layout, own) for naming in found]
    for span in spans:
        if span.element == "org":
            body = _body(layout, span)
            # A weather service tracks cyclones far from its own area.
            found.append(replace(body, role=Role.ASIDE) if layout.sentence(span.start) in tracking else body)
    return sorted([*found, *_untagged(layout, spans, tagged)], key=lambda naming: naming.start)


def checked_in(layout: Layout, check_in: str) -> Naming:
    """A check-in that the file gives apart from the text stands at its end."""
    return Naming(len(layout.text), len(layout.text), None, parse(check_in), Role.CHECK_IN)


def _asides_shared(layout: Layout, namings: Sequence[Naming]) -> list[Naming]:
    """What holds for one of a list holds for all: 飞往广州、昆明."""
    lists: list[list[Naming]] = []
    for naming in namings:
        if lists and naming.start == lists[-1][-1].end + 1 and layout.text[naming.start - 1] in "、-—":
            lists[-1].append(naming)
        else:
            lists.append([naming])
    asides = [Role.ASIDE in (listed[0].role, listed[-1].role) for listed in lists]
    pairs = zip(lists, asides, strict=True)
    return [replace(naming, role=Role.ASIDE) if aside else naming for listed, aside in pairs for naming in listed]


def _as_own(naming: Naming, layout: Layout, own: OwnPlaces) -> Naming:
    """A name of the user's is a specific place, whatever its ending."""
    address = naming.address
    if own.knows(name := standard_name(layout.text[naming.start : naming.end])):
        address = replace(address, spot=name, whole_spot=None) if address.is_sure else Address(spot=name)
    return replace(naming, address=address)


def _place(layout: Layout, start: int, end: int, span: int | None) -> Naming:
    name, before, after = layout.text[start:end], layout.before(start, 9), layout.after(end, 30)
    if len(name) <= 3 and is_a_person(before, name, after):
        return Naming(start, end, span, Address(), Role.ASIDE)
    if ("·" in name or not after.strip()) and _CHECK_IN.search(before):
        role = Role.CHECK_IN
    elif _ASIDE_BEFORE.search(before) or _ASIDE_AFTER.match(after) or (before.endswith("从") and _LEAVING.match(after)):
        role = Role.ASIDE
    elif layout.in_hashtag(start):
        role = Role.TOPIC
    else:
        role = Role.ASIDE if _HELPING.match(after) and not _HELPED.search(layout.before(start, 20)) else Role.SCENE
    return Naming(start, end, span, parse(name), role)


def _body(layout: Layout, span: Span) -> Naming:
    name = layout.text[span.start : span.end]
    parent = _PARENT_BODY.match(name)
    area, *units = _SERVICE.split(name[parent.end() :] if parent else name)
    branch = parse(area + next(filter(None, units), ""))  # 广州消防黄埔大队
    is_in_area = branch.candidates and not branch.rest and (not area or parse(area).candidates)
    address = branch if is_in_area else parse(area)
    address = replace(address, spot=None, whole_spot=None, abroad=False)
    if name in (f"{area}大队", f"{area}中队"):  # a city has a 支队, so 长春大队 is named after a road or a district
        needs = ((c, Need.PROVINCE if gazetteer().precision(c) == "city" else n) for c, n in address.candidates)
        address = replace(address, candidates=tuple(needs))
    if not parent and _NATIONAL.match(name) and (not address.candidates or name.startswith("中国")):
        return Naming(span.start, span.end, None, Address(), Role.NATIONAL)
    if _HELPING.match(layout.after(span.end, 30)):
        role = Role.ASIDE
    elif _AUTHORITY.search(name):
        role = Role.AUTHORITY
    else:
        role = Role.ASIDE if _OUTSIDER.search(name) and "电网" not in name else Role.AGENCY
    return Naming(span.start, span.end, None, address, role)


@cache
def _plain_names() -> AhoCorasick:
    """The names that are safe to pick out of running text."""
    upper = [row for row in gazetteer().divisions.values() if len(row[0]) == 6]
    full = {folded or name for _, name, folded, *_ in upper if len(name) > 2}
    short = {short for code, _, _, short, *_ in upper if code.endswith("00") or len(short) > 2}
    countries = {name for code, name, *_ in written("abroad.txt")}
    police = {short + "交警" for _, _, _, short, *_ in upper if short and short not in names().words}
    plain = (full | short | countries | police) - names().words - {"", "老城区", "天山区"}
    return AhoCorasick(sorted(plain), MatchKind.LeftmostLongest)


# What makes a match part of a longer word or name: 晚上海水, 入海口, 四川路, @北京小王.
_RUNS_ON_FROM = re.compile(r"(?:[晚早马路加入出沿冲平漫]|[东西南北][向往]|via[ .]?|来源[:：]“?)$|[@L《][^ ：:，,》]*$")
_RUNS_ON_TO = re.compile(
    r"[东西南北中]?(?:路(?![面上段边况])|街(?![头道上])|大[道街学])|[人话菜籍时]|大?(?:酒店|酒家|饭店|宾馆|大厦|银行)|"
    r"天气|发布”|广播|交通广播|电台|[^ ，。]{0,8}的(?:微博|秒拍)"
)


def _untagged(layout: Layout, spans: Sequence[Span], tagged: Sequence[Name]) -> Iterator[Naming]:
    """Well-known names that the tagger missed, or left inside an event's span."""
    taken = bytearray(len(layout.text))
    for start, end, _ in (*tagged, *((s.start, s.end, None) for s in spans if s.element in ("org", "name", "time"))):
        taken[start:end] = b"\1" * (end - start)
    for _, start, end in _plain_names().find_matches_as_indexes(layout.text):
        if any(taken[start:end]) or _RUNS_ON_FROM.search(layout.before(start, 8)):
            continue
        if layout.text.endswith("交警", start, end):
            yield _body(layout, Span(start, end, "org"))
        elif not _RUNS_ON_TO.match(layout.after(end, 12)):
            naming = _place(layout, start, end, None)
            yield replace(naming, address=_doubted(naming.address)) if end - start == 2 else naming


def _doubted(address: Address) -> Address:
    """Two characters may spell a city by chance, as in 七八天水, so it must fit the text's other places."""
    needs = (
        (code, max(need, Need.NO_RIVAL) if gazetteer().is_local(code) and not code.endswith("0000") else need)
        for code, need in address.candidates
    )
    return replace(address, candidates=tuple(needs))
