"""Time each page and filter of the viewer in headless Chromium, from the click until the page has been drawn.

usage: python benchmarks/viewer.py WORKSPACE [--posts 100000] [FILE...]    (needs chromium and the `dev` extra)

With FILEs, it first builds WORKSPACE from posts that recombine their sentences. Every step is a first visit, on a
server that has just started. It fails if any takes 2 seconds or more.
"""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from pathlib import Path

import click
from pandas import DataFrame

from extraction.reading import read
from extraction.sentences import sentences
from stormchain import Workspace
from tests.browser import Visitor, chromium, serving

MOST_SECONDS, SENTENCES_A_POST = 2, 3


def recombined(files: tuple[Path, ...], posts: int) -> DataFrame:
    """Each post joins sentences of one file and day, so that it keeps to their disaster and is rarely a copy."""
    chance, pools = random.Random(1), defaultdict(list)
    dated = [document for document in read(*files).documents if document.time]
    for d in dated:
        pools[d.file, d.time.date()] += [d.text[start:end] for start, end in sentences(d.text)]
    return DataFrame(
        {
            "id": str(n),
            "time": d.time + timedelta(seconds=chance.randrange(600)),
            "text": "\n".join(chance.choices(pools[d.file, d.time.date()], k=SENTENCES_A_POST)),
        }
        for n, d in enumerate(chance.choices(dated, k=posts))
    )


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
        yield f"Chain: {name}'s sentences", partial(visitor.pick, selector)
        yield "Chain: close them", visitor.close_drawer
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


@click.command(help=__doc__)
@click.argument("path", type=click.Path(file_okay=False))
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--posts", default=100_000)
def main(path: str, files: tuple[Path, ...], posts: int) -> None:
    workspace = Workspace(path)
    if files:
        if workspace.has_graph():
            raise click.UsageError("Give a new folder to build in, or no files.")
        print(workspace.add(recombined(files, posts)))
    chain = workspace.chain()
    print(f"{chain.disaster.id}: {chain.disaster.documents:,} texts, {len(chain.events):,} events")
    place = next(event.place for event in chain.events if event.place_level == "city")
    slowest = 0.0
    with serving(path) as address, chromium() as browser:
        visitor = Visitor(browser, address)
        visitor.open(page="ontology", tab="edit")  # reads none of the graph but its list of disasters
        for name, step in steps(visitor, place):
            began = time.perf_counter()
            step()
            slowest = max(slowest, seconds := time.perf_counter() - began)
            print(f"{name:32}{seconds:6.2f} s", flush=True)
    sys.exit("\n".join(visitor.faults) or slowest >= MOST_SECONDS)


if __name__ == "__main__":
    main()
