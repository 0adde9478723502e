"""`disasters` and `chain`."""

from pathlib import Path

import click

from app.commands import options
from app.commands.report import force_option, language_option, write
from app.language import speaking
from app.printing.chain import print_chain
from app.printing.disasters import print_disasters
from app.printing.terminal import print_json, say
from app.reader import Reader
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

_MOST_DISASTERS, _MOST_EVENTS = 40, 25


@click.command()
@options.workspace
@click.option("--all", "everything", is_flag=True, help=f"List more than the {_MOST_DISASTERS} most reported.")
@options.as_json
def disasters(workspace: Workspace, everything: bool, as_json: bool) -> None:
    """List the workspace's disasters."""
    found = workspace.disasters()
    if as_json:
        print_json(found)
    else:
        print_disasters(found, most=None if everything else _MOST_DISASTERS)


@click.command()
@click.argument("name", required=False)
@options.workspace
@click.option("--all", "everything", is_flag=True, help="Show every event, and not just the best attested.")
@options.as_json
@click.option(
    "--svg", type=click.Path(path_type=Path), metavar="FILE", help="Also save the chain by class as a picture."
)
@language_option
@force_option
def chain(
    name: str | None,
    workspace: Workspace,
    everything: bool,
    as_json: bool,
    svg: Path | None,
    language: str,
    force: bool,
) -> None:
    """Print a disaster's chain, cause above effect.

    NAME is a disaster's id, its name or a part of it. The default is the most reported disaster.
    """
    if svg and svg.suffix.lower() != ".svg":
        raise StormChainError("The picture is SVG. Give a name that ends in .svg.")
    reader = Reader(workspace)
    found = reader.chain(name)
    if svg:
        from app.charts.class_chain import class_chain

        with speaking(language):
            write(class_chain(found, reader.schema), svg, workspace, force=force)
    if as_json:
        print_json(found)
        return
    print_chain(found, reader.schema, most_events=None if everything else _MOST_EVENTS)
    shown = found.disaster
    if namesakes := [d.id for d in reader.disasters if d.name == shown.name and shown.id not in (d.id, name)]:
        say(f"\nThis is {shown.id}. Others of that name: {', '.join(namesakes)}", style="dim")
