"""One file of a collector's, and when to read it."""

import os
import time
from collections.abc import Callable

from extraction.reading.files import File, is_in_lines
from extraction.reading.growing import GrowingFile, Part
from extraction.records import Document, Unreadable
from kg.watching.arrival import Arrival
from ontology.errors import StormChainError

# How long a file must lie still before its end is believed. A collector can leave half a row in its buffer for long.
WHOLE_FILE_SECONDS, LAST_ROW_SECONDS = 1.0, 30.0
RETRY_SECONDS = 5.0
_OPENING, _LINES_WITH_A_ROW = 50_000, 3


class Followed:
    """`problem` is why the file cannot be read, and `held` has the hashes of its rows as they now stand."""

    def __init__(self, file: File, follow: Callable[[File], GrowingFile]) -> None:
        self._file, self._follow, self._growing = file, follow, follow(file)
        # A .txt file is an article, unless it turns out to have rows.
        self._has_rows = is_in_lines(file.path) and file.path.suffix.lower() != ".txt"
        self._state: tuple[int, ...] | None = None
        # When it last changed, when a failed read may be tried again, and when all was last well with it.
        self._changed = self._retry = self._sound = time.monotonic()
        self._unread = self._unfinished = False
        self.problem: str | None = None
        self.held: set[int] = set()

    def look(self, status: os.stat_result, arrival: Arrival, *, last: bool) -> None:
        """The `last` look waits no longer for a last row than for a whole file."""
        self._notice(status, now := time.monotonic())
        still, doubted = now - self._changed, now - self._sound >= RETRY_SECONDS
        ended = still >= (LAST_ROW_SECONDS if self._has_rows and not last else WHOLE_FILE_SECONDS)
        if (self._unread or (self._unfinished and ended)) and (now >= self._retry or last):
            self._read(arrival, now, ended=ended, settled=still >= RETRY_SECONDS or last, doubted=doubted)
        if doubted and self._has_rows and self._unfinished and not (self.held or self.problem):
            self.problem, self._sound = self._why_no_rows(), now

    def _read(self, arrival: Arrival, now: float, *, ended: bool, settled: bool, doubted: bool) -> None:
        try:
            part = self._growing.read(ended=ended)
        except (StormChainError, OSError) as error:
            # It may be half written, or locked by its writer. A file that is wrong stays so until it changes.
            locked = isinstance(error.__cause__ or error, OSError)
            if settled or (doubted and not self.problem):
                self.problem = str(error)
            self._unread, self._unfinished, self._retry = locked or not settled, False, now + RETRY_SECONDS
        else:
            self._unread, self._unfinished = False, not ended
            self._has_rows |= bool(part.rows) and not ended
            self._take(part, arrival, ended=ended)
            if self.held or ended or not self._has_rows:
                self.problem, self._sound = None, now

    def _why_no_rows(self) -> str | None:
        """A wrong header looks like one that is still to come, until the file is read as if it had ended."""
        try:
            with self._file.path.open("rb") as stream:
                if stream.read(_OPENING).count(b"\n") >= _LINES_WITH_A_ROW:
                    self._follow(self._file).read(ended=True)
        except StormChainError as error:
            return str(error)
        return None

    def _notice(self, status: os.stat_result, now: float) -> None:
        state = status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
        if state != self._state:
            # A server's clock may be wrong, so a file's own time serves only until a change has been seen.
            self._changed = now - (0 if self._state else max(time.time() - status.st_mtime, 0))
            self._state, self._unread = state, True
            self._retry = self._retry if self.problem else now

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
