"""Hide phone and identity numbers in text that leaves the records."""

import re

from extraction.folding import fold

_GAP = r"[\s._—–-]{0,3}"
_PRIVATE = re.compile(
    rf"""(?<!\d)(?:
        [1-9]\d{{5}}{_GAP}(?:19|20)\d\d{_GAP}[01]\d[0-3]\d{_GAP}\d{{3}}[\dXx]       # identity card
      | [1-9]\d{{7}}[01]\d[0-3]\d\d{{3}}                                           # its older form
      | (?:(?:00)?86{_GAP})?1[3-9]\d(?:(?:(?:{_GAP}|[,，])\d{{4}}){{2}}|(?:[ -]?\d){{8}})  # mobile
      | (?:0|(?<=\+)86{_GAP}0?)[1-9]\d{{1,2}}[)）]?{_GAP}[2-9]\d{{2,3}}[ -]?\d{{4}}  # landline with its area code
      | (?:(?<=\+)|00)(?:85[23]|886)[ -]?\d(?:[ -]?\d){{7,8}}                      # Hong Kong, Macao and Taiwan
      | (?:1[3-9]\d{{9}}){{2,4}}                                                   # mobiles run together
      | [一幺][三四五六七八九][零〇一幺二三四五六七八九]{{9}}                            # a mobile in words
    )(?![\d元万亿])""",
    re.VERBOSE,
)
# With no area code, a number is a phone's only in a text that speaks of one, and not with a unit or as a date.
_CALLING = re.compile(r"电话|手机|联系|致电|号码|热线|拨打|传真|(?i:tel|phone)")
_LOCAL = re.compile(
    r"(?<![\d.])(?!20\d\d[ -]?(?:[01]\d[0-3]\d|20\d\d))[2-9]\d{2,3}[ -]?\d{4}(?![\d元万亿人户亩间米吨年])"
)
_DIGIT = re.compile(r"[\dXx零〇一幺二三四五六七八九]")
# All of them have seven digits close together. Few texts do, and this is much the quicker search.
_SEVEN_DIGITS = re.compile(rf"{_DIGIT.pattern}(?:[\W_]{{0,4}}{_DIGIT.pattern}){{6}}")


def mask(text: str) -> str:
    """The text with a star for each digit of such a number, so that offsets into it still hold."""
    folded = fold(text)
    if not _SEVEN_DIGITS.search(folded):
        return text
    matches = [*_PRIVATE.finditer(folded), *(_LOCAL.finditer(folded) if _CALLING.search(folded) else ())]
    characters = list(text)
    for match in matches:
        for digit in _DIGIT.finditer(folded, *match.span()):
            characters[digit.start()] = "*"
    return "".join(characters)
