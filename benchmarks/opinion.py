"""Time all the opinion analyses against the build of the same files, and what emotions add to that build.

usage: python benchmarks/opinion.py FILE_OR_DIR...

It fails if the analyses take longer than the build, or if emotions add more than a fifth to it.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from build import run

MOST_ADDED = 0.2
WITHOUT_EMOTIONS = """
from app.cli import main
from extraction.tagging import tagger
from extraction.tagging.emotion_inputs import EmotionInputs

tagger.emotion_inputs = lambda *post: EmotionInputs("", "", "")
main()
"""


def build_without_emotions(files: list[Path], workspace: Path) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-c", WITHOUT_EMOTIONS, "build", *files, "-w", workspace]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def main(files: list[Path]) -> None:
    with TemporaryDirectory() as folder:
        run("demo", "-w", Path(folder, "demo"))  # so that neither build is the first to read the package from disk
        build, _ = run("build", *files, "-w", Path(folder, "with"))
        analyses, megabytes = run("opinion", "--json", "-w", Path(folder, "with"))
        print(f"build {build:.1f} s; all analyses {analyses:.1f} s ({analyses / build:.0%} of it), {megabytes:.0f} MB")
        without = build_without_emotions(files, Path(folder, "without"))
    added = build / without - 1
    print(f"build without emotions {without:.1f} s; they add {added:.0%}")
    sys.exit(analyses > build or added > MOST_ADDED)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
