"""Every name that the gazetteer's places go by, in folded spelling."""

from collections import defaultdict
from functools import cache

from extraction.grounding.places.divisions import CHINA, gazetteer
from extraction.grounding.places.tables import generated, written

# Real districts bear these names, but a text nearly always means "the urban area" or "the outskirts".
_GENERIC = ("城区", "郊区", "矿区")
_INITIALS = (
    "京11 津12 冀13 晋14 蒙15 辽21 吉22 黑23 沪31 苏32 浙33 皖34 闽35 赣36 鲁37 豫41 鄂42 湘43 粤44 桂45 琼46 渝50 "
    "川51 黔52 贵52 滇53 云53 藏54 陕61 甘62 青63 宁64 台71 港81 澳82"
)
INITIALS = {entry[0]: entry[1:] + "0000" for entry in _INITIALS.split()}


class Names:
    """`full` names say what they are (台山市); `short` ones (台山) may be part of another name, or a mere word."""

    def __init__(self) -> None:
        self.full: dict[str, list[str]] = defaultdict(list, {"中国": [CHINA]})
        self.short: dict[str, list[str]] = defaultdict(list)
        self.words = {word for line in written("words.txt") for word in line}
        self._add_divisions()
        self._add_world()
        self.waters = tuple(water for line in written("waters.txt") for water in line)
        for division, *others in written("aliases.txt"):
            for name in others:
                (self.full if name[-1] in "市区县" else self.short)[name].append(self._code(division))
        self.longest = {name[:2]: len(name) for name in sorted((*self.full, *self.short), key=len)}  # by how they start
        self.regions = {
            name: tuple(map(self._code, line[line.index(":") + 1 :]))
            for line in written("regions.txt")
            for name in line[: line.index(":")]
        }

    def _add_divisions(self) -> None:
        for code, name, folded, short, _, _ in gazetteer().divisions.values():
            self.full[folded or name].append(code)
            if short:
                self.short[short].append(code)
        for name in _GENERIC:
            del self.full[name]

    def _add_world(self) -> None:
        for code, _, _, *names in written("seas.txt"):
            for name in names:
                self.short[name].append(code)
        cities = {code: names.split() for code, _, _, names in generated("world.tsv")}
        for code, country, *others in written("abroad.txt"):
            self.full[country].append(code)
            for name in {*others, *cities[code]}:
                self.short[name].append(code)

    def _code(self, name: str) -> str:
        """The one division of this name. A name that recurs comes after its city's: 广州市白云区."""
        whole, city, part = name.partition("市")
        if name in self.full:
            (code,) = (code for code in self.full[name] if len(code) == 6)
        else:
            (code,) = (code for code in self.full[part] if gazetteer().place(code).city == whole + city)
        return code


@cache
def names() -> Names:
    return Names()
