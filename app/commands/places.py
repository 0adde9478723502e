"""`places` and `geocode`."""

import click

from app.commands import options
from app.printing.places import print_place_files
from app.printing.terminal import print_json, printable, progress_bars, say
from kg.workspace.workspace import Workspace


@click.command()
@options.workspace
@click.option("--forget", metavar="FILE", help="Drop a file of places, or the answers of amap or baidu.")
@options.as_json
def places(workspace: Workspace, forget: str | None, as_json: bool) -> None:
    """List the files of places that `build --places` added."""
    if forget:
        with progress_bars() as progress:
            workspace.places.forget(forget, progress=progress)
    files = workspace.places.files()
    if as_json:
        print_json([file._asdict() for file in files])
    else:
        print_place_files(files)


@click.command()
@click.argument("service", type=click.Choice(["amap", "baidu"]))
@options.workspace
@click.option("--dry-run", is_flag=True, help="Print the addresses, and send nothing.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Ask for the N most reported places only.")
@click.option(
    "--per-second", type=click.FloatRange(min=0.01), default=3, show_default=True, help="Your key's rate limit."
)
@click.option("--url", help="Your own gateway, in place of the service's address.")
def geocode(
    service: str, workspace: Workspace, dry_run: bool, limit: int | None, per_second: float, url: str | None
) -> None:
    """Ask an online geocoder for the roads and buildings that have no point.

    It takes your key from AMAP_KEY or BAIDU_AK, and sends each address and nothing else of the texts.
    """
    if dry_run:
        for address in workspace.places.addresses(service)[:limit]:
            say(printable(address))
        return
    with progress_bars() as progress:
        done = workspace.places.geocode(service, limit=limit, per_second=per_second, url=url, progress=progress)
    say(f"Asked for {done.asked:,} addresses. {done.placed:,} got a point; the rest were unknown or too coarse.")
