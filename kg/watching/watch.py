"""Build again whenever a collector's files change, and keep Neo4j in step."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import TYPE_CHECKING

from msgspec import Struct

from extraction.workers.cluster import workers_at
from extraction.workers.job import Workers
from kg.stores.embedded import EmbeddedStore
from kg.stores.neo4j_uris import UnreachableError
from kg.watching import followed
from kg.watching.arrival import Arrival
from kg.watching.inbox import Inbox
from kg.workspace.folder import Folder
from kg.workspace.summary import Summary
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from kg.stores.neo4j_loading import Changes

POLL_SECONDS = 0.5
_REST_AFTER_LOOKING = 4  # so that a folder of very many files does not take a whole core


class Update(Struct, frozen=True, omit_defaults=True):
    """The `summary` of a build, what a load changed in `neo4j`, or new `problems`, which the watch outlasts."""

    summary: Summary | None = None
    neo4j: "Changes | None" = None
    problems: list[str] = []


class _Step:
    """Work that can fail for a while: the disk is full, the lock is held, or a server is away."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._retry = 0.0

    def is_due(self) -> bool:
        return time.monotonic() >= self._retry

    @contextmanager
    def outlasting(self, *errors: type[Exception]) -> Iterator[None]:
        try:
            yield
        except errors as error:
            self.problem, self._retry = str(error), time.monotonic() + followed.RETRY_SECONDS
        else:
            self.problem = None


class Watch:
    """It holds the writer's lock only while it builds, so corrections and other builds can come in between."""

    def __init__(
        self,
        folder: Folder,
        inbox: Inbox,
        build: Callable[..., Summary],
        load: "Callable[..., Changes] | None",
        *,
        replace: bool,
    ) -> None:
        self._folder, self._inbox, self._build, self._load, self._replace = folder, inbox, build, load, replace
        self._building, self._loading = _Step(), _Step()
        self._arrival = Arrival()
        self._loaded: str | None = None  # the version of the graph that Neo4j has
        self._told: list[str] = []

    def updates(self, stop: Event, ray: str | None) -> Iterator[Update]:
        """Once `stop` is set it takes a last look, and a failure is then raised."""
        with workers_at(ray) as workers:
            with self._folder.writing():  # a workspace that cannot be used is no passing problem
                pass
            while not stop.is_set():
                began = time.monotonic()
                self._arrival = self._arrival or self._inbox.look()  # until a build succeeds, the files keep the rest
                looking = 0 if self._arrival else time.monotonic() - began
                yield from self._catch_up(workers, last=False)
                # Not `stop.wait`, whose lock a signal's handler could find taken by its own thread.
                time.sleep(max(POLL_SECONDS, _REST_AFTER_LOOKING * looking))
            if self._arrival:
                yield Update(self._built(workers))
            self._arrival = self._inbox.look(last=True)
            yield from self._catch_up(workers, last=True)

    def _catch_up(self, workers: Workers, *, last: bool) -> Iterator[Update]:
        summary = changes = None
        passing = () if last else (StormChainError, OSError)
        if self._arrival and (last or self._building.is_due()):
            with self._building.outlasting(*passing):
                summary = self._built(workers)
        yield from self._news(summary=summary)
        if self._load and (last or self._loading.is_due()):
            # A wrong password at the start is the user's to mend.
            with self._loading.outlasting(*(passing if last or self._loaded else [UnreachableError])):
                if self._folder.has_graph() and (version := self._folder.store().version()) != self._loaded:
                    changes, self._loaded = self._load(replace=self._replace and not self._loaded), version
        yield from self._news(changes=changes)

    def _built(self, workers: Workers) -> Summary:
        arrival, store = self._arrival, EmbeddedStore(self._folder.graph_file)
        with self._folder.writing() as records:
            arrival.mark_ends(records)
            withdrawn = arrival.superseded(records, self._inbox.is_outdated)
            summary = self._build(arrival.rows(records), records, store, withdrawn=withdrawn, workers=workers)
        self._arrival = Arrival()
        return arrival.without_reminders(summary)

    def _news(self, *, summary: Summary | None = None, changes: "Changes | None" = None) -> Iterator[Update]:
        """A problem is told once, and again only if it has cleared in between."""
        standing = [*self._inbox.problems, *filter(None, (self._building.problem, self._loading.problem))]
        problems, self._told = [problem for problem in standing if problem not in self._told], standing
        if summary or changes or problems:
            yield Update(summary, changes, problems)
