"""Neo4j's rules for numbers, text and times, where neither SQLite nor a Python built-in follows them."""

import math
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

_EARTH_RADIUS = 6_378_140  # metres, as Neo4j has it
_REGEX_SECONDS = 2
_LONGEST_RANGE = 1_000_000
SECONDS = {"weeks": 604_800, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
FIELDS = ["year", "month", "day", "hour", "minute", "second", "microsecond"]


def read_time(text: str) -> datetime:
    return datetime.fromisoformat(text)


def local_time(text: str) -> datetime:
    if (time := read_time(text)).tzinfo:
        raise ValueError("give Beijing time, with no zone")
    return time


def truncate(unit: str, text: str) -> datetime:
    if unit == "week":
        return (day := truncate("day", text)) - timedelta(days=day.weekday())
    if unit not in FIELDS:
        raise ValueError(f"truncate to one of week, {', '.join(FIELDS[:6])}")
    kept = FIELDS[: FIELDS.index(unit) + 1]
    return datetime.min.replace(**{field: getattr(read_time(text), field) for field in kept})


def seconds_between(start: str, end: str) -> int:
    return int((read_time(end) - read_time(start)).total_seconds())


def round_half_up(number: float, places: int = 0) -> float:
    if places < 0:
        raise ValueError("round() takes no negative number of places")
    if places == 0:
        return float(math.floor(number + 0.5))
    return float(Decimal(repr(number)).quantize(Decimal(10) ** -places, ROUND_HALF_UP))


def remainder(number: float, divisor: float) -> float:
    if not divisor:
        raise ValueError("division by zero")
    return (abs(number) % abs(divisor)) * (-1 if number < 0 else 1)


def divide(number: float, divisor: float) -> float | None:
    if isinstance(number, int) and isinstance(divisor, int):
        return (number - int(remainder(number, divisor))) // divisor
    return number / divisor if divisor else None


def to_float(text: str) -> float | None:
    try:
        return number if "_" not in text and math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def to_integer(text: str) -> int | None:
    if text.isascii() and text.isdecimal():  # a post's id has more digits than a float
        return int(text)
    return None if text != text.strip() or (number := to_float(text)) is None else int(number)


def matches(text: str, pattern: str) -> bool:
    import regex  # unlike `re`, it can be stopped

    # In Java, \w and \d are ASCII. Here that setting would also keep \p{IsHan} from matching anything.
    flags = regex.UNICODE if "\\p" in pattern.lower() else regex.ASCII
    try:
        return regex.fullmatch(pattern, text, flags, timeout=_REGEX_SECONDS) is not None
    except (regex.error, TimeoutError) as error:
        raise ValueError(f"in the regular expression, {error}") from None


def distance(start: list[float], end: list[float]) -> float:
    lat1, lon1, lat2, lon2 = map(math.radians, start + end)
    half = math.sin((lat2 - lat1) / 2) ** 2 + math.cos(lat1) * math.cos(lat2) * math.sin((lon2 - lon1) / 2) ** 2
    return 2 * _EARTH_RADIUS * math.atan2(math.sqrt(half), math.sqrt(1 - half))


def to_text(value: object) -> str:
    """Java, and so Neo4j, writes very large and very small floats as 1.2E7."""
    if isinstance(value, float) and value and not 1e-3 <= abs(value) < 1e7:
        digits, exponent = f"{Decimal(repr(value)).normalize():E}".split("E")
        return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"
    return str(value)


def inclusive_range(start: int, end: int, step: int = 1) -> list[int]:
    numbers = range(start, end + (1 if step > 0 else -1), step)
    if len(numbers) > _LONGEST_RANGE:
        raise ValueError(f"range() gives at most {_LONGEST_RANGE:,} numbers")
    return list(numbers)


def compare(order: Callable[[Any, Any], bool], first: object, second: object) -> bool | None:
    """Text and a number have no order."""
    return order(first, second) if isinstance(first, str) == isinstance(second, str) else None


def is_member(item: object, items: list[object]) -> bool | None:
    return True if item in items else None if None in items else False


def percentile(values: list[float], share: float, *, smooth: bool) -> float | None:
    if not 0 <= share <= 1:
        raise ValueError("a percentile is given as a share from 0 to 1, such as 0.9")
    if not values:
        return None
    values = sorted(values)
    if not smooth:
        return values[max(math.ceil(share * len(values)) - 1, 0)]
    place = share * (len(values) - 1)
    low, high = math.floor(place), math.ceil(place)
    return values[low] if low == high else values[low] * (high - place) + values[high] * (place - low)


def sort_key(value: object) -> str:
    """Plain ASCII that sorts as the text, the number or the list of them does in Neo4j."""
    match value:
        case None:
            return "z"
        case list():
            return "".join(f"{sort_key(item)} " for item in value)
        case str():
            return "x" + value.encode().hex()
    return f"y{Decimal(str(value)) + 10**18:040.9f}"


def period_seconds(amounts: dict[str, float]) -> float | None:
    """The length of duration({days: 1, hours: 2}), or none if it counts months or years."""
    return sum(SECONDS[unit] * n for unit, n in amounts.items()) if amounts.keys() <= SECONDS.keys() else None
