"""Lines, tables, JSON and progress bars. Users' text is never read as markup or as a terminal's control codes."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from app.wording import cell, is_numeric
from kg.workspace.summary import Progress

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_UNBOUNDED = 100_000


@cache
def console(*, stderr: bool = False) -> Console:
    terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=None if terminal else _UNBOUNDED)


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def say(line: str | Text = "", *, style: str | None = None, stderr: bool = False) -> None:
    console(stderr=stderr).print(line, style=style, soft_wrap=True)


def print_json(value: object) -> None:
    sys.stdout.write(msgspec.json.encode(value).decode() + "\n")
    sys.stdout.flush()


def print_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    if not rows:
        say("No rows.")
        return
    table = Table(box=None, pad_edge=False, header_style="bold")
    for n, column in enumerate(columns):
        numeric = is_numeric(row[n] for row in rows)
        table.add_column(printable(column), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(printable(cell(value)) for value in row))
    console().print(table)


@contextmanager
def progress_bars(*, shown: bool = True) -> Iterator[Progress]:
    """A bar for each stage, on standard error, when that is a terminal."""
    from rich import progress

    columns = (*progress.Progress.get_default_columns(), progress.TimeElapsedColumn())
    hidden = not (shown and sys.stderr.isatty())
    with progress.Progress(
        *columns, console=console(stderr=True), transient=True, redirect_stdout=False, disable=hidden
    ) as bars:
        task = cache(bars.add_task)
        yield lambda stage, done, total: bars.update(task(stage), completed=done, total=total)
