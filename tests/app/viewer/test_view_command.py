import pytest
from click.testing import CliRunner

from app.cli import cli
from app.viewer.settings import VARIABLE, settings


@pytest.fixture
def view(example_workspace, monkeypatch):
    """Runs the command as far as starting Streamlit, and gives the flags that it would get."""
    flags = []
    monkeypatch.setenv(VARIABLE, "")
    monkeypatch.setattr("streamlit.web.cli.main", lambda arguments, **_: flags.extend(arguments))

    def run(*options):
        return CliRunner().invoke(cli, ["view", "-w", str(example_workspace.path), *options]), flags

    return run


def test_by_default_it_is_private_and_quiet(view):
    _, flags = view()
    wanted = ("server.address=127.0.0.1", "server.allowedHosts=localhost", "browser.gatherUsageStats=False")
    assert {f"--{flag}" for flag in (*wanted, "server.headless=True")} <= set(flags)
    assert settings().tiles is None


@pytest.mark.parametrize(
    ("options", "allowed"),
    [
        ((), True),
        (("--read-only",), False),
        (("--host", "0.0.0.0"), False),
        (("--host", "0.0.0.0", "--allow-changes"), True),
    ],
)
def test_another_host_is_read_only_unless_changes_are_allowed(view, options, allowed):
    view(*options)
    assert settings().allow_changes is allowed


def test_tiles_must_be_a_template(view):
    result, flags = view("--tiles", "tiles.png")
    assert "{z}" in result.stderr and not flags
