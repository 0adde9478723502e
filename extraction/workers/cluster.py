"""Share a job among the machines of a Ray cluster."""

import logging
import pickle
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from extraction.workers.job import Job, Result, Task, Workers, in_batches
from extraction.workers.local import on_this_machine
from ontology.errors import StormChainError

_PATIENCE = 5  # seconds
_BATCHES_A_CORE = 3
_RETRIES = 10

_jobs: dict[str, Job] = {}  # on a worker, the last job that it was given


@contextmanager
def workers_at(address: str | None) -> Iterator[Workers]:
    """The Ray cluster at HOST:PORT or `auto`, and with no address this machine. A caller's own connection is kept."""
    if address is None:
        yield on_this_machine
        return
    try:
        import ray
    except ModuleNotFoundError as error:
        raise StormChainError('A build on a cluster needs Ray. In the checkout, run: pip install ".[ray]"') from error
    if ray.is_initialized():
        yield _on_the_cluster
        return
    try:
        if address != "auto":
            _knock(address)
        connection = ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        raise StormChainError(
            f"No Ray cluster could be joined at {address} ({_last_line(error)}). "
            "Run this on one of its machines, with the address that `ray start --head` printed."
        ) from error
    with connection:
        yield _on_the_cluster


def _knock(address: str) -> None:
    """Ray itself would go on trying a closed port for minutes."""
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise StormChainError(f"{address!r} is no address of a Ray cluster. Give HOST:PORT, or auto.")
    socket.create_connection((host, port), _PATIENCE).close()


def _on_the_cluster(job: Job, tasks: Iterable[Task]) -> Iterator[Result]:
    import ray

    pickled = pickle.dumps(job)
    # In a list, so that a worker fetches the job only the first time.
    given = _code(), sha256(pickled).hexdigest(), [ray.put(pickled)]
    remote = ray.remote(max_retries=_RETRIES)(_do).remote

    def start(batch: list[Task]) -> Any:
        return remote(batch, *given)

    def ahead() -> int:
        return _BATCHES_A_CORE * max(int(ray.cluster_resources().get("CPU", 0)), 1)  # machines come and go

    try:
        yield from in_batches(tasks, start, lambda ticket: ray.get(ticket), ahead)
    except ray.exceptions.RayError as error:
        raise StormChainError(
            f"The Ray cluster failed ({_last_line(error)}). Each of its machines needs this version of StormChain. "
            "Build again, and tagging carries on where it stopped."
        ) from error


def _do(batch: list[Task], code: str, name: str, pickled: list[Any]) -> list[Result]:
    import ray

    if name not in _jobs:
        if code != _code():
            raise StormChainError(f"{socket.gethostname()} has another version")
        _jobs.clear()
        _jobs[name] = pickle.loads(ray.get(pickled[0]))
    return list(_jobs[name](batch))


@cache
def _code() -> str:
    """Changes with the code and tables that a result depends on. The model and the ontology come with the job."""
    files = (
        path for path in Path(__file__).parent.parent.rglob("*") if path.suffix in (".py", ".toml", ".tsv", ".txt")
    )
    return sha256(b"".join(sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in files))).hexdigest()


def _last_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1].strip(" .")
