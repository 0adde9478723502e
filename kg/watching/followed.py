"""One file of a collector's, and when to read it."""

import os
import time

from extraction.reading.files import File, is_in_lines
from extraction.reading.growing import GrowingFile, Part
from extraction.records import Document, Unreadable
from kg.watching.arrival import Arrival
from ontology.errors import StormChainError

# How long a file must lie still before its end is believed. A collector can leave half a row in its buffer for long.
WHOLE_FILE_SECONDS, LAST_ROW_SECONDS = 1.0, 30.0
RETRY_SECONDS = 5.0


class Followed:
    """`problem` is why the file cannot be read, and `held` has the hashes of its rows as they now stand."""

    def __init__(self, file: File, growing: GrowingFile) -> None:
        self._growing = growing
        # A .txt file is an article, unless it turns out to have rows.
        self._has_rows = is_in_lines(file.path) and file.path.suffix.lower() != ".txt"
        self._state: tuple[int, ...] | None = None
        self._changed = self._retry = 0.0
        self._unread = self._unfinished = False
        self.problem: str | None = None
        self.held: set[int] = set()

    def look(self, status: os.stat_result, arrival: Arrival, *, last: bool) -> None:
        """The `last` look waits no longer for a last row than for a whole file."""
        state, now = (status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino), time.monotonic()
        if state != self._state:
            # A server's clock may be wrong, so a file's own time serves only until a change has been seen.
            self._changed = now - (0 if self._state else max(time.time() - status.st_mtime, 0))
            self._state, self._unread, self._retry = state, True, 0
        still = now - self._changed
        ended = still >= (LAST_ROW_SECONDS if self._has_rows and not last else WHOLE_FILE_SECONDS)
        if not (self._unread or (self._unfinished and ended)) or (now < self._retry and not last):
            return
        try:
            part = self._growing.read(ended=ended)
        except (StormChainError, OSError) as error:
            # It may be half written, or locked by its writer. A file that is wrong stays so until it changes.
            settled, locked = still >= RETRY_SECONDS or last, isinstance(error.__cause__ or error, OSError)
            self.problem = str(error) if settled else self.problem
            self._unread, self._unfinished, self._retry = locked or not settled, False, now + RETRY_SECONDS
        else:
            self.problem, self._unread, self._unfinished = None, False, not ended
            self._has_rows |= bool(part.rows) and not ended
            self._take(part, arrival, ended=ended)

    def _take(self, part: Part, arrival: Arrival, *, ended: bool) -> None:
        fresh = [row for row in part.rows if hash(row) not in self.held]
        documents = [row for row in fresh if isinstance(row, Document)]
        if fresh or part.withdrawn:
            again = [*part.rows[:1], *(row for row in part.rows[1:] if isinstance(row, Unreadable))]
            arrival.reminders += [row for row in again if hash(row) in self.held]
        arrival.documents += documents
        arrival.unreadable += [row for row in fresh if isinstance(row, Unreadable)]
        arrival.withdrawn += part.withdrawn
        arrival.ends += documents[-1:] if ended else []
        self.held.difference_update(set(self.held) if part.anew else map(hash, part.withdrawn))
        self.held.update(map(hash, part.rows))
