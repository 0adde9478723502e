"""`ontology` and its subcommands."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.commands import options
from app.printing.ontology import print_classes, print_difference, print_rejects, print_review, print_warnings
from app.printing.terminal import print_json, printable, say
from kg.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kg.ontology.review import Accepted
    from ontology.schema import Schema

_MOST_ROWS = 20
_file = click.argument("file", type=click.Path(path_type=Path))
ontology_file = click.option(
    "--ontology", metavar="FILE", type=click.Path(path_type=Path), help="An edited ontology: see `stormchain ontology`."
)


def accepted(file: Path | None, workspace: Workspace) -> "Accepted | None":
    """What `--ontology` gives, once it has passed the checks. Its warnings are printed."""
    if file is None:
        return None
    found = workspace.ontology.accept(file)
    print_warnings(found.warnings)
    return found


def schema_of(file: Path | None) -> "Schema":
    """For a command that has no workspace: the schema that `--ontology` gives, or else the shipped one."""
    from kg.ontology.review import accept
    from ontology.owl import shipped

    found, warnings = accept(file, shipped()) if file else (shipped(), [])
    print_warnings(warnings)
    return found.schema


@click.group()
def ontology() -> None:
    """Edit the ontology that governs a workspace.

    `export` it, edit it in Protégé, `check` and `diff` the file, then adopt it with `stormchain build --ontology FILE`.
    """


@ontology.command()
@options.workspace
@options.as_json
def classes(workspace: Workspace, as_json: bool) -> None:
    """Print the tree of classes, with their counts of events."""
    (print_json if as_json else print_classes)(workspace.ontology.classes())


@ontology.command()
@_file
@options.workspace
@click.option("--force", is_flag=True, help="Replace the file even if it has been edited.")
def export(file: Path, workspace: Workspace, force: bool) -> None:
    """Write the workspace's ontology as RDF/XML."""
    workspace.ontology.export(file, force=force)
    say(printable(f"Wrote {file}"))


@ontology.command()
@_file
@options.workspace
@options.as_json
def check(file: Path, workspace: Workspace, as_json: bool) -> None:
    """Check a file with HermiT and StormChain's own checks. The status is 1 if it fails."""
    review = workspace.ontology.check(file)
    (print_json if as_json else print_review)(review)
    sys.exit(not review.passed)


@ontology.command()
@_file
@options.workspace
@click.option("--all", "everything", is_flag=True, help=f"List more than {_MOST_ROWS} events and links of each sort.")
@options.as_json
def diff(file: Path, workspace: Workspace, everything: bool, as_json: bool) -> None:
    """Show what a file changes, and what adopting it would do to the graph. Nothing is stored."""
    difference = workspace.ontology.diff(file)
    if as_json:
        print_json(difference)
    else:
        print_difference(difference, most=None if everything else _MOST_ROWS)


@ontology.command()
@options.workspace
@options.as_json
def rejects(workspace: Workspace, as_json: bool) -> None:
    """List the stated links that the gate turned away."""
    (print_json if as_json else print_rejects)(workspace.ontology.rejects())


@ontology.command()
@options.workspace
@click.option("--least", type=click.IntRange(1), default=3, show_default=True, help="Texts that must have each.")
@options.as_json
def suggest(workspace: Workspace, least: int, as_json: bool) -> None:
    """Print frequent wordings and stated links that the ontology lacks, as OWL in Turtle to review."""
    suggested = workspace.ontology.suggestions(least=least)
    if as_json:
        print_json(suggested)
    else:
        click.echo(workspace.ontology.fragment(suggested), nl=False)
