"""Hide phone and identity numbers in text that leaves the records."""

import re

from extraction.folding import fold

_PRIVATE = re.compile(
    r"""(?<!\d)(?:
        [1-9]\d{5}[ -]?(?:19|20)\d\d[01]\d[0-3]\d[ -]?\d{3}[\dXx]     # identity card
      | [1-9]\d{7}[01]\d[0-3]\d\d{3}                                 # its older form
      | (?:(?:00)?86[ -]?)?1[3-9]\d(?:[ .-]?\d){8}                   # mobile
      | 0[1-9]\d{1,2}[)）]?[ —-]?[2-9]\d{2,3}[ -]?\d{4}              # landline with its area code
      | (?:(?<=\+)|00)(?:85[23]|886)[ -]?\d(?:[ -]?\d){7,8}          # Hong Kong, Macao and Taiwan
      | (?:(?<=电话|手机|联系|致电|号码|热线)|(?<=(?:电话|手机|联系|方式|号码|热线)[:： 是]))\d{7,8}
      | (?:1[3-9]\d{9}){2,4}                                         # mobiles run together
    )(?!\d)""",
    re.VERBOSE,
)


def mask(text: str) -> str:
    """The text with a star for each digit of such a number, so that offsets into it still hold."""
    characters = None
    for match in _PRIVATE.finditer(fold(text)):
        characters = characters or list(text)
        characters[match.start() : match.end()] = re.sub(r"[\dXx]", "*", match.group())
    return "".join(characters) if characters else text
