import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser import CHROMIUM, PATIENCE, Visitor, chromium

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install chromium to test the viewer.")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser, address):
    """Every test also finds no error and no outside request."""
    visitor = Visitor(browser, address)
    yield visitor
    visitor.page.close()
    assert visitor.faults == []


@pytest.fixture(scope="module")
def copied_example(example_workspace, tmp_path_factory):
    return shutil.copytree(example_workspace.path, tmp_path_factory.mktemp("viewer") / "workspace")
