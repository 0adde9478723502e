"""`correct` and its subcommands."""

from itertools import groupby
from pathlib import Path
from typing import get_args

import click

from app.commands import options
from app.printing.terminal import print_json, print_table, printable, say
from app.wording import counted, joined
from extraction.records import Status
from kg.corrections.keeping import CorrectionRow
from kg.workspace.workspace import Workspace

_MOST_EVENTS, _MOST_SENTENCES = 12, 3

_in_text = click.option("--in", "document", metavar="TEXT", help="Only this text's mention: the text's id or key.")


@click.group()
def correct() -> None:
    """Put right an event, a link or a disaster.

    Corrections are kept in the workspace, and outlast later builds and edits of the ontology. Start with `find`,
    which gives the ids that the others take.
    """


@correct.command()
@click.argument("words")
@options.workspace
@click.option("--all", "everything", is_flag=True, help="List every event and sentence.")
@options.as_json
def find(words: str, workspace: Workspace, everything: bool, as_json: bool) -> None:
    """List events with their ids, and under each the ids and sentences of its texts.

    WORDS are in the sentence, or are a class's name, or the id of an event or a text.
    """
    found = workspace.corrections.find(words)
    if as_json:
        print_json(found)
        return
    events = [list(reports) for _, reports in groupby(found, key=lambda report: report.event)]
    for reports in events[: None if everything else _MOST_EVENTS]:
        first, shown = reports[0], reports[: None if everything else _MOST_SENTENCES]
        causes = f"caused by {', '.join(first.causes)}" if first.causes else None
        say(printable(f"{first.event}  {joined(first.type, first.place, first.status, causes)}"), style="cyan")
        for report in shown:
            say(printable(f"  {report.text_id}  {report.quote}"))
        _more(len(reports) - len(shown), "  ", "text")
    _more(0 if everything else len(events) - _MOST_EVENTS, "", "event")
    if not events:
        say("No report has those words.")


def _more(count: int, indent: str, noun: str) -> None:
    if count > 0:
        say(f"{indent}… and {counted(count, f'more {noun}')}: see --all", style="dim")


@correct.command()
@click.argument("event")
@_in_text
@options.workspace
def reject(event: str, document: str | None, workspace: Workspace) -> None:
    """Take an event, or one text's mention of it, out of the graph."""
    _confirm(workspace.corrections.reject(event, document))


@correct.command("reject-link")
@click.argument("cause")
@click.argument("effect")
@options.workspace
def reject_link(cause: str, effect: str, workspace: Workspace) -> None:
    """Take out the link between two events, stated or inferred."""
    _confirm(workspace.corrections.reject_link(cause, effect))


def _figures(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, float | None]:
    try:
        return {name: float(value) if value else None for name, value in (each.split("=") for each in given)}
    except ValueError:
        raise click.BadParameter("Write a property and a plain number, as in fatalities=33.") from None


@correct.command()
@click.argument("event")
@_in_text
@click.option("--class", "kind", metavar="CLASS", help="A class's name or Chinese label.")
@click.option("--place", metavar="PLACE", help="A name or code, such as 台山 or 440781. '' for none.")
@click.option("--time", metavar="TIME", help="2018-09-16, '2018-09-16 17:00' or START..END. '' for none.")
@click.option("--status", type=click.Choice(get_args(Status)))
@click.option(
    "--figure", "figures", multiple=True, metavar="NAME=N", callback=_figures, help="With no N, it is struck out."
)
@options.workspace
def change(
    event: str,
    document: str | None,
    kind: str | None,
    place: str | None,
    time: str | None,
    status: str | None,
    figures: dict[str, float | None],
    workspace: Workspace,
) -> None:
    """Change an event's class, place, time, status or figures."""
    corrections = workspace.corrections
    _confirm(corrections.change(event, document, kind=kind, place=place, time=time, status=status, figures=figures))


@correct.command()
@click.argument("disaster")
@click.argument("name")
@options.workspace
def rename(disaster: str, name: str, workspace: Workspace) -> None:
    """Give a disaster another name."""
    _confirm(workspace.corrections.rename(disaster, name))


@correct.command()
@click.argument("disaster")
@click.argument("into")
@options.workspace
def merge(disaster: str, into: str, workspace: Workspace) -> None:
    """Make one disaster part of another."""
    _confirm(workspace.corrections.merge(disaster, into))


@correct.command()
@click.argument("disaster")
@click.argument("name")
@click.option("--since", metavar="DAY", help="What lies on this day or later.")
@click.option("--place", metavar="PLACE", help="What lies in this place.")
@options.workspace
def split(disaster: str, name: str, since: str | None, place: str | None, workspace: Workspace) -> None:
    """Make part of a disaster into a new one, called NAME."""
    _confirm(workspace.corrections.split(disaster, name, since=since, place=place))


@correct.command("list")
@options.workspace
@options.as_json
def list_corrections(workspace: Workspace, as_json: bool) -> None:
    """List the corrections, and say which no longer apply."""
    rows = workspace.corrections.list()
    if as_json:
        print_json(rows)
    elif rows:
        cells = [
            (r.number, f"{r.made:%Y-%m-%d}", r.action, r.subject, r.change, "yes" if r.applies else f"no: {r.reason}")
            for r in rows
        ]
        print_table(("No.", "Made", "Action", "Of", "Change", "Applies"), cells)
    else:
        say("No corrections.")


@correct.command()
@click.argument("numbers", metavar="NUMBER...", nargs=-1, required=True, type=int)
@options.workspace
def undo(numbers: tuple[int, ...], workspace: Workspace) -> None:
    """Take back corrections, by their numbers in the list."""
    workspace.corrections.undo(*numbers)
    say(f"Undid {counted(len(set(numbers)), 'correction')}")


@correct.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace a file that is not an untouched export of this workspace.")
@options.workspace
def export(file: Path, force: bool, workspace: Workspace) -> None:
    """Write the corrected texts as labels for `stormchain train`."""
    count = workspace.corrections.export_labels(file, force=force)
    say(printable(f"Wrote {counted(count, 'labelled text')} to {file}"))


def _confirm(row: CorrectionRow) -> None:
    say(printable(joined(f"Correction {row.number}: {row.action} {row.subject}", row.change)))
