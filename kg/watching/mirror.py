"""Keep Neo4j in step with a graph that keeps changing."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TYPE_CHECKING

from kg.stores.neo4j_uris import UnreachableError
from kg.watching.followed import RETRY_SECONDS
from kg.workspace.folder import Folder
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from kg.stores.neo4j_loading import Changes


class Mirror:
    """It loads in a thread, so that a slow or silent server holds up no build. `problem` is why the last failed."""

    def __init__(self, folder: Folder, load: "Callable[..., Changes]", *, replace: bool) -> None:
        self._folder, self._load, self._replace = folder, load, replace
        self._loading: Future[Changes] | None = None
        self._loaded: str | None = None  # the version of the graph that the server has
        self._retry = 0.0
        self.problem: str | None = None

    def poll(self) -> "Changes | None":
        """What a load that has ended changed. The next one is started if the server is behind."""
        changes = self._result() if self._loading and self._loading.done() else None
        if not self._loading and time.monotonic() >= self._retry and (version := self._newer()):
            self._loading = Future()
            # An executor's thread would be waited for at exit, even after Ctrl-C.
            Thread(target=self._load_for, args=(self._loading, version), daemon=True).start()
        return changes

    def wait(self) -> "Changes | None":
        """For the load that is running."""
        return self._result() if self._loading else None

    def catch_up(self) -> "Changes | None":
        """One more load if the server is behind, whose failure is raised."""
        self.problem = None
        return self._send(version) if (version := self._newer()) else None

    def _newer(self) -> str | None:
        version = self._folder.store().version() if self._folder.has_graph() else None
        return None if version == self._loaded else version

    def _send(self, version: str) -> "Changes":
        # Two watches that both took each other's place would do so for ever.
        changes, self._loaded = self._load(replace=self._replace and not self._loaded), version
        return changes

    def _load_for(self, future: "Future[Changes]", version: str) -> None:
        try:
            future.set_result(self._send(version))
        except Exception as error:
            future.set_exception(error)

    def _result(self) -> "Changes | None":
        assert self._loading
        loading, self._loading = self._loading, None
        try:
            changes, self.problem = loading.result(), None
        except (StormChainError, OSError) as error:
            if not (self._loaded or isinstance(error, UnreachableError)):
                raise  # a wrong password, say, which waiting will not mend
            changes, self.problem, self._retry = None, str(error), time.monotonic() + RETRY_SECONDS
        return changes
