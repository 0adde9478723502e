"""`report`."""

import re
from pathlib import Path

import click

from app.commands import options
from app.language import LANGUAGES, preferred, speaking
from app.printing.terminal import printable, say
from app.reader import Reader
from kg.exports.saving import save
from kg.workspace.folder import Folder
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

language_option = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    default=preferred,
    help="Of the file. The default is this computer's.",
)
force_option = click.option("--force", is_flag=True, help="Replace a file that is not an untouched export.")


@click.command()
@click.argument("name", required=False)
@options.workspace
@click.option("--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="The default is DISASTER.html.")
@language_option
@force_option
def report(name: str | None, workspace: Workspace, output: Path | None, language: str, force: bool) -> None:
    """Write a disaster's briefing as one HTML file, to read offline or print.

    NAME is a disaster's id, its name or a part of it. The default is the most reported disaster.
    """
    from app.report.briefing import briefing

    if output and output.suffix.lower() not in (".html", ".htm"):
        raise StormChainError("A briefing is HTML. Give a name that ends in .html, and print it to get a PDF.")
    reader = Reader(workspace)
    chain = reader.chain(name)
    with speaking(language):
        page = briefing(reader, chain)
    write(page, output or Path(re.sub(r"[^\w-]+", "_", chain.disaster.id) + ".html"), workspace, force=force)


def write(text: str, path: Path, workspace: Workspace, *, force: bool) -> None:
    def draft(file: Path) -> None:
        file.write_text(text, encoding="utf-8")

    save({path: draft}, ledger=Folder(workspace.path).ledger_file, force=force)
    say(printable(f"Wrote  {path}"), stderr=True)
