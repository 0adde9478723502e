"""Time each page and filter of the viewer in headless Chromium, from the click until the page has been drawn.

usage: python benchmarks/viewer.py WORKSPACE    (needs chromium and the `dev` extra)

Every step is a first visit, on a server that has just started. It fails if any takes 2 seconds or more.
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import psutil
from features import PAGE_SECONDS
from playwright.sync_api import Error as PlaywrightError
from timing import FailedError, watching

from stormchain import Workspace
from tests.browser import Visitor, chromium, serving

_MILLISECONDS_A_STEP = 30_000


def steps(visitor: Visitor, place: str) -> Iterator[tuple[str, Callable[[], None]]]:
    def pressing(page: str, *names: str) -> Iterator[tuple[str, Callable[[], None]]]:
        return ((f"{page}: {name}", partial(visitor.press, name)) for name in names)

    def slide() -> None:
        with visitor.answered():
            visitor.page.get_by_role("slider").last.press("ArrowLeft")

    search = "Search events and posts by word, place, asset or organisation"
    yield "Overview", partial(visitor.press, "Overview")
    yield "Overview: search", partial(visitor.write, search, f"{place[:2]} 暴雨")
    yield "Chain", partial(visitor.press, "Chain")
    for name, selector in (("a class", "[data-node]"), ("a link", '[data-ends][opacity="0.7"]')):
        if visitor.page.locator(selector).count():  # a few texts may state no link
            yield f"Chain: {name}'s sentences", partial(visitor.pick, selector)
            yield f"Chain: close {name}'s sentences", visitor.close_drawer
    yield "Chain: days", slide
    yield "Chain: links", partial(visitor.choose, "Links", "stated")
    yield "Chain: sources", partial(visitor.choose, "Sources of an event", "≥ 2")
    yield "Map", partial(visitor.press, "Map")
    yield from pressing("Map", "Township")
    yield "Map: place", partial(visitor.choose, "Place", place)
    yield "Map: class", partial(visitor.choose, "Class", "Impact")
    for page in ("Compare", "Query", "Ontology"):
        yield page, partial(visitor.press, page)
    yield from pressing("Ontology", "Allowed links", "Rejections", "Suggestions")
    for page in ("Add data", "Opinion"):
        yield page, partial(visitor.press, page)
    yield from pressing("Opinion", "Themes", "Place clouds", "By place and class", "Bursts", "Polarity")


def pages(path: str) -> tuple[dict[str, float], float]:
    """The seconds of each step, and the server's peak megabytes."""
    placed = (event for event in Workspace(path).chain().events if event.place_level in ("city", "province"))
    place = min(placed, key=lambda event: event.place_level != "city").place
    seconds = {}
    with serving(path) as address, watching(psutil.Process().children()[0].pid) as usage, chromium() as browser:
        visitor = Visitor(browser, address)
        visitor.open(page="ontology", tab="edit")  # reads none of the graph but its list of disasters
        visitor.page.set_default_timeout(_MILLISECONDS_A_STEP)
        for name, step in steps(visitor, place):
            began = time.perf_counter()
            try:
                step()
            except PlaywrightError as error:
                raise FailedError(f"{name}: {error.message.splitlines()[0]}") from error
            seconds[name] = time.perf_counter() - began
    if visitor.faults:
        raise FailedError(visitor.faults)
    return seconds, usage.megabytes


if __name__ == "__main__":
    taken, _ = pages(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__))
    print("\n".join(f"{name:36}{seconds:6.2f} s" for name, seconds in taken.items()))
    sys.exit(max(taken.values()) >= PAGE_SECONDS)
