"""`view`."""

import os
from importlib.resources import files
from tempfile import TemporaryDirectory

import click

from app.commands import options
from app.commands.build import EXAMPLE
from app.printing.terminal import printable, say
from kg.workspace.workspace import Workspace


@click.command()
@options.workspace
@click.option("--host", default="127.0.0.1", show_default=True, help="Whoever reaches it can read the whole graph.")
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
def view(workspace: Workspace, host: str, port: int) -> None:
    """Browse a workspace, read-only, or the bundled example when there is none."""
    from streamlit.web import cli as streamlit

    settings = {
        "server.address": host,
        "server.port": port,
        # Left unset, Streamlit asks a web service for this machine's public address.
        "browser.serverAddress": "127.0.0.1" if host in ("0.0.0.0", "::") else host,
        "browser.gatherUsageStats": False,
        "server.headless": True,
        "server.fileWatcherType": "none",
        "client.toolbarMode": "minimal",
        "client.disableDataExport": True,  # its CSV would let a post that starts with = run as a formula
    }
    with TemporaryDirectory() as folder:
        if not workspace.has_graph():
            say(printable(f"There is no graph in {workspace.path}, so this shows the written examples."))
            workspace = Workspace(folder)
            workspace.add(EXAMPLE)
        os.environ["STORMCHAIN_WORKSPACE"] = str(workspace.path.resolve())
        flags = (f"--{name}={value}" for name, value in settings.items())
        streamlit.main(["run", str(files("app.viewer") / "main.py"), *flags], standalone_mode=False)
