import pytest

from tests.kg.opinion.posts import storm, workspace_with


@pytest.fixture(scope="session")
def yagi(tmp_path_factory):
    """Tests only read it."""
    return workspace_with(storm(), tmp_path_factory.mktemp("yagi"))
