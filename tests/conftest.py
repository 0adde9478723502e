import os

import pytest
from hypothesis import settings

from app.commands.build import EXAMPLE
from stormchain import Workspace

pytest_plugins = ["tests.neo4j_server"]

# Torch's threads spin while they wait for each other, which takes minutes when other tests hold a core.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def example_workspace(tmp_path_factory):
    """The bundled example, built with the shipped model. Tests only read it."""
    workspace = Workspace(tmp_path_factory.mktemp("example"))
    workspace.add(EXAMPLE)
    return workspace
