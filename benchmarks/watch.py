"""Time how long rows take from a collector's file to the graph, Neo4j and the viewer, under `build --watch`.

usage: python benchmarks/watch.py POSTS.jsonl [NEO4J_URI]    (needs the `dev` extra and chromium)

The file's last rows are appended in batches to the rest. Neo4j's graph is replaced. It fails if the graph in the
end is not that of one build.
"""

import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import STORMCHAIN, run

from kg.stores.neo4j import Neo4jStore
from kg.workspace.folder import Folder
from tests.browser import PATIENCE, Visitor, chromium, serving

BATCHES, ROWS = 8, 100
COUNT = "MATCH (:Document)-[about:ABOUT]->() RETURN count(about) AS texts"


def delays(write: Callable[[], object], shown: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The seconds from the end of a write until each place shows something new."""
    before, found = {place: look() for place, look in shown.items()}, {}
    write()
    began = time.monotonic()
    while waiting := [place for place in shown if place not in found]:
        found |= {place: time.monotonic() - began for place in waiting if shown[place]() not in (before[place], [])}
        if time.monotonic() - began > PATIENCE:
            sys.exit(f"Nothing new in: {', '.join(waiting)}")
        time.sleep(0.1)
    return found


def main(root: Path, lines: list[bytes], uri: str | None) -> None:
    posts, folder, start = root / "posts.jsonl", Folder(root / "watched"), len(lines) - BATCHES * ROWS
    loading = ["--neo4j", uri, "--replace"] if uri else []
    posts.write_bytes(b"".join(lines[:start]))
    run("build", posts, "-w", folder.path, *loading)
    with ExitStack() as stack:
        command = [STORMCHAIN, "build", "--watch", posts, "-w", folder.path, *loading]
        watch = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        stack.callback(watch.terminate)
        watch.stdout.readline()  # it has read what was there
        visitor = Visitor(stack.enter_context(chromium()), stack.enter_context(serving(folder.path)))
        visitor.open()
        shown = {
            "graph": folder.store().version,
            "viewer": visitor.page.get_by_text(re.compile("texts ·")).all_inner_texts,
        }
        if uri:
            server = stack.enter_context(Neo4jStore(uri))
            # A load is several transactions, so it counts once it has the texts' edges too.
            shown["Neo4j"] = lambda: [
                row for row in server.query(COUNT).rows if row in folder.store().query(COUNT).rows
            ]
        collector, rounds = stack.enter_context(posts.open("ab", buffering=0)), []
        for at in range(start, len(lines), ROWS):
            time.sleep(3)
            rounds.append(delays(lambda at=at: collector.write(b"".join(lines[at : at + ROWS])), shown))
    for place in shown:
        seconds = [each[place] for each in rounds]
        print(f"{place:8}median {statistics.median(seconds):.1f} s, slowest {max(seconds):.1f} s")
    run("build", posts, "-w", root / "once")
    if folder.store().read() != Folder(root / "once").store().read():
        sys.exit("The graph is not that of one build.")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with TemporaryDirectory() as temporary:
        main(Path(temporary), Path(sys.argv[1]).read_bytes().splitlines(keepends=True), (*sys.argv, None)[2])
