"""Share a job among this machine's cores.

The workers are plain interpreters behind pipes. Unlike those of `multiprocessing`, they never run the user's script
again, so it needs no `__main__` guard, and they end by themselves when their parent is killed.
"""

import gc
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen

from extraction.cores import cores
from extraction.workers.job import Job, Result, Task, in_batches, take

# Python runs one thread at a time, which idles more cores the more there are. This much work pays for starting
# a second process, and less pays for more of them.
WORTH_A_PROCESS = 600_000
_BATCHES_A_WORKER = 3


def on_this_machine(job: Job, tasks: Iterable[Task]) -> Iterator[Result]:
    """Little work stays on this process's threads. So does a large model's, of which little is Python."""
    count, rest = cores(), iter(tasks)
    first = take(rest, WORTH_A_PROCESS / (count - 1)) if count > 1 else []
    beyond = take(rest, 1)
    tasks = chain(first, beyond, rest)
    if first and beyond and (not job.tagger or job.tagger.is_small):
        return _in_processes(job, tasks, count)
    return job(tasks)


def _in_processes(job: Job, tasks: Iterable[Task], count: int) -> Iterator[Result]:
    pickled = pickle.dumps(job)
    workers = [_Worker(pickled) for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def send(batch: list[Task]) -> list[Result] | None:
        worker = idle.get()
        try:
            return worker.do(batch)
        finally:
            idle.put(worker)

    def finish(ticket: tuple[list[Task], Future[list[Result] | None]]) -> list[Result]:
        # What a dead worker left is done here, where a fault that killed it shows with its traceback.
        batch, future = ticket
        return future.result() or list(job(batch))

    threads = ThreadPoolExecutor(count)
    try:
        yield from in_batches(tasks, lambda b: (b, threads.submit(send, b)), finish, lambda: count * _BATCHES_A_WORKER)
    finally:
        for worker in workers:
            worker.process.kill()
        threads.shutdown(cancel_futures=True)
        for worker in workers:
            worker.close()


class _Worker:
    def __init__(self, job: bytes) -> None:
        self._unsent = job
        alike = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        command = [sys.executable, "-P", "-m", __name__]
        self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=os.environ | alike)

    def do(self, batch: list[Task]) -> list[Result] | None:
        """None if the process has died."""
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(self._unsent + pickle.dumps(batch))
            self.process.stdin.flush()
            self._unsent = b""
            results: list[Result] = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.process.kill()
            return None
        return results

    def close(self) -> None:
        with suppress(OSError):  # what was left unwritten has nowhere to go
            self.process.__exit__(None, None, None)
        self.process.wait()


def _serve() -> None:
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that nothing a library prints gets among them
    gc.set_threshold(50_000)
    job = pickle.load(sys.stdin.buffer)
    while True:  # until the pipe closes
        results.write(pickle.dumps(list(job(pickle.load(sys.stdin.buffer)))))
        results.flush()


if __name__ == "__main__":
    _serve()
