"""Time all the opinion analyses against the build of the same files, and what emotions and themes add to that build.

usage: python benchmarks/opinion.py FILE_OR_DIR...

It fails if the analyses take longer than the build, or if emotions add more than a fifth to it.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from build import run
from extraction.tagging.emotion_inputs import EmotionInputs
from stormchain import Workspace

MOST_ADDED = 0.2
LEFT_OUT = {
    "emotions": ("extraction.tagging.tagger.emotion_inputs", lambda *post: EmotionInputs("", "", "")),
    "voices, tallies and themes": ("kg.derivation.with_opinion", lambda graph, *rest: graph),
}


def build_here(files: list[Path]) -> tuple[float, float]:
    """The seconds, and the CPU seconds, of a build in this process."""
    with TemporaryDirectory() as folder:
        wall, cpu = time.perf_counter(), time.process_time()
        Workspace(folder).add(*files)
        return time.perf_counter() - wall, time.process_time() - cpu


def main(files: list[Path]) -> None:
    with TemporaryDirectory() as workspace:
        build, _ = run("build", *files, "-w", workspace)
        analyses, megabytes = run("opinion", "--json", "-w", workspace)
    print(f"build {build:.1f} s; all analyses {analyses:.1f} s ({analyses / build:.0%} of it) in {megabytes:.0f} MB")
    build_here(files)  # the first fills caches that the others would find full
    whole, added = build_here(files), {}
    for name, replacement in LEFT_OUT.items():
        with patch(*replacement):
            wall, cpu = (with_it / without - 1 for with_it, without in zip(whole, build_here(files), strict=True))
        print(f"{name} add {wall:.0%} to the build, and {cpu:.0%} to its CPU time")
        added[name] = wall
    sys.exit(analyses > build or added["emotions"] > MOST_ADDED)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
