"""What `build --watch` prints, and how it stops."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Event
from typing import TYPE_CHECKING

from app.printing.summary import print_update
from app.printing.terminal import print_json, progress_bars, say

if TYPE_CHECKING:
    from kg.watching.watch import Update

_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def follow(watch: "Callable[..., Iterator[Update]]", *, as_json: bool) -> None:
    with _set_by_a_signal(stop := Event()), ExitStack() as shown:
        bars = cache(lambda: shown.enter_context(progress_bars()))  # each build has its own
        updates = watch(stop=stop, progress=lambda *stage: bars()(*stage))
        say("Watching. Press Ctrl-C to stop.", stderr=True)
        for update in updates:
            shown.close()
            bars.cache_clear()
            (print_json if as_json else print_update)(update)


@contextmanager
def _set_by_a_signal(stop: Event) -> Iterator[None]:
    """The first lets the watch take in what has been written. The second interrupts it."""

    def ask(*_: object) -> None:
        for number in _SIGNALS:
            signal.signal(number, signal.default_int_handler)
        stop.set()
        os.write(2, b"Stopping after the last rows. Press Ctrl-C again to stop at once.\n")

    earlier = {number: signal.signal(number, ask) for number in _SIGNALS}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
