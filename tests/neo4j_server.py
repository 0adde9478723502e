"""A pytest plugin with a real Neo4j. Load it with `pytest_plugins = ["tests.neo4j_server"]`."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock

START = Path(__file__).parent / "neo4j" / "start"
START_SECONDS = 900  # the first start fetches the jars
MAVEN = FileLock(Path(__file__).parent.parent / "build" / "maven.lock")  # so that parallel tests fetch in turn


class Server(NamedTuple):
    uri: str
    password: str


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    if missing := [program for program in ("java", "mvn") if not shutil.which(program)]:
        give_up = pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip
        give_up(f"The Neo4j tests need Java and Maven: install {' and '.join(missing)}.")
    home, port, password = tmp_path_factory.mktemp("neo4j"), free_port(), secrets.token_hex(16)
    log = home / "start.log"
    MAVEN.acquire()
    with log.open("w") as output:
        environment = {**os.environ, "NEO4J_PASSWORD": password}
        process = subprocess.Popen([START, str(port), home], env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + START_SECONDS
        while (
            not (ready := "Neo4j is ready" in log.read_text())
            and process.poll() is None
            and time.monotonic() < deadline
        ):
            time.sleep(0.2)
        MAVEN.release()
        if not ready:
            pytest.fail(f"Neo4j did not start:\n{log.read_text()}")
        yield Server(f"bolt://127.0.0.1:{port}", password)
    finally:
        process.kill()  # its data is thrown away, so there is nothing for a clean stop to save
        process.wait()


@pytest.fixture(scope="session")
def neo4j_driver(neo4j_server):
    """The official driver, for doing what a user does in Neo4j Browser."""
    from neo4j import GraphDatabase

    auth = ("neo4j", neo4j_server.password)
    with GraphDatabase.driver(neo4j_server.uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield driver


@pytest.fixture
def neo4j_login(neo4j_server, monkeypatch):
    """The server's URI, with its credentials in the environment. The database holds what earlier tests left."""
    monkeypatch.setenv("NEO4J_USERNAME", "neo4j")
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    return neo4j_server.uri


@pytest.fixture
def neo4j_uri(neo4j_login, neo4j_driver):
    """The same, with the database empty."""
    neo4j_driver.execute_query("MATCH (n) DETACH DELETE n")
    return neo4j_login
