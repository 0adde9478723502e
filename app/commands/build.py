"""`build` and `demo`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from app.commands import options
from app.commands.ontology import accepted, ontology_file
from app.commands.opinion import ask_language_model, language_model
from app.commands.watching import follow
from app.printing.chain import print_chain
from app.printing.places import print_place_files
from app.printing.summary import print_changes, print_summary
from app.printing.terminal import print_json, progress_bars, say
from kg.stores.neo4j_uris import check_uri
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

EXAMPLE = Path(__file__).parent.parent / "example" / "written-examples.jsonl"


@click.command()
@click.argument("inputs", metavar="FILE_OR_DIR...", nargs=-1, type=options.INPUT)
@options.workspace
@click.option("--watch", is_flag=True, help="Go on taking in what is written to the files and folders, until Ctrl-C.")
@options.columns
@options.collected
@click.option(
    "--disaster", metavar="NAME", help="File the texts that name no cyclone under this disaster. '' undoes it."
)
@click.option(
    "--track",
    "tracks",
    multiple=True,
    type=click.Path(dir_okay=False),
    metavar="FILE",
    help="Add a CMA best track, such as CH2018BST.txt. It is remembered.",
)
@click.option(
    "--places",
    metavar="FILE",
    multiple=True,
    help="Your own places: CSV, GeoJSON or OpenStreetMap. They are remembered.",
)
@click.option("--crs", help="Their system: wgs84 (the default), gcj02, bd09, a column, or COLUMN:VALUE=gcj02.")
@options.model
@click.option("--retag", is_flag=True, help="Tag again the stored texts that another model tagged.")
@ontology_file
@click.option("--neo4j", metavar="URI", help="Also load the graph into Neo4j, as NEO4J_USERNAME with NEO4J_PASSWORD.")
@options.replace
@click.option("--mask/--no-mask", default=None, help="Hide phone and identity numbers (the default). It is remembered.")
@click.option("--ray", metavar="ADDRESS", help="Tag and ground on the Ray cluster at HOST:PORT.")
@language_model
@options.as_json
def build(
    inputs: tuple[Path, ...],
    workspace: Workspace,
    watch: bool,
    columns: dict[str, str],
    collected: str | None,
    disaster: str | None,
    tracks: tuple[str, ...],
    places: tuple[str, ...],
    crs: str | None,
    model: Path | None,
    retag: bool,
    ontology: Path | None,
    neo4j: str | None,
    replace: bool,
    mask: bool | None,
    ray: str | None,
    llm: str | None,
    llm_model: str | None,
    llm_timeout: float,
    as_json: bool,
) -> None:
    """Add files of posts or news to a workspace.

    A file is a table of posts (CSV, Excel, JSON) or a saved article (text, HTML, Word). With no file, the graph is
    brought up to date with the texts that the workspace holds.
    """
    if watch and llm is not None:
        raise click.UsageError("--llm does not go with --watch. Run `stormchain opinion --llm` afterwards.")
    if not (inputs or ontology or watch or workspace.has_graph() or workspace.files()):
        raise click.UsageError("Give a file or folder to build from.")
    if not inputs and (columns or collected or disaster is not None):
        raise click.UsageError("--column, --collected and --disaster apply to the files given. Give the files again.")
    if llm_model and llm is None:
        raise click.UsageError("--llm-model goes with --llm.")
    if crs and not places:
        raise click.UsageError("--crs goes with --places.")
    if replace and not neo4j:
        raise click.UsageError("--replace goes with --neo4j.")
    if neo4j:
        check_uri(neo4j)
    edited = accepted(ontology, workspace)
    kept: dict[str, Any] = {"tracks": tracks, "ontology": edited, "masked": mask, "places": places, "crs": crs}
    reading: dict[str, Any] = {"columns": columns, "collected": collected, "disaster": disaster}
    add = partial(workspace.add, **kept, model=model, retag=retag, ray=ray)
    if watch:
        if retag or any(option not in (None, ()) for option in kept.values()):
            with progress_bars() as progress:
                add(progress=progress)
        watching = partial(workspace.watch, *inputs, **reading, model=model, neo4j=neo4j, replace=replace, ray=ray)
        follow(watching, as_json=as_json)
        return
    with progress_bars() as progress:
        summary = add(*inputs, **reading, progress=progress)
    if as_json:
        print_json(summary)
    else:
        print_summary(summary, workspace)
        if places:
            print_place_files(workspace.places.files())
    if llm is not None:
        ask_language_model(workspace, llm, llm_model, llm_timeout)
    if neo4j:
        print_changes(workspace.load_neo4j(neo4j, replace=replace))


@click.command()
@click.option(
    "--workspace", "-w", "path", type=click.Path(file_okay=False), default="stormchain-demo", show_default=True
)
def demo(path: str) -> None:
    """Build the bundled example and print its chain.

    Its texts are written examples, made from the public facts of Typhoon Mangkhut and the Beijing rainfall of 2023.
    """
    workspace = Workspace(path)
    if workspace.files() - {EXAMPLE.name}:
        raise StormChainError(
            f"{path} holds your own texts, which the examples must not mix with. Give another --workspace."
        )
    say("The demo's texts are written examples, made from public facts. They are not real posts.\n", style="italic")
    with progress_bars() as progress:
        summary = workspace.add(EXAMPLE, progress=progress)
    print_chain(workspace.chain(), workspace.ontology.schema, most_events=12)
    say()
    print_summary(summary, workspace)
