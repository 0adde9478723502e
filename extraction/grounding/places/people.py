"""People whose names hold a place's: 书记邢中山, 村民高安说."""

import re

from extraction.grounding.places.tables import written

_SURNAMES = frozenset(surname for line in written("surnames.txt") for surname in "".join(line))
_TITLE = re.compile(
    "(?:书记|[省市区县镇乡村厅部局队站所科处校院]长|主任|记者|通讯员|[民交辅]警|[村居市]民|队员|司机|业主) ?$"
)
_AS_A_PERSON = re.compile("同志|先生|女士|师傅|大[爷妈姐哥](?![们])")
_SPEAKING = re.compile("说|介绍|表示|告诉|回忆| ?摄")


def is_a_person(before: str, name: str, after: str) -> bool:
    """The surname may be the name's own first character, or the one before it."""
    if before[-1:] in _SURNAMES and (_TITLE.search(before[:-1]) or _AS_A_PERSON.match(after)):
        return True
    return name[0] in _SURNAMES and bool(
        _TITLE.search(before) and (_SPEAKING.match(after) or _AS_A_PERSON.match(after))
    )
