"""Options that several commands share."""

from pathlib import Path

import click

from kg.workspace.workspace import DEFAULT_PATH, Workspace
from ontology.errors import StormChainError

INPUT = click.Path(allow_dash=True, path_type=Path)


def _columns(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    columns = {field.strip(): name for field, _, name in (pair.partition("=") for pair in pairs)}
    if not all(columns.values()):
        raise StormChainError("Write each --column as FIELD=NAME, such as --column text=描述.")
    return columns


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
columns = click.option(
    "--column",
    "columns",
    metavar="FIELD=NAME",
    multiple=True,
    callback=_columns,
    help="Read a field from a column that is not recognised, as in text=描述 or time=上报时间. Repeat it for each.",
)
collected = click.option(
    "--collected", metavar="DATE", help="When the files were collected, for posting times such as 9月16日 and 5分钟前."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
model = click.option(
    "--model",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="An .onnx model from `stormchain train`, in place of the shipped one.",
)
replace = click.option("--replace", is_flag=True, help="Let this workspace take another's place in Neo4j.")
