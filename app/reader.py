"""What the pages and the report read of one state of a workspace, each thing once."""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kg.stores.embedded import EmbeddedStore
from kg.views.chain import Chain, read_chain, read_events, with_links
from kg.views.disasters import DisasterRow, find_disaster, list_disasters
from kg.views.evidence import Post, citing
from kg.views.places import Places, read_places
from kg.workspace.folder import Folder
from kg.workspace.workspace import Workspace
from ontology.schema import Schema

if TYPE_CHECKING:
    from kg.opinion.analysis import Opinion

_FEW_TEXTS, _MOST_LEADING = 3000, 5


class Reader:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.store = Folder(workspace.path).store()
        self._version = self.store.version()
        self._known: Places = {}
        self.without_links = cache(self._without_links)
        self.chain = cache(self._chain)
        self.source = cache(self._source)
        self.opinion = cache(self._opinion)
        self.analysis = lru_cache(maxsize=2)(self._analysis)  # each may hold all of a disaster's texts

    @cached_property
    def schema(self) -> Schema:
        return self.workspace.ontology.schema

    @cached_property
    def disasters(self) -> list[DisasterRow]:
        return list_disasters(self.store)

    def leading(self) -> list[Chain]:
        """The most reported disasters, without their links."""
        return [self.without_links(disaster.id) for disaster in self.disasters[:_MOST_LEADING]]

    @property
    def is_large(self) -> bool:
        """Whether to read or derive its whole graph would keep a visitor waiting."""
        return sum(disaster.documents for disaster in self.disasters) > _FEW_TEXTS

    def _places(self, steady: EmbeddedStore) -> Places:
        if steady.version() != self._version:
            return read_places(steady)
        self._known = self._known or read_places(steady)
        return self._known

    def _without_links(self, name: str | None) -> Chain:
        with self.store.steady() as steady:
            return read_events(steady, find_disaster(self.disasters, name), self._places(steady))

    def _chain(self, name: str | None) -> Chain:
        """A build may end at any moment, and parts of two graphs would not fit together."""
        chain = self.without_links(name)
        with self.store.steady() as steady:
            if steady.version() != self._version:
                return read_chain(steady, chain.disaster)
            return with_links(steady, chain, self._places(steady))

    def _analysis(self, disaster: str, sample: int | None) -> "Opinion":
        from kg.opinion.analysis import Opinion

        return Opinion(Folder(self.workspace.path), disaster, sample=sample)

    def _opinion(self, disaster: str, sample: int | None, table: str, *arguments: str) -> list[dict[str, Any]]:
        """The rows of one of `Opinion`'s tables."""
        return list(getattr(self.analysis(disaster, sample), table)(*arguments).to_dict("records"))

    def _source(self, figure: str) -> Post | None:
        """A text that states the figure."""
        return next((sentence.post for sentence in citing(self.store, [figure], 1)), None)


def state_of(path: str) -> tuple[str, object]:
    """It changes with anything that the pages show."""
    return path, (Folder(Path(path)).store().version(), Workspace(path).ontology.schema.fingerprint)


@lru_cache(maxsize=1)
def shared_reader(state: tuple[str, object]) -> Reader:
    return Reader(Workspace(state[0]))
