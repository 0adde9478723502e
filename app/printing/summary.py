"""The lines that close a build."""

import shlex
import time
from typing import TYPE_CHECKING

import msgspec

from app.printing.terminal import printable, say
from app.wording import counted
from kg.workspace.summary import Summary
from kg.workspace.workspace import DEFAULT_PATH, Workspace

if TYPE_CHECKING:
    from kg.stores.neo4j_loading import Changes
    from kg.watching.watch import Update

_MOST_UNREADABLE = 3


def print_summary(summary: Summary, workspace: Workspace) -> None:
    s = summary
    timeless = f"; {s.without_time:,} without a posting time" if s.without_time else ""
    if s.read:
        aside = "".join(f", {n:,} {name}" for name, n in (("repeated", s.repeated), ("unreadable", s.unreadable)) if n)
        say(f"Read   {counted(s.read, 'row')}: {s.new:,} new{aside}{timeless}")
    _print_unreadable(s)
    others = f"copies: {s.copies:,}, irrelevant: {s.irrelevant:,}{f', waiting: {s.waiting:,}' if s.waiting else ''}"
    say(f"Kept   {s.kept:,} of the workspace's {counted(s.texts, 'text')} ({others})")
    if s.models > 1:
        say(f"       {s.models} different models tagged them: see --retag", style="dim")
    links = f"{counted(s.stated_links, 'stated link')} and {s.inferred_links:,} inferred"
    say(f"Found  {counted(s.disasters, 'disaster')}, {counted(s.events, 'event')}, {links}")
    if s.links_turned_away:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in s.links_turned_away.items())
        say(f"       Stated links turned away ({reasons})", style="dim")
    if s.unfiled:
        say(
            f"       No disaster fits {counted(s.unfiled, 'kept text')}, which give no storm or place: see --disaster",
            style="dim",
        )
    if s.lapsed_corrections:
        numbers = ", ".join(map(str, s.lapsed_corrections))
        say(f"       Corrections that no longer apply: {numbers}. See `stormchain correct list`", style="yellow")
    if disasters := workspace.disasters():
        where = "" if workspace.path == DEFAULT_PATH else f" -w {shlex.quote(str(workspace.path))}"
        say(printable(f"       {', '.join(d.id for d in disasters[:4])}{', …' if len(disasters) > 4 else ''}"))
        say(f"Next   stormchain chain [NAME]{where}")
        say(f'       stormchain query "MATCH (e:Impact) RETURN e.type, count(*)"{where}')


def print_update(update: "Update") -> None:
    """A line for each build of a watch."""
    clock = time.strftime("%H:%M:%S")
    if s := update.summary:
        found = f"{counted(s.texts, 'text')}, {counted(s.disasters, 'disaster')}, {counted(s.events, 'event')}"
        say(f"{clock}  Read {counted(s.read, 'row')}: {s.new:,} new. In all: {found}")
        _print_unreadable(s)
    if update.neo4j:
        print_changes(update.neo4j, f"{clock}  ")
    for problem in update.problems:
        say(printable(f"{clock}  Still watching, and will try again. {problem}"), style="yellow", stderr=True)


def print_changes(changes: "Changes", opening: str = "") -> None:
    counts = (f"{count:,} {name.replace('_', ' ')}" for name, count in msgspec.structs.asdict(changes).items())
    say(f"{opening}Neo4j  {', '.join(counts)}", stderr=True)


def _print_unreadable(s: Summary) -> None:
    for row in s.unreadable_rows[:_MOST_UNREADABLE]:
        say(printable(f"       {row}"), style="yellow")
    if s.unreadable > _MOST_UNREADABLE:
        say(f"       … and {s.unreadable - _MOST_UNREADABLE:,} more: see `stormchain texts unreadable`", style="yellow")
