"""Time a process from its start to its exit, with the peak memory of it and all that it starts."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread, Timer
from typing import IO, Any, NamedTuple

import psutil

STORMCHAIN = Path(sys.executable).with_name("stormchain")
_SAMPLE_EVERY, _SAMPLES_A_SEARCH = 0.1, 5
_CALL = """
import importlib, json, sys
module, name, arguments = json.loads(sys.argv[1])
print(json.dumps(getattr(importlib.import_module(module), name)(*arguments)))
"""


class FailedError(Exception):
    """A measured process gave no result."""


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    serial_share: float | None = None  # of the processor time, that of the process itself, where it had workers


@dataclass
class Usage:
    megabytes: float = 0
    own_seconds: float = 0  # of processor time
    most_processes: int = 1


@contextmanager
def watching(pid: int) -> Iterator[Usage]:
    """Sample the summed resident memory of a process and its descendants. Pages that they share count in each."""
    usage, over = Usage(), Event()

    def sample() -> None:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            while not over.is_set():
                family = [process, *process.children(recursive=True)]
                usage.most_processes = max(usage.most_processes, len(family))
                for _ in range(_SAMPLES_A_SEARCH):
                    usage.megabytes = max(usage.megabytes, sum(map(_megabytes, family)))
                    usage.own_seconds = sum(process.cpu_times()[:2])
                    over.wait(_SAMPLE_EVERY)

    sampler = Thread(target=sample)
    sampler.start()
    try:
        yield usage
    finally:
        over.set()
        sampler.join()


def command(*arguments: object, patience: float | None = None) -> Timed:
    return _timed([STORMCHAIN, *arguments], subprocess.DEVNULL, patience)


def run(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of one `stormchain` command."""
    return command(*arguments)[:2]


def call(module: str, function: str, *arguments: object, patience: float | None = None) -> tuple[Any, Timed]:
    """Call a function of a benchmark in a new process, since a child's peak memory starts from its parent's."""
    here = Path(__file__).parent
    paths = os.pathsep.join(map(str, (here, here.parent)))
    asked = json.dumps([module, function, arguments], default=str)
    with TemporaryFile() as output:
        timed = _timed([sys.executable, "-P", "-c", _CALL, asked], output, patience, PYTHONPATH=paths)
        output.seek(0)
        return json.loads(output.readlines()[-1]), timed


def _timed(arguments: Sequence[object], output: IO[bytes] | int, patience: float | None, **variables: str) -> Timed:
    variables["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package has its bytecode
    with TemporaryFile() as errors:
        began = time.perf_counter()
        process = psutil.Popen(list(map(str, arguments)), stdout=output, stderr=errors, env=os.environ | variables)
        deadline = Timer(patience, _stop, [process])
        deadline.daemon = True
        deadline.start()
        with watching(process.pid) as usage:
            _, status, counted = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - began
        deadline.cancel()
        if status:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines()[-1:] or [f"status {status}"]
            raise FailedError(f"over {patience:.0f} s" if patience and seconds >= patience else said[0])
    largest = counted.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)  # samples can miss a brief peak
    share = usage.own_seconds / (counted.ru_utime + counted.ru_stime) if usage.most_processes > 2 else None
    return Timed(seconds, max(usage.megabytes, largest), share)


def _stop(process: psutil.Process) -> None:
    for each in (*process.children(recursive=True), process):
        with suppress(psutil.Error):
            each.kill()


def _megabytes(process: psutil.Process) -> float:
    try:
        return process.memory_info().rss / 1e6
    except psutil.Error:  # it has ended
        return 0
