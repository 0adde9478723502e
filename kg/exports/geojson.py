"""Events and cyclones' tracks as GeoJSON."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

import msgspec

from kg.exports.tables import Row, Table

Json = dict[str, object]


def write_geojson(tables: Mapping[str, Table], path: Path) -> None:
    features = [*_points("event", tables["events"]), *_points("state", tables["track"]), *_lines(tables["track"].rows)]
    path.write_bytes(msgspec.json.encode({"type": "FeatureCollection", "features": features}) + b"\n")


def _points(kind: str, table: Table) -> Iterator[Json]:
    """A row with no point is kept, with a null geometry."""
    for row in table.rows:
        point: Json | None = None if row.get("lon") is None else {"type": "Point", "coordinates": _position(row)}
        yield _feature(kind, point, {name: row[name] for name in table.columns if row.get(name) is not None})


def _lines(states: Iterable[Row]) -> Iterator[Json]:
    """Through stated coordinates alone, since the centre of a province that a cyclone struck is not on its track."""
    fixes = (state for state in states if state.get("precision") == "coordinates")
    for disaster, own in groupby(fixes, key=lambda state: state["disaster"]):
        steps = [max(alike, key=_attestation) for _, alike in groupby(own, key=lambda state: state["time"])]
        if len(steps) > 1:
            line: Json = {"type": "LineString", "coordinates": list(map(_position, steps))}
            times = {"start_time": steps[0]["time"], "end_time": steps[-1]["time"]}
            yield _feature("track", line, {"disaster": disaster, **times})


def _attestation(state: Row) -> int:
    return int(str(state["sources"]))


def _position(row: Row) -> list[object]:
    return [row["lon"], row["lat"]]


def _feature(kind: str, geometry: Json | None, properties: Row) -> Json:
    return {"type": "Feature", "geometry": geometry, "properties": {"feature": kind, **properties}}
