"""The public API. The pipeline, pandas and the Neo4j driver are imported on use, so that reading starts quickly."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import date
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from kg.cookbook.arguments import Store, arguments
from kg.cookbook.queries import find_query, is_name
from kg.exports.formats import DEFAULT_NAME, Format, destination, writers
from kg.exports.saving import save
from kg.exports.selection import one_disaster
from kg.graph import Graph
from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j_uris import check_uri
from kg.stores.rows import Rows
from kg.views.chain import Chain, read_chain
from kg.views.disasters import DisasterRow, find_disaster, list_disasters
from kg.workspace.corrections import Corrections
from kg.workspace.folder import Folder
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress, Summary, silent
from kg.workspace.texts import Texts
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from pandas import DataFrame

    from extraction.reading import Input
    from kg.ontology.governing import WorkspaceOntology
    from kg.ontology.review import Accepted, Source
    from kg.opinion.analysis import Opinion
    from kg.opinion.setup import OpinionSetup
    from kg.photos.locating import Photos
    from kg.places.managing import Places
    from kg.stores.neo4j_loading import Changes
    from kg.watching.watch import Update

DEFAULT_PATH = Path("stormchain-workspace")
DEFAULT_TIMEOUT = 30.0


class Workspace:
    """A folder that holds every text added, and the graph derived from them. The first `add` makes it."""

    def __init__(self, path: str | PathLike[str] = DEFAULT_PATH) -> None:
        if not fspath(path):
            raise StormChainError("The workspace's path is empty. Give a folder.")
        self.path = Path(path)
        self._folder = Folder(self.path)
        self.texts = Texts(self._folder)
        self.corrections = Corrections(self._folder)

    def add(
        self,
        *inputs: "Input",
        columns: Mapping[str, str] | None = None,
        collected: str | date | None = None,
        disaster: str | None = None,
        model: str | PathLike[str] | None = None,
        retag: bool = False,
        tracks: Iterable[str | PathLike[str]] = (),
        ontology: "Source | Accepted | None" = None,
        masked: bool | None = None,
        places: str | PathLike[str] | Iterable[str | PathLike[str]] = (),
        crs: str | None = None,
        ray: str | None = None,
        progress: Progress = silent,
    ) -> Summary:
        """Add files, folders or DataFrames, and update the graph. A bad file changes nothing.

        `columns` names any field's column, as {"text": "描述"}. `collected` dates posting times such as 5分钟前.
        `disaster` files the texts that name no cyclone, and "" undoes that. `model` comes from `stormchain train`.
        `retag` tags again the stored texts that another model tagged.
        `tracks` are CMA best-track files, which are kept for the cyclones that the texts name.
        `ontology` is an edited OWL file, or its content, which governs the workspace from now on.
        `masked=False` leaves phone and identity numbers in the graph, until a later call sets it back.
        `places` are files of your own places, which are remembered. `crs` is their system, such as gcj02.
        `ray` is the address of a Ray cluster that tags and grounds the texts.
        """
        from extraction.reading import read_rows
        from extraction.workers.cluster import workers_at
        from kg.disasters.best_tracks import TRACK, encode_tracks
        from kg.places.kept import PLACES, place_files
        from kg.workspace.building import build
        from kg.workspace.readings import load_tagger

        rows = read_rows(*inputs, columns=columns, collected=collected)
        tracked = encode_tracks(map(Path, tracks))
        own_places = place_files(places, crs)
        adoption = self.ontology.adoption(ontology)
        tagger = load_tagger(model) if model or retag else None

        def change(records: RecordFile) -> None:
            adoption(records)
            records.attach(TRACK, tracked)
            records.attach(PLACES, own_places)
            if masked is not None:
                records.set("masked", masked)

        with workers_at(ray) as workers, self._folder.writing() as records:
            return build(
                rows,
                records,
                EmbeddedStore(self._folder.graph_file),
                retag=retag,
                disaster=disaster and disaster.strip(),
                tagger=tagger,
                progress=progress,
                change=change,
                workers=workers,
            )

    def watch(
        self,
        *inputs: str | PathLike[str],
        columns: Mapping[str, str] | None = None,
        collected: str | date | None = None,
        disaster: str | None = None,
        model: str | PathLike[str] | None = None,
        neo4j: str | None = None,
        replace: bool = False,
        ray: str | None = None,
        stop: Event | None = None,
        progress: Progress = silent,
    ) -> Iterator["Update"]:
        """Add the rows of folders or files as they are written, and keep the `neo4j` URI in step.

        It works while it is iterated. Setting `stop` ends it after a last look. The rest is as in `add`.
        """
        from kg.watching.inbox import Inbox
        from kg.watching.mirror import Mirror
        from kg.watching.watch import Watch
        from kg.workspace.building import build
        from kg.workspace.readings import load_tagger

        inbox = Inbox(list(map(Path, inputs)), columns, collected)
        tagger = load_tagger(model) if model else None
        building = partial(build, disaster=disaster and disaster.strip(), tagger=tagger, progress=progress)
        if neo4j:
            check_uri(neo4j)
        mirror = Mirror(self._folder, partial(self.load_neo4j, neo4j), replace=replace) if neo4j else None
        return Watch(self._folder, inbox, building, mirror).updates(stop or Event(), ray)

    def remove_tracks(self, *which: str, progress: Progress = silent) -> int:
        """Take out the best tracks of a year, or of a storm by its Latin name, and count them."""
        from kg.workspace.tracks import remove_tracks

        return remove_tracks(self._folder, which, progress)

    def files(self) -> frozenset[str | None]:
        """The names of the files that the texts came from."""
        if not self._folder.has_records():
            return frozenset()
        with self._folder.reading() as records:
            return records.files()

    @property
    def places(self) -> "Places":
        """Your own files of places, and the online geocoders."""
        from kg.places.managing import Places

        return Places(self._folder)

    @property
    def photos(self) -> "Photos":
        """Find where photos and videos were taken, and move their posts' events there."""
        from kg.photos.locating import Photos

        return Photos(self._folder)

    @property
    def ontology(self) -> "WorkspaceOntology":
        """The ontology that governs the workspace, and what an edit of it would do."""
        from kg.ontology.governing import WorkspaceOntology

        return WorkspaceOntology(self._folder)

    def has_graph(self) -> bool:
        return self._folder.has_graph()

    def disasters(self) -> list[DisasterRow]:
        """The disasters, the most reported first."""
        return list_disasters(self._folder.store())

    def chain(self, name: str | None = None) -> Chain:
        """The chain of a disaster, given by its id, its name or a part of it. The default is the most reported."""
        return read_chain(self._folder.store(), find_disaster(self.disasters(), name))

    def opinion(self, name: str | None = None, *, during: Sequence[date | str] | None = None) -> "Opinion":
        """Public opinion on a disaster, or on the whole workspace. `during` is a first and last day for its phases."""
        from kg.opinion.analysis import Opinion

        return Opinion(self._folder, name, during=during)

    @property
    def opinion_setup(self) -> "OpinionSetup":
        """The list of official accounts, phases to keep, and the language model."""
        from kg.opinion.setup import OpinionSetup

        return OpinionSetup(self._folder)

    def rows(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        neo4j: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Rows:
        """Run read-only Cypher or a named query, here or at the `neo4j` URI. The rows are ready for JSON."""
        named = find_query(cypher) if is_name(cypher) else None
        with self._reading(neo4j) as store:
            if named:
                cypher, parameters = (
                    named.cypher,
                    arguments(named, parameters or {}, store, lambda: self.ontology.schema),
                )
            return store.query(cypher, parameters, timeout=timeout)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        neo4j: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> "DataFrame":
        """As `rows`, into a DataFrame."""
        from pandas import DataFrame

        answer = self.rows(cypher, parameters, neo4j=neo4j, timeout=timeout)
        return DataFrame(answer.rows, columns=answer.columns)

    def sparql(self, query: str, *, disaster: str | None = None, timeout: float = DEFAULT_TIMEOUT) -> Rows:
        """Run read-only SPARQL over what `export` writes as OWL, for the workspace or for one disaster."""
        from kg.semantic.individuals import describe
        from kg.semantic.sparql import ask

        return ask(query, lambda: describe(self._graph(disaster), self.ontology.current), timeout=timeout)

    def export(
        self,
        path: str | PathLike[str] = DEFAULT_NAME,
        *,
        format: Format | None = None,
        disaster: str | None = None,
        force: bool = False,
    ) -> list[Path]:
        """Write the graph, or one disaster's chain, in the format of the path's suffix. A folder gets CSV files.

        Only an untouched export of this workspace is replaced, unless `force` is given. Returns the files written.
        """
        format, paths = destination(fspath(path), format)
        files = writers(self._graph(disaster), format, paths, self.ontology.current)
        save(files, ledger=self._folder.ledger_file, force=force)
        return paths

    def load_neo4j(self, uri: str, *, replace: bool = False) -> "Changes":
        """Bring a Neo4j database into step with the graph. `replace` lets it take another workspace's place."""
        from kg.stores.neo4j import Neo4jStore

        store = self._folder.store()
        with self._folder.reading() as records:
            workspace_id = str(records.setting("id"))
        with Neo4jStore(uri) as server:
            return server.follow(store, workspace_id=workspace_id, replace=replace)

    def _graph(self, disaster: str | None) -> Graph:
        chosen = None if disaster is None else find_disaster(self.disasters(), disaster)
        graph = self._folder.store().read()
        return one_disaster(graph, chosen.id) if chosen else graph

    def _reading(self, neo4j: str | None) -> AbstractContextManager[Store]:
        if not neo4j:
            return nullcontext(self._folder.store())
        from kg.stores.neo4j import Neo4jStore

        return Neo4jStore(neo4j)
