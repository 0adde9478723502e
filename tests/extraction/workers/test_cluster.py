import json
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec

import psutil
import pytest

from extraction.grounding.places import NO_OWN_PLACES
from extraction.records import Document, Tagging
from extraction.tagging.tagger import SHIPPED
from extraction.workers.cluster import workers_at
from extraction.workers.job import Job, Task
from ontology.errors import StormChainError
from ontology.owl import load_schema
from stormchain import Workspace
from tests.ray_cluster import ON_LOOPBACK, cluster

ONTOLOGY = """
@prefix : <https://w3id.org/stormchain/tdcom#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<urn:edit> a owl:Ontology ; owl:imports <https://w3id.org/stormchain/tdcom> .
:Stalled a owl:Class ; rdfs:subClassOf :TrafficDamage ; rdfs:label "趴窝"@zh .
"""


@pytest.fixture(scope="module")
def with_ray():
    if not find_spec("ray"):
        pytest.skip("needs the `ray` extra")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ON_LOOPBACK.items():
            patch.setenv(*variable)
        yield


@pytest.fixture(scope="module")
def head(with_ray):
    with cluster() as started:
        yield started


def kill_a_busy_worker(head_id):
    deadline = time.monotonic() + 120
    while time.monotonic() < deadline:
        for process in psutil.Process(head_id).children(recursive=True):
            with suppress(psutil.Error):
                if "ray::_do" in " ".join(process.cmdline()):
                    process.kill()
                    return True
        time.sleep(0.02)
    return False


def test_a_build_on_a_cluster_that_loses_a_worker_gives_the_same_graph(head, tmp_path, monkeypatch):
    rows = (
        {"id": n, "time": f"2021-07-20 {n % 24}:00", "text": f"郑州暴雨导致青禾苑积水，{n}辆车趴窝，{n % 7 + 2}人被困"}
        for n in range(1, 150)
    )
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "places.csv").write_text("name,lon,lat\n青禾苑,113.66,34.75\n", "utf-8")
    (tmp_path / "edit.ttl").write_text(ONTOLOGY, "utf-8")
    # A model that no worker has: the shipped one, whose card no longer says that it knows emotions.
    (tmp_path / "own.onnx").write_bytes(SHIPPED.read_bytes().replace(b'"emotions":', b'"whatever":'))
    own = {"model": tmp_path / "own.onnx", "places": tmp_path / "places.csv", "ontology": tmp_path / "edit.ttl"}
    alone, shared = Workspace(tmp_path / "alone"), Workspace(tmp_path / "shared")
    alone.add(tmp_path / "posts.jsonl", **own)

    monkeypatch.setattr("extraction.workers.job._BATCH", 300)
    monkeypatch.delattr(Job, "__call__")  # so that this process can do none of it
    address, head_id = head
    with ThreadPoolExecutor() as threads:
        killed = threads.submit(kill_a_busy_worker, head_id)
        shared.add(tmp_path / "posts.jsonl", ray=address, **own)
    assert killed.result()
    assert shared._graph(None) == alone._graph(None)
    found = shared.rows("MATCH (e:Event)-[:LOCATED_IN]->(p:Place) RETURN e.type, p.lon").rows
    assert ("Stalled", 113.66) in {tuple(row.values()) for row in found}
    assert shared.rows("MATCH (d:Document) RETURN DISTINCT d.emotion AS emotion").rows == [{"emotion": None}]


def test_a_cluster_with_other_code_is_refused(head, monkeypatch):
    monkeypatch.setattr("extraction.workers.cluster._code", lambda: "another")
    task = Task(Document("1", None, "雨"), tagging=Tagging(False))
    with workers_at(head[0]) as workers, pytest.raises(StormChainError, match="has another version"):
        list(workers(Job(None, load_schema(), NO_OWN_PLACES), [task]))


def test_a_cluster_that_is_not_there_is_named_and_no_workspace_is_made(with_ray, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(StormChainError, match=f"No Ray cluster could be joined at {address}"):
            Workspace(tmp_path / "workspace").add(ray=address)
    assert not (tmp_path / "workspace").exists()


@pytest.mark.parametrize("address", ["", "local", "127.0.0.1", "127.0.0.1:port", "ray://127.0.0.1:10001"])
def test_an_address_of_another_form_is_refused(with_ray, address):
    with pytest.raises(StormChainError, match="Give HOST:PORT"), workers_at(address):
        pass


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(StormChainError, match=r"\.\[ray\]"), workers_at("auto"):
        pass
