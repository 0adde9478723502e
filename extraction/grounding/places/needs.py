"""How readily a name is believed to mean a division: 台山市 always, and 和平 only where its city is named."""

import re
from enum import IntEnum

from extraction.grounding.places.divisions import gazetteer
from extraction.grounding.places.names import names
from extraction.grounding.places.spots import endings

_BRAND = re.compile(r"大?(?:酒店|酒家|饭店|宾馆|大厦|商城|银行|公园|花园)")  # any city may have a 广州大酒店


class Need(IntEnum):
    """How much the document must already point to a candidate before it is believed."""

    NOTHING = 0
    NO_RIVAL = 1  # its province is named, or no other place is
    PROVINCE = 2
    CITY = 3


def need_of(code: str, word: str, short: bool, rest: str) -> Need:
    precision = gazetteer().precision(code)
    plain = word.removesuffix("地区") if short else word
    if plain in names().words or (len(word) == 2 and word[0] in "东西南北中" and word[1] == "区"):
        return Need.CITY
    if precision == "township":
        return Need.NO_RIVAL if not short else Need.CITY if rest else Need.PROVINCE
    if short and _BRAND.match(rest):
        return Need.PROVINCE
    if short and precision == "county" and (rest.endswith("机场") or (word.endswith("湖") and not rest)):
        return Need.NO_RIVAL  # 郑州 has a 龙子湖, and 蚌埠 a 龙子湖区
    if short and precision == "city" and rest == "收费站":
        return Need.NO_RIVAL
    if short and rest and precision in ("county", "country", "sea"):
        is_borrowed = rest in endings("generic") and not rest.endswith(("站", "机场"))  # 珠海 has a 石景山隧道
        return Need.PROVINCE if len(word) == 2 or is_borrowed else Need.NO_RIVAL
    return Need.NOTHING
