"""Kill builds at random moments, run each again, and compare its graph with an undisturbed build's.

usage: python benchmarks/kills.py [--kills 50] [--posts 1500] [--seed 0]

Half of the builds start a workspace, and half add to one. The posts are the written examples' sentences, recombined.
It fails if a killed build leaves anything but a whole graph, or the next tags a saved text again or ends differently.
"""

import argparse
import json
import os
import random
import shutil
import signal
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from app.commands.build import EXAMPLE
from kg.graph import Graph
from kg.workspace.folder import Folder
from stormchain import Workspace


def write_posts(path: Path, count: int, chance: random.Random) -> Path:
    examples = [json.loads(line) for line in EXAMPLE.read_text(encoding="utf-8").splitlines()]
    with path.open("w", encoding="utf-8") as file:
        for n in range(count):
            start = chance.randrange(len(examples))
            near = examples[start : start + 10]
            text = "。".join(chance.choice(chance.choice(near)["text"].split("。")) for _ in range(2))
            print(json.dumps({"id": f"{path.stem}-{n}", "time": near[0]["time"], "text": text or "雨"}), file=file)
    return path


def build(folder: Folder, posts: Path, *, kill_after: float | None = None) -> tuple[bool, int]:
    """Build in a child process. Returns whether it was killed, and how many texts it set out to tag."""
    listening, telling = os.pipe()
    if not (child := os.fork()):
        try:

            def progress(stage: str, done: int, total: int) -> None:
                if (stage, done) == ("Tagging", 0):
                    os.write(telling, str(total).encode())

            Workspace(folder.path).add(posts, progress=progress)
            os._exit(0)
        except BaseException as error:
            print(f"The build failed: {error!r}", flush=True)
            os._exit(1)
    os.close(telling)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    require(status in (0, -signal.SIGKILL), "a build failed")
    with os.fdopen(listening) as told:
        return bool(status), int(told.read() or 0)


def graph(folder: Folder) -> Graph | None:
    return folder.store().read() if folder.has_graph() else None


def saved(folder: Folder) -> int:
    if not folder.has_records():
        return 0
    with folder.reading() as records:
        return len(records.documents()) - len(records.untagged())


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {fault}")


def main(kills: int, count: int, seed: int, scratch: Path) -> None:
    import kg.workspace.building  # noqa: F401  (once here, so that the kills fall on the work and not on imports)

    chance, moments = random.Random(seed), Counter[str]()
    steps = [Folder(scratch / name) for name in ("none", "first", "both")]
    files = [write_posts(scratch / f"{name}.jsonl", count, chance) for name in ("first", "second")]
    steps[0].path.mkdir()
    seconds = []
    for before, after, posts in zip(steps, steps[1:], files, strict=False):
        shutil.copytree(before.path, after.path)
        began = time.perf_counter()
        build(after, posts)
        seconds.append(time.perf_counter() - began)
    graphs, folder = [graph(step) for step in steps], Folder(scratch / "killed")
    while (done := moments.total()) < kills:
        step = done % 2
        shutil.rmtree(folder.path, ignore_errors=True)
        shutil.copytree(steps[step].path, folder.path)
        if not build(folder, files[step], kill_after=chance.uniform(0, seconds[step]))[0]:
            continue  # it had finished
        left, kept, whole = graph(folder), saved(folder), saved(steps[step + 1])
        require(left in graphs[step : step + 2], "a killed build left a graph that is not whole")
        require(build(folder, files[step])[1] <= whole - kept, "saved texts were tagged again")
        require(graph(folder) == graphs[step + 1], "the graph differs from the undisturbed one")
        tags = "no" if kept == saved(steps[step]) else "all" if kept == whole else "some"
        moments[f"{tags} tags saved, {'old' if left == graphs[step] else 'new'} graph"] += 1
    print(f"{kills} killed builds of {count:,} posts ended in the undisturbed graph. They were killed with:")
    for moment, times in moments.most_common():
        print(f"{times:4}  {moment}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in (("--kills", 50), ("--posts", 1500), ("--seed", 0)):
        parser.add_argument(option, type=int, default=default)
    given = parser.parse_args()
    with TemporaryDirectory() as folder_name:
        main(given.kills, given.posts, given.seed, Path(folder_name))
