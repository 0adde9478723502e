"""Build again whenever a collector's files change, and keep Neo4j in step."""

import time
from collections.abc import Callable, Iterator
from threading import Event
from typing import TYPE_CHECKING

from msgspec import Struct

from extraction.workers.cluster import workers_at
from extraction.workers.job import Workers
from kg.stores.embedded import EmbeddedStore
from kg.watching.arrival import Arrival
from kg.watching.followed import RETRY_SECONDS
from kg.watching.inbox import Inbox
from kg.watching.mirror import Mirror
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


class Watch:
    """It holds the writer's lock only while it builds, so corrections and other builds can come in between."""

    def __init__(self, folder: Folder, inbox: Inbox, build: Callable[..., Summary], mirror: Mirror | None) -> None:
        self._folder, self._inbox, self._build, self._mirror = folder, inbox, build, mirror
        self._arrival = Arrival()
        self._problem: str | None = None
        self._told: list[str] = []

    def updates(self, stop: Event, ray: str | None) -> Iterator[Update]:
        """Once `stop` is set it takes a last look, and a failure is then raised."""
        with workers_at(ray) as workers:
            with self._folder.writing():  # a workspace that cannot be used is no passing problem
                pass
            while not stop.is_set():
                summary, rest = self._turn(workers)
                yield from self._news(summary, self._mirror.poll() if self._mirror else None)
                time.sleep(rest)  # `stop.wait` takes a lock, on which a signal's handler could then wait for ever
            yield from self._news(self._built(workers))
            self._arrival = self._inbox.look(last=True)
            yield from self._news(self._built(workers))
        if self._mirror:
            yield from self._news(changes=self._mirror.wait())
            yield from self._news(changes=self._mirror.catch_up())

    def _turn(self, workers: Workers) -> tuple[Summary | None, float]:
        """The summary of any build, and the seconds until the next turn."""
        began = time.monotonic()
        self._arrival = self._arrival or self._inbox.look()  # until a build succeeds, the files keep the rest
        rest = POLL_SECONDS if self._arrival else max(POLL_SECONDS, _REST_AFTER_LOOKING * (time.monotonic() - began))
        try:
            return self._built(workers), rest
        except (StormChainError, OSError) as error:  # the lock is held, or the disk is full
            self._problem = str(error)
            return None, RETRY_SECONDS

    def _built(self, workers: Workers) -> Summary | None:
        if not (arrival := self._arrival):
            return None
        store = EmbeddedStore(self._folder.graph_file)
        with self._folder.writing() as records:
            arrival.mark_ends(records)
            withdrawn = arrival.superseded(records, self._inbox.is_outdated)
            summary = self._build(arrival.rows(records), records, store, withdrawn=withdrawn, workers=workers)
        self._arrival, self._problem = Arrival(), None
        return arrival.without_reminders(summary)

    def _news(self, summary: Summary | None = None, changes: "Changes | None" = None) -> Iterator[Update]:
        """A problem is told once, and again only if it has cleared in between."""
        standing = [
            *self._inbox.problems,
            *filter(None, (self._problem, self._mirror.problem if self._mirror else None)),
        ]
        problems, self._told = [problem for problem in standing if problem not in self._told], standing
        if summary or changes or problems:
            yield Update(summary, changes, problems)
