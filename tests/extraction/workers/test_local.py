import subprocess
import sys
from datetime import datetime
from itertools import count, islice

import psutil
import pytest

from extraction.cores import cores
from extraction.grounding.places.own import Entry, OwnPlaces
from extraction.records import Document
from extraction.tagging.tagger import Tagger
from extraction.workers.job import Job, Task
from extraction.workers.local import on_this_machine
from ontology.errors import StormChainError
from ontology.owl import load_schema


def task(n):
    return Task(Document(str(n), datetime(2021, 7, 20), f"郑州暴雨导致青禾苑积水，{n + 1}人被困"))


TASKS = [task(n) for n in range(60)]


@pytest.fixture(scope="module")
def job():
    return Job(Tagger(), load_schema(), OwnPlaces([Entry("青禾苑", (113.66, 34.75))]))


@pytest.fixture
def workers(monkeypatch):
    """Even a few texts go to two processes. It gives those that are running."""
    monkeypatch.setenv("STORMCHAIN_CORES", "2")
    monkeypatch.setattr("extraction.workers.local.WORTH_A_PROCESS", 100)
    monkeypatch.setattr("extraction.workers.job._BATCH", 100)
    others = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - others


def test_workers_give_what_one_process_gives_with_its_own_places(job, workers, monkeypatch):
    alone = list(job(TASKS))
    assert any("青禾苑" in place.name for place in alone[0].reading.places)
    monkeypatch.delattr(Job, "__call__")  # so that this process can do none of it
    assert list(on_this_machine(job, TASKS)) == alone
    assert not workers()


def test_a_dead_workers_share_is_still_done(job, workers):
    results = on_this_machine(job, TASKS)
    first = next(results)
    workers().pop().kill()
    assert [first, *results] == list(job(TASKS))


def test_endless_tasks_are_read_only_a_little_ahead_and_workers_end_with_the_reader(job, workers):
    numbers = count()
    results = on_this_machine(job, map(task, numbers))
    assert len(list(islice(results, 30))) == 30
    assert next(numbers) < 70
    results.close()
    assert not workers()


def test_little_work_starts_no_process(job, workers):
    results = on_this_machine(job, TASKS[:2])
    assert next(results).reading.relevant
    assert not workers()


def test_a_script_with_no_guard_runs_once_and_its_workers_do_not_outlive_its_death(tmp_path):
    script = """
import os, psutil
from extraction.grounding.places import NO_OWN_PLACES
from extraction.records import Document, Tagging
from extraction.workers import job, local
from ontology.owl import load_schema

os.environ["STORMCHAIN_CORES"], local.WORTH_A_PROCESS = "2", 1
tasks = [job.Task(Document("1", None, "雨"), tagging=Tagging(False))] * 9
results = local.on_this_machine(job.Job(None, load_schema(), NO_OWN_PLACES), tasks)
next(results)
print(*(child.pid for child in psutil.Process().children()), flush=True)
input()
"""
    (tmp_path / "script.py").write_text(script, "utf-8")
    with subprocess.Popen(
        [sys.executable, "script.py"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as user:
        orphans = [psutil.Process(int(pid)) for pid in user.stdout.readline().split()]
        user.kill()
        assert user.stdout.read() == b""
    assert len(orphans) == 2
    _, left = psutil.wait_procs(orphans, timeout=30)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in left)


@pytest.mark.parametrize("given", ["0", "-1", "many"])
def test_a_number_of_cores_that_is_none_is_refused(monkeypatch, given):
    monkeypatch.setenv("STORMCHAIN_CORES", given)
    with pytest.raises(StormChainError, match="STORMCHAIN_CORES"):
        cores()
