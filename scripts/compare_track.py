"""Compare the states that a workspace read from its texts with a CMA best track.

usage: python scripts/compare_track.py WORKSPACE DISASTER_ID     after `stormchain build --track FILE`
"""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from math import asin, cos, radians, sin, sqrt
from statistics import median
from typing import Any

from stormchain import Workspace

Row = dict[str, Any]

_READINGS = {"wind_force": "levels", "wind_speed": "m/s", "pressure": "hPa"}
_LONGEST = timedelta(hours=1)  # a storm moves too far in 今天 for that to be compared
_EARTH_KM = 6371
_STATES = """
MATCH (:Disaster {id: $id})-[:HAS_STATE]->(s:TyphoonState)
RETURN s.basis AS basis, s.time AS time, s.end_time AS end_time, s.precision AS precision, s.lon AS lon, s.lat AS lat,
       s.wind_force AS wind_force, s.wind_speed AS wind_speed, s.pressure AS pressure ORDER BY time
"""


def interpolated(track: list[Row], time: datetime) -> Row:
    index = max(bisect_left(track, time, key=lambda fix: fix["time"]), 1)
    before, after = track[index - 1 : index + 1]
    share = (time - before["time"]) / (after["time"] - before["time"])
    known = (name for name in ("lon", "lat", *_READINGS) if before[name] and after[name])
    return {name: before[name] + share * (after[name] - before[name]) for name in known}


def kilometres(a: Row, b: Row) -> float:
    north, east = (radians(a[name] - b[name]) / 2 for name in ("lat", "lon"))
    return (
        2 * _EARTH_KM * asin(sqrt(sin(north) ** 2 + cos(radians(a["lat"])) * cos(radians(b["lat"])) * sin(east) ** 2))
    )


def differences(state: Row, best: Row) -> Iterator[tuple[str, float]]:
    if state["lon"] is not None:
        yield f"position by {state['precision']}, km", kilometres(state, best)
    for name, unit in _READINGS.items():
        if state[name] is not None and name in best:
            yield f"{name}, {unit}", abs(state[name] - best[name])


def main(workspace: str, disaster: str) -> None:
    states = Workspace(workspace).rows(_STATES, {"id": disaster}).rows
    for state in states:
        state |= {name: datetime.fromisoformat(state[name]) for name in ("time", "end_time")}
    track = [state for state in states if state["basis"] == "best_track"]
    if len(track) < 2:
        sys.exit(f"{disaster} has no best track in {workspace}. Add one with `stormchain build --track FILE`.")
    timed = [
        state for state in states if state["basis"] == "reported" and state["end_time"] - state["time"] <= _LONGEST
    ]
    within = [state for state in timed if track[0]["time"] <= state["time"] <= track[-1]["time"]]
    print(f"{len(states) - len(track)} states read, {len(timed)} with a clock time, {len(within)} within the track")
    found = defaultdict(list)
    for state in within:
        for name, difference in differences(state, interpolated(track, state["time"])):
            found[name].append(difference)
    for name, values in sorted(found.items()):
        print(f"{name:32} states {len(values):3}  median {median(values):6.1f}  largest {max(values):6.1f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
