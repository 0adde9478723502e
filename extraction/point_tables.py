"""Read a CSV that gives a point in each row, such as the user's places or an index of street photos."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from extraction.grounding.places.geodesy import Point
from extraction.reading.files import decode
from ontology.errors import StormChainError

Cells = Mapping[str, str]  # by the column's name, in lower case

LON = ("lon", "lng", "long", "longitude", "x", "经度")
LAT = ("lat", "latitude", "y", "纬度")


class PointTable:
    def __init__(self, path: Path) -> None:
        text = decode(path.read_bytes(), str(path)).lstrip("\ufeff")
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # a GIS may put a whole outline in a cell
        header = next(io.StringIO(text, newline=""), "")
        delimiter = max(",\t;", key=header.count)
        self.columns = [
            name.strip().lower() for name in next(csv.reader([header], delimiter=delimiter, skipinitialspace=True), [])
        ]
        self._path = path
        self._lines = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)

    def has(self, names: Iterable[str]) -> bool:
        return any(name in self.columns for name in names)

    def rows(self) -> Iterator[tuple[str, Cells, Point]]:
        """Each row that has coordinates, after the words that cite it."""
        try:
            next(self._lines, None)
            for line in self._lines:
                where = f"{self._path}, row {self._lines.line_num}"
                if any(line[len(self.columns) :]):
                    raise StormChainError(f"{where}: more cells than columns. Put quotes round a cell with a comma.")
                cells = dict.fromkeys(self.columns, "") | dict(zip(self.columns, map(str.strip, line), strict=False))
                if any(pair := (cell(cells, LON), cell(cells, LAT))):
                    yield where, cells, degrees(*pair, where)
        except csv.Error as error:
            where = f"{self._path}, row {self._lines.line_num}"
            raise StormChainError(f"{where}: cannot be read ({error}). Close the quote that opens a cell.") from error


def cell(cells: Cells, names: Iterable[str]) -> str:
    """What the first of these columns that is filled holds."""
    return next(filter(None, map(cells.get, names)), "")


def degrees(lon: str | float, lat: str | float, where: str) -> Point:
    try:
        if abs(float(lon)) <= 180 and abs(float(lat)) <= 90:
            return float(lon), float(lat)
    except ValueError:
        pass
    raise StormChainError(f"{where}: {lon}, {lat} is not a longitude and a latitude. Give decimal degrees, lon first.")
