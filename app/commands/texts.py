"""`texts` and `remove`."""

import click

from app.commands import options
from app.printing.terminal import print_json, print_table, printable, progress_bars, say
from app.wording import counted
from kg.workspace.texts import GROUPS, Group
from kg.workspace.workspace import Workspace

_MOST_ROWS, _MOST_CHARACTERS = 40, 50


@click.command()
@click.argument("group", required=False, type=click.Choice(GROUPS))
@options.workspace
@click.option("--all", "everything", is_flag=True, help=f"List more than the first {_MOST_ROWS}, and whole texts.")
@options.as_json
def texts(group: Group | None, workspace: Workspace, everything: bool, as_json: bool) -> None:
    """Count each file's rows by what became of them, or list one group."""
    if not group:
        counts = workspace.texts.counts()
        if as_json:
            print_json([{"file": file, **by_group} for file, by_group in counts.items()])
        else:
            print_table(("File", *map(str.title, GROUPS)), [(file, *n.values()) for file, n in counts.items()])
        return
    rows = workspace.texts.list(group)
    if as_json:
        print_json(rows)
        return
    shown = rows if everything else rows[:_MOST_ROWS]
    places = [(f"{row.file} ({row.sheet})" if row.sheet else row.file, row.row) for row in shown]
    if group == "unreadable":
        print_table(("File", "Row", "Reason"), [(*place, row.reason) for place, row in zip(places, shown, strict=True)])
    else:
        cells = [(row.key, row.id, row.author, row.text if everything else _opening(row.text or "")) for row in shown]
        print_table(("File", "Row", "Key", "Id", "Author", "Text"), [a + b for a, b in zip(places, cells, strict=True)])
    if len(shown) < len(rows):
        say(f"… and {len(rows) - len(shown):,} more: see --all", style="dim")


@click.command()
@click.option("--file", "files", multiple=True, metavar="FILE", help="A file, by its path or as `texts` names it.")
@click.option("--post", "posts", multiple=True, metavar="ID", help="A post, by its id or key.")
@click.option("--author", "authors", multiple=True, metavar="NAME", help="All of an author's posts.")
@click.option("--copies", is_flag=True, help="Also remove other people's posts that have the same words.")
@click.option("--track", "tracks", multiple=True, metavar="YEAR_OR_NAME", help="A year's best tracks, or a storm's.")
@options.workspace
@options.as_json
def remove(
    files: tuple[str, ...],
    posts: tuple[str, ...],
    authors: tuple[str, ...],
    copies: bool,
    tracks: tuple[str, ...],
    workspace: Workspace,
    as_json: bool,
) -> None:
    """Erase a file's rows, a post, an author or a best track from the workspace.

    What reposts quote of a post or an author goes too. Your own files and earlier exports are not touched.
    """
    if tracks:
        if files or posts or authors or copies:
            raise click.UsageError("Remove tracks and texts with separate commands.")
        with progress_bars() as progress:
            count = workspace.remove_tracks(*tracks, progress=progress)
        if as_json:
            print_json({"tracks": count})
        else:
            say(f"Removed {counted(count, 'best track')}")
        return
    with progress_bars() as progress:
        removal = workspace.texts.remove(files=files, posts=posts, authors=authors, copies=copies, progress=progress)
    if as_json:
        print_json(removal)
        return
    quotes = f", and the quotation in {counted(removal.reposts, 'repost')}" if removal.reposts else ""
    say(f"Removed {counted(removal.rows, 'row')} ({counted(removal.texts, 'text')}){quotes}")
    if removal.also_in:
        say(printable(f"Some of its texts stay, since they are also in {', '.join(removal.also_in)}."), style="yellow")
    if removal.copies:
        others = counted(len(removal.copies), "other post")
        say(f"The same words are still in {others}. To remove those too:", style="yellow")
        say(f"  stormchain remove --copies {' '.join(f'--post {key}' for key in removal.copies)}")


def _opening(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}…"
