"""Fold a text to one spelling, character for character, so that offsets stay valid."""

import re
import unicodedata
from functools import lru_cache

from opencc import OpenCC

# Unicode gives the simplified radicals no compatibility form, yet text copied from PDFs is full of them.
_RADICALS = dict(
    zip(
        "⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳⺠⻄⻁⻑⻒⻗⻃⻇⻡⺩⺝⺜⻞⻟⻱",
        "见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟民西虎长长雨西角首王月日食食龟",
        strict=True,
    )
)
# Hong Kong's and Taiwan's own forms, which OpenCC leaves as they are.
_VARIANTS = dict(zip("衞枱敍簷濬揹", "卫台叙檐浚背", strict=True))
# Traditional text writes 著 for 着 too, and 瞭解 for 了解.
_IN_CONTEXT = re.compile(r"著(?<![显昭卓专名原巨编土论]著)(?![名作称])|瞭(?=解)")
_CHINESE_PUNCTUATION = "，；：！？（）"


class _Folds(dict[int, str]):
    """A translation table that works out each character the first time it is seen."""

    def __init__(self) -> None:
        super().__init__({ord(mark): mark for mark in _CHINESE_PUNCTUATION})
        self._simplify = OpenCC("t2s").convert
        self.traditional: set[str] = set()  # among the characters seen so far

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if unicodedata.category(char)[0] in "CZ":
            folded = "\n" if char in "\n\r" else " "
        else:
            folded = self._simplify(_RADICALS.get(char) or _VARIANTS.get(char) or unicodedata.normalize("NFKC", char))
        if len(folded) != 1 or folded > "\uffff":  # few fonts have those simplified forms
            folded = char
        if "一" <= char <= "鿿" and folded != char:
            self.traditional.add(char)
        self[code] = folded
        return folded


_FOLDS = _Folds()


@lru_cache(maxsize=2**15)  # several stages of a build fold the same texts
def fold(text: str) -> str:
    """Simplified characters, plain digits and letters, and a space for anything invisible."""
    folded = text.translate(_FOLDS)
    if _IN_CONTEXT.search(folded) and not _FOLDS.traditional.isdisjoint(text):
        return _IN_CONTEXT.sub(lambda match: "着" if match[0] == "著" else "了", folded)
    return folded
