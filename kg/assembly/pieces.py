"""Where pieces go, with the places, organisations and assets that they share."""

from collections.abc import Callable

from extraction.grounding.places import gazetteer
from kg.assembly.drafting import Draft
from kg.graph import Graph, Patch, Value
from kg.keys import content_id
from kg.nesting import lineage
from kg.places.atlas import Atlas


class Pieces:
    """Users' text goes through `mask`. Points are set only here, so they never split or merge events."""

    def __init__(self, patch: Patch, atlas: Atlas, mask: Callable[[str], str]) -> None:
        self.atlas, self.mask = atlas, mask
        self._patch = patch
        self._shared: set[str] = set()

    def put(self, kind: str, key: str, piece: Graph | None) -> None:
        """With no piece, the one that had the key is dropped."""
        if piece:
            self._patch.put(f"{kind}/{key}", piece)
        else:
            self._patch.drop(f"{kind}/{key}")

    def place(self, code: str) -> str:
        """The key of a place's node."""
        if (key := f"place:{code}") not in self._shared:
            place, draft = self.atlas.place(code), Draft()
            facts = {"id": code, "name": place.name, "level": place.precision, "country": place.country}
            draft.node(key, ("Place",), **facts, lon=place.lon, lat=place.lat)
            for around in lineage(code)[1:2]:
                draft.edge(key, "WITHIN", self.place(around))
            for member in gazetteer().members(code):
                draft.edge(key, "INCLUDES", self.place(member))
            self._share(key, draft)
        return key

    def named(self, key: str, label: str, name: str, **facts: Value) -> str:
        if key not in self._shared:
            (draft := Draft()).node(key, (label,), id=key, name=self.mask(name), **facts)
            self._share(key, draft)
        return key

    def _share(self, key: str, draft: Draft) -> None:
        self._shared.add(key)
        self._patch.put(f"shared/{content_id(key)}", draft.graph(), shared=True)
