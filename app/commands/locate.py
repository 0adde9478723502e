"""`locate`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from app.commands import options
from app.printing.terminal import print_json, print_table, printable, progress_bars, say
from kg.photos.street_views import StreetViews
from kg.workspace.workspace import Workspace

if TYPE_CHECKING:
    from kg.photos.locating import Answer

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_SYSTEM = click.Choice(["wgs84", "gcj02", "bd09"], case_sensitive=False)
_COLUMNS = ("file", "post", "lon", "lat", "confidence", "second", "declined", "picture")


@click.command()
@click.argument("files", metavar="PHOTO_OR_VIDEO...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--references", type=_FOLDER, help="Street photos, with GPS tags or a CSV of file, lon and lat.")
@click.option(
    "--references-crs", "crs", type=_SYSTEM, default="wgs84", show_default=True, help="The system of the CSV."
)
@click.option("--near", metavar="PLACE|LON,LAT", help="Search only along this road, or within 200 m of this spot.")
@click.option("--places", type=click.Path(path_type=Path), metavar="FILE", help="Roads and spots for --near, in WGS84.")
@click.option("--sampling-points", is_flag=True, help="List points 5 m apart on the roads of --near, as CSV.")
@options.workspace
@click.option("--post", metavar="ID", help="The post that the files belong to, where their names do not say.")
@click.option("--forget", is_flag=True, help="Drop the stored points of these files, or all those of --post.")
@click.option(
    "--matches",
    type=click.Path(file_okay=False, path_type=Path),
    default="stormchain-matches",
    show_default=True,
    help="Where to draw the matches.",
)
@click.option("--method", type=click.Choice(["sift", "paper"]), default="sift", help="paper: MIST-SMMD's cascade.")
@click.option("--street-scenes", is_flag=True, help="Decline what lacks three of road, sky, building and pole.")
@click.option(
    "--shortlist", type=click.IntRange(0), default=16, show_default=True, help="References to match. 0 matches all."
)
@click.option("--index", type=click.Path(dir_okay=False, path_type=Path), help="The index, if not the user's cache.")
@click.option("--models", type=_FOLDER, help="Models downloaded beforehand, each in a folder of its name.")
@options.as_json
def locate(
    files: tuple[Path, ...],
    references: Path | None,
    near: str | None,
    places: Path | None,
    sampling_points: bool,
    workspace: Workspace,
    post: str | None,
    forget: bool,
    matches: Path,
    as_json: bool,
    **search: Any,
) -> None:
    """Find where photos or videos were taken, among geotagged street photos.

    It needs the `photos` extra. A file that belongs to a post of the workspace is sought near the post's place, and
    moves the post's events to its point. With no file, the references are indexed.
    """
    if not near and (sampling_points or places):
        raise click.UsageError("--sampling-points and --places go with --near.")
    if forget and not (files or post):
        raise click.UsageError("Give the files to --forget, or their --post.")
    named = click.get_current_context().get_parameter_source("workspace") is ParameterSource.COMMANDLINE
    if named and not workspace.has_graph():
        raise click.UsageError(f"No workspace is at {workspace.path}. Check the path, or run `stormchain build`.")
    photos = workspace.photos
    if forget:
        say(f"Points forgotten: {photos.forget(files, post=post)}")
    elif near and sampling_points:
        _print_points(photos.sampling_points(near, places=places), as_json=as_json)
    elif not references:
        raise click.UsageError("Give --references, a folder of street photos whose points are known.")
    else:
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # a broken video gets one line of ours
        os.environ.setdefault("OPENCV_LOG_LEVEL", "OFF")
        with progress_bars() as progress:
            views = StreetViews(references, progress=progress, **search)
            if not files:
                views.index()
            answers = photos.locate(
                files, views, near=near, places=places, post=post, matches=matches, progress=progress
            )
        for problem in views.left_out[:3]:
            say(printable(f"Left out {problem}"), style="yellow", stderr=True)
        if views.left_out or not files:
            say(f"References: {len(views.references):,}, and {len(views.left_out):,} left out.", stderr=True)
        _print_answers(answers, as_json=as_json)


def _print_points(points: list[tuple[float, float]], *, as_json: bool) -> None:
    if as_json:
        print_json([{"lon": lon, "lat": lat} for lon, lat in points])
    else:
        click.echo("\n".join(["lon,lat", *(f"{lon:.6f},{lat:.6f}" for lon, lat in points)]))


def _print_answers(answers: list["Answer"], *, as_json: bool) -> None:
    """A file that cannot be read costs the others nothing, but it does fail the command."""
    columns = [column for column in _COLUMNS if any(getattr(answer, column) is not None for answer in answers)]
    if as_json:
        print_json(answers)
    elif answers:
        print_table(columns, [[_cell(answer, column) for column in columns] for answer in answers])
        if kept := sum(bool(answer.post and not answer.declined) for answer in answers):
            say(f"Points kept for the workspace's posts: {kept}. --forget drops them.", style="dim")
    if errors := dict.fromkeys(answer.error for answer in answers if answer.error):
        raise click.ClickException("\n".join(map(printable, errors)))


def _cell(answer: "Answer", column: str) -> object:
    value = getattr(answer, column)
    return f"{value:.6f}" if column in ("lon", "lat") and value is not None else value
