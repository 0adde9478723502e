"""Options that several commands share."""

from pathlib import Path

import click

from kg.workspace.workspace import DEFAULT_PATH, Workspace

INPUT = click.Path(allow_dash=True, path_type=Path)

workspace = click.option(
    "--workspace",
    "-w",
    type=click.Path(file_okay=False),
    default=str(DEFAULT_PATH),
    envvar="STORMCHAIN_WORKSPACE",
    show_default=True,
    show_envvar=True,
    callback=lambda _context, _option, path: Workspace(path),
    help="The folder that holds the texts and their graph.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
model = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="An .onnx model from `stormchain train`, in place of the shipped one.",
)
replace = click.option("--replace", is_flag=True, help="Let this workspace take another's place in Neo4j.")
