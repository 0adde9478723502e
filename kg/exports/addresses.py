"""An event's day and address in the standard form of MIST-SMMD: province, city, district and specific place."""

from collections.abc import Mapping
from datetime import datetime

from kg.graph import Value

_STATUSES = ("failed", "incomplete", "complete")  # the paper's 0, 1 and 2


def standardised(event: Mapping[str, Value | None]) -> Mapping[str, Value | None]:
    """An event with no stated time takes the day when it was first reported, as in the paper."""
    time = event.get("start_time") or event.get("first_reported")
    parts = [event.get(level) for level in ("province", "city", "county", "township", "specific_place")]
    _, _, county, township, specific = parts
    status = 0 if not specific else 2 if county or township else 1  # 东莞 has townships and no districts
    return {
        **event,
        "day": time.date().isoformat() if isinstance(time, datetime) else None,
        "address": "".join(dict.fromkeys(str(part) for part in parts if part)) or None,
        "status": _STATUSES[status],
        "status_code": status,
    }
