"""Kill builds at random moments, run each again, and compare its graph with an undisturbed build's.

usage: python benchmarks/kills.py [--kills 50] [--posts 600] [--seed 0]

Half of the builds start a workspace, and half add to one. The posts are the written examples' sentences, recombined.
The kills are shared equally between the stages, since the short ones hold most of the writes.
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
from typing import NamedTuple

from app.commands.build import EXAMPLE
from kg.graph import Graph
from kg.workspace import readings
from kg.workspace.folder import Folder
from stormchain import Workspace

# Each stage, by the report of progress that starts it.
STAGES = {("", 0): "storing", ("Tagging", 0): "tagging", ("Linking", 0): "linking", ("Linking", 2): "writing"}


class Run(NamedTuple):
    killed: bool
    seconds: dict[str, float]  # of each stage that it reached
    to_tag: int


def write_posts(path: Path, count: int, chance: random.Random) -> Path:
    examples = [json.loads(line) for line in EXAMPLE.read_text(encoding="utf-8").splitlines()]
    with path.open("w", encoding="utf-8") as file:
        for n in range(count):
            start = chance.randrange(len(examples))
            near = examples[start : start + 10]
            text = "。".join(chance.choice(chance.choice(near)["text"].split("。")) for _ in range(2))
            print(json.dumps({"id": f"{path.stem}-{n}", "time": near[0]["time"], "text": text or "雨"}), file=file)
    return path


def build(folder: Folder, posts: Path, *, kill_in: str | None = None, after: float = 0) -> Run:
    """Build in a child process, and kill it some seconds `after` a stage has started."""
    listening, telling = os.pipe()
    if not (child := os.fork()):

        def progress(step: str, done: int, total: int) -> None:
            if stage := STAGES.get((step, done)):
                os.write(telling, f"{stage} {total} {time.monotonic()}\n".encode())

        try:
            progress("", 0, 0)
            Workspace(folder.path).add(posts, progress=progress)
            os._exit(0)
        except BaseException as error:
            print(f"The build failed: {error!r}", flush=True)
            os._exit(1)
    os.close(telling)
    starts, totals = {}, {}
    with os.fdopen(listening) as told:
        for stage, total, start in map(str.split, told):
            starts[stage], totals[stage] = float(start), int(total)
            if stage == kill_in:
                time.sleep(after)
                os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    require(status in (0, -signal.SIGKILL), "a build failed")
    ends = [*starts.values(), time.monotonic()][1:]
    seconds = {stage: end - starts[stage] for stage, end in zip(starts, ends, strict=True)}
    return Run(bool(status), seconds, totals.get("tagging", 0))


def graph(folder: Folder) -> Graph | None:
    return folder.store().read() if folder.has_graph() else None


def saved(folder: Folder) -> int:
    if not folder.has_records():
        return 0
    with folder.reading() as records:
        return len(records.documents()) - records.count_waiting()


def require(holds: bool, fault: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {fault}")


def main(kills: int, count: int, seed: int, scratch: Path) -> None:
    readings._SAVE_EVERY = 50  # so that a small build saves as often as a large one
    Workspace(scratch / "warm").add(EXAMPLE)  # so that the kills fall on the work, and not on loading libraries
    chance, moments, hits = random.Random(seed), Counter[str](), Counter[str]()
    steps = [Folder(scratch / name) for name in ("none", "first", "both")]
    files = [write_posts(scratch / f"{name}.jsonl", count, chance) for name in ("first", "second")]
    steps[0].path.mkdir()
    undisturbed = []
    for before, after, posts in zip(steps, steps[1:], files, strict=False):
        shutil.copytree(before.path, after.path)
        undisturbed.append(build(after, posts))
    graphs, folder = [graph(step) for step in steps], Folder(scratch / "killed")
    while (done := hits.total()) < kills:
        step, aim = done // len(STAGES) % 2, min(STAGES.values(), key=hits.__getitem__)
        shutil.rmtree(folder.path, ignore_errors=True)
        shutil.copytree(steps[step].path, folder.path)
        run = build(folder, files[step], kill_in=aim, after=chance.uniform(0, undisturbed[step].seconds[aim]))
        if not run.killed:
            continue
        *_, stage = run.seconds
        left, kept, whole = graph(folder), saved(folder), saved(steps[step + 1])
        require(left in graphs[step : step + 2], "a killed build left a graph that is not whole")
        require(build(folder, files[step]).to_tag <= whole - kept, "saved texts were tagged again")
        require(graph(folder) == graphs[step + 1], "the graph differs from the undisturbed one")
        tags = "no" if kept == saved(steps[step]) else "all" if kept == whole else "some"
        hits[stage] += 1
        moments[f"{stage}: {tags} tags saved, {'old' if left == graphs[step] else 'new'} graph"] += 1
    print(f"{kills} killed builds of {count:,} posts ended in the undisturbed graph. They were killed while:")
    for moment, times in sorted(moments.items()):
        print(f"{times:4}  {moment}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in (("--kills", 50), ("--posts", 600), ("--seed", 0)):
        parser.add_argument(option, type=int, default=default)
    given = parser.parse_args()
    with TemporaryDirectory() as folder_name:
        main(given.kills, given.posts, given.seed, Path(folder_name))
