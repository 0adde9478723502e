"""List or forget a workspace's own places, and geocode the places that still have no point."""

import os
from contextlib import closing
from pathlib import PurePath
from typing import NamedTuple

from msgspec import msgpack

from extraction.grounding.places import gazetteer
from extraction.records import Place
from kg.keys import content_id
from kg.nesting import lineage
from kg.places.atlas import Atlas
from kg.places.geocoders.answers import believed
from kg.places.geocoders.client import Client
from kg.places.geocoders.services import SERVICES
from kg.places.kept import ANSWERS, PLACES, file_key, stored_entries
from kg.workspace.building import rederive
from kg.workspace.folder import Folder
from kg.workspace.summary import Progress, silent
from ontology.errors import StormChainError

_WITH_EVENTS = """MATCH (e:Event)-[:LOCATED_IN]->(p:Place) WHERE p.level IN ['line', 'spot'] AND p.lon IS NULL
RETURN p.id AS code, sum(e.sources) AS sources ORDER BY sources DESC, code"""


class PlaceFile(NamedTuple):
    path: str
    places: int
    matched: int  # those that give a place of the graph its point


class Geocoded(NamedTuple):
    asked: int
    placed: int


class Places:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def files(self) -> list[PlaceFile]:
        """The files given with `places=`, and how much of each the texts speak of."""
        with self._folder.reading() as records:
            files = stored_entries(records)
        atlas = Atlas(entry for entries in files.values() for entry in entries)
        used = {
            entry for place in self._places("MATCH (p:Place) RETURN p.id AS code") for entry in atlas.entries_for(place)
        }
        return [PlaceFile(path, len(entries), len(used.intersection(entries))) for path, entries in files.items()]

    def forget(self, file: str, *, progress: Progress = silent) -> None:
        """Drop a file of places, given by its path or name, or the answers of `amap` or `baidu`."""
        with self._folder.reading() as records:
            paths, answers = list(records.attached(PLACES)), list(records.attached(ANSWERS))
        named = [path for path in paths if path == file_key(file)] or [p for p in paths if PurePath(p).name == file]
        kind, keys = (ANSWERS, [k for k in answers if k.endswith(f" {file}")]) if file in SERVICES else (PLACES, named)
        if not keys or (kind == PLACES and len(keys) > 1):
            raise StormChainError(f"{file} names no one source of places here. Give a path from `stormchain places`.")
        rederive(self._folder, lambda records: records.detach(kind, keys), progress=progress)

    def addresses(self, service: str) -> list[str]:
        """What `geocode` would send."""
        return ["".join(_address(place)) for place in self._unasked(service)]

    def geocode(
        self,
        service: str,
        *,
        key: str | None = None,
        limit: int | None = None,
        per_second: float = 3,
        url: str | None = None,
        progress: Progress = silent,
    ) -> Geocoded:
        """Ask `amap` or `baidu`, the most reported places first. Each answer is kept at once, and never asked again."""
        places, chosen = self._unasked(service)[:limit], SERVICES[service]
        if not (key := key or os.environ.get(chosen.key_variable, "").strip()):
            raise StormChainError(f"{chosen.title} needs your own key. Set {chosen.key_variable}.")
        client, placed = Client(chosen._replace(url=url or chosen.url), key, per_second=per_second), 0
        try:
            with closing(client), self._folder.writing(create=False) as records:
                for done, place in enumerate(places, 1):
                    matches = client.matches(place, _address(place))
                    records.attach(ANSWERS, {_key(place, service): msgpack.encode(matches)})
                    placed += bool(believed(place, matches))
                    progress("Geocoding", done, len(places))
        except StormChainError:
            if placed:
                rederive(self._folder, lambda records: None, progress=progress)
            raise
        rederive(self._folder, lambda records: None, progress=progress)
        return Geocoded(len(places), placed)

    def _places(self, cypher: str) -> list[Place]:
        return [gazetteer().place(str(row["code"])) for row in self._folder.store().query(cypher).rows]

    def _unasked(self, service: str) -> list[Place]:
        """A name that is only known to lie in some province has too many namesakes to ask for."""
        if service not in SERVICES:
            raise StormChainError(f"There is no geocoder {service}. Give {' or '.join(SERVICES)}.")
        places = self._places(_WITH_EVENTS)
        with self._folder.reading() as records:
            asked = records.attached(ANSWERS)
        return [place for place in places if gazetteer().is_local(place.code) and _key(place, service) not in asked]


def _key(place: Place, service: str) -> str:
    return f"{content_id(place.code)} {service}"


def _address(place: Place) -> list[str]:
    return [gazetteer().place(code).name for code in reversed(lineage(place.code))]
