"""`view`."""

import gc
import os
import re
from importlib import import_module
from importlib.resources import files
from tempfile import TemporaryDirectory

import click
import msgspec

from app.commands import options
from app.commands.build import EXAMPLE
from app.printing.terminal import printable, say
from app.viewer.settings import VARIABLE, Settings
from kg.workspace.workspace import Workspace

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SLOW_TO_IMPORT = ("networkx", "pyarrow", "kg.ontology.governing", "kg.opinion.analysis", "extraction.extractor")
_STREAMLIT = {
    "browser.gatherUsageStats": False,
    "server.headless": True,
    "server.fileWatcherType": "none",
    "logger.enableRich": False,
    "global.disableWidgetStateDuplicationWarning": True,  # a range slider needs a default beside its state
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # it would search every cached chain after each click
    "client.toolbarMode": "minimal",
    "client.showErrorLinks": "false",
    "client.disableDataExport": True,  # its CSV would let a post that starts with = run as a formula
    "theme.base": "light",
    "theme.primaryColor": "#2f4b9e",
    "theme.secondaryBackgroundColor": "#f4f6f9",
    "theme.baseFontSize": 15,
}


@click.command()
@options.workspace
@click.option("--host", default="127.0.0.1", show_default=True, help="Whoever reaches it can read the whole graph.")
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option(
    "--allow-changes/--read-only",
    default=None,
    help="Whether it can add data, correct and adopt. By default, only when the host is this computer.",
)
@click.option("--tiles", metavar="URL", help="Offer an online base map, as in https://HOST/{z}/{x}/{y}.png.")
def view(workspace: Workspace, host: str, port: int, allow_changes: bool | None, tiles: str | None) -> None:
    """Browse a workspace, or the bundled example when there is none."""
    from streamlit.web import cli as streamlit

    from app.reader import shared_reader, state_of
    from kg.opinion.words import words_of

    if tiles and not (re.match(r"https?://[^/]", tiles) and all(part in tiles for part in ("{z}", "{x}", "{y}"))):
        raise click.UsageError("Give --tiles a web address that holds {z}, {x} and {y}.")
    local = host in _LOOPBACK
    # Left unset, Streamlit asks a web service for this machine's public address.
    shown = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    config = _STREAMLIT | {"server.address": host, "server.port": port, "browser.serverAddress": shown}
    flags = [f"--{name}={value}" for name, value in config.items()]
    # Otherwise a web page could reach the viewer by pointing a name of its own at this machine.
    flags += [f"--server.allowedHosts={name}" for name in _LOOPBACK if local]
    for module in _SLOW_TO_IMPORT:  # now, and not at a page's first visit
        import_module(module)
    words_of("暴雨")  # loads jieba's dictionary
    gc.freeze()  # or every full collection would search all of this again
    with TemporaryDirectory() as folder:
        if not workspace.has_graph():
            say(printable(f"There is no graph in {workspace.path}, so this shows the written examples."))
            Workspace(folder).add(EXAMPLE)
        changes = local if allow_changes is None else allow_changes
        settings = Settings(str(workspace.path.resolve()), example=folder, allow_changes=changes, tiles=tiles)
        os.environ[VARIABLE] = msgspec.json.encode(settings).decode()
        shared_reader(state_of(settings.workspace if workspace.has_graph() else folder)).leading()
        streamlit.main(["run", str(files("app.viewer") / "main.py"), *flags], standalone_mode=False)
