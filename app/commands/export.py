"""`export`."""

from typing import get_args

import click

from app.commands import options
from app.printing.summary import print_changes
from app.printing.terminal import printable, say
from kg.exports.formats import DEFAULT_NAME, Format
from kg.workspace.workspace import Workspace


@click.command()
@click.argument("path", required=False)
@options.workspace
@click.option("--format", type=click.Choice(get_args(Format), case_sensitive=False), help="The default is PATH's.")
@click.option("--disaster", metavar="NAME", help="Only this disaster's chain: its id, its name or a part of it.")
@click.option("--force", is_flag=True, help="Replace files that are not untouched exports of this workspace.")
@click.option("--neo4j", metavar="URI", help="Load the graph into Neo4j, as NEO4J_USERNAME with NEO4J_PASSWORD.")
@options.replace
def export(
    path: str | None,
    workspace: Workspace,
    format: Format | None,
    disaster: str | None,
    force: bool,
    neo4j: str | None,
    replace: bool,
) -> None:
    """Write the graph for Excel, QGIS, Gephi or Protégé, or into Neo4j.

    PATH is a .xlsx, .geojson or .graphml file, or a folder for CSV files of the events, links, figures, evidence and
    track. The default is the folder stormchain-export. A .csv file gets the table that it is named after, or else
    the events. A .owl or .ttl file gets OWL individuals with their ontology, and a .shacl file the shapes for them.
    """
    to_files = bool(path or format or not neo4j)
    if disaster is not None and not to_files:
        raise click.UsageError("Neo4j takes the whole workspace. Leave --disaster out, or give a PATH for it.")
    if replace and not neo4j:
        raise click.UsageError("--replace goes with --neo4j. To replace a file, give --force.")
    if to_files:
        for written in workspace.export(path or DEFAULT_NAME, format=format, disaster=disaster, force=force):
            say(printable(f"Wrote  {written}"))
    if neo4j:
        print_changes(workspace.load_neo4j(neo4j, replace=replace))
