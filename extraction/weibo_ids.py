"""What a Weibo post's id says: the same post has a decimal id and a base-62 one, and both hold its time."""

import re
import string
from datetime import datetime, timedelta

_DIGITS = string.digits + string.ascii_lowercase + string.ascii_uppercase
_DECIMAL = re.compile(r"[0-9]{16}")
_BASE_62 = re.compile(r"(?![0-9]{9})[0-9a-zA-Z]{9}")
_SINCE_2011, _UNTIL_2033 = 3_400_000_000_000_000, 6_200_000_000_000_000
_EPOCH = datetime(1970, 1, 1, 8) + timedelta(seconds=515_483_463)  # in Beijing time


def post_number(identifier: str) -> int | None:
    """The decimal id, from either form. None where it is no Weibo id."""
    if len(identifier) not in (16, 9):
        return None
    if _DECIMAL.fullmatch(identifier):
        number = int(identifier)
    elif _BASE_62.fullmatch(identifier):
        first, second, third = map(_from_base_62, (identifier[0], identifier[1:5], identifier[5:]))
        number = int(f"{first}{second:07}{third:07}")
    else:
        return None
    return number if _SINCE_2011 <= number < _UNTIL_2033 else None


def time_in_id(identifier: str) -> datetime | None:
    number = post_number(identifier)
    return _EPOCH + timedelta(seconds=number >> 22) if number else None


def _from_base_62(group: str) -> int:
    number = 0
    for digit in group:
        number = number * 62 + _DIGITS.index(digit)
    return number
