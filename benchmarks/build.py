"""Time a whole cold `build`, and the other commands, against the paper's model tagging alone in PyTorch.

usage: python benchmarks/build.py FILE...    (needs the `train` extra)

It fails if the build is under 10 times the baseline's characters a second, or takes over 1.5 GB.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from extraction.reading import read

LEAST_RATIO, MOST_MEGABYTES = 10, 1500
BATCH, LENGTH, BATCHES = 16, 64, 12
REPEATS = 3


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of one command, from the start of its interpreter to its exit."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [Path(sys.executable).with_name("stormchain"), *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"stormchain {arguments[0]} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def baseline(text: str) -> float:
    """Characters a second of BERT-base + BiLSTM + CRF decoding, in full precision, on every core."""
    import torch

    from extraction.training.teacher import pretrained
    from ontology.owl import load_schema

    torch.set_num_threads(os.cpu_count() or 1)
    network = pretrained("google-bert/bert-base-chinese", dict(load_schema().tagger_classes)).eval()
    size = (BATCHES + 1) * BATCH * LENGTH
    ids = network.scheme.encode((text * (size // len(text) + 1))[:size])[1:-1]
    seconds = []
    with torch.inference_mode():
        for batch in torch.from_numpy(ids).reshape(-1, BATCH, LENGTH):
            began = time.perf_counter()
            network.crf.decode(network(batch)[0][..., network.scheme.columns[0]])
            seconds.append(time.perf_counter() - began)
    return BATCH * LENGTH / statistics.median(seconds[1:])  # the first batch warms up


def main(files: list[Path]) -> None:
    texts = [document.text for document in read(*files).documents]
    characters = sum(map(len, texts))
    runs: dict[str, list[tuple[float, float]]] = {}
    for _ in range(REPEATS):
        with TemporaryDirectory() as workspace:
            commands = {
                "build": ("build", *files, "-w", workspace),
                "build again": ("build", *files, "-w", workspace),
                "extract": ("extract", *files),
                "disasters": ("disasters", "-w", workspace),
                "chain": ("chain", "-w", workspace),
                "query": ("query", "MATCH (e:Impact) RETURN e.type, count(*)", "-w", workspace),
                "--help": ("--help",),
            }
            for name, arguments in commands.items():
                runs.setdefault(name, []).append(run(*arguments))
    # Last, because a child's peak memory would start from this process's.
    speed = baseline("".join(texts))
    print(f"{len(texts):,} texts, {characters:,} characters; the baseline tags {speed:,.0f} characters a second")
    results = {name: (statistics.median(s for s, _ in each), max(m for _, m in each)) for name, each in runs.items()}
    for name, (seconds, megabytes) in results.items():
        rate = f"{characters / seconds:9,.0f} characters a second  {characters / seconds / speed:5.1f} × the baseline"
        print(f"{name:12}{seconds:7.2f} s {megabytes:6.0f} MB  {rate if name in ('build', 'extract') else ''}")
    seconds, megabytes = results["build"]
    sys.exit(characters / seconds < LEAST_RATIO * speed or megabytes > MOST_MEGABYTES)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
