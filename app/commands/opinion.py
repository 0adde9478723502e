"""`opinion`, and the language model's options, which `build` shares."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from app.commands import options
from app.printing.terminal import printable, progress_bars, say
from app.wording import counted
from kg.workspace.workspace import Workspace
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from kg.opinion.emotions import Breakdown
    from kg.opinion.voices import Voice

Command = TypeVar("Command", bound=Callable[..., Any])

_PARTS = ("heat", "emotions", "polarity", "themes", "clusters", "bursts")
_BREAKDOWNS = ("day", "phase", "voice", "district", "township", "type", "event")
_MOST_LIST_BYTES = 10_000_000


def language_model(command: Command) -> Command:
    url = click.option(
        "--llm",
        metavar="URL",
        help="Send the texts to this OpenAI-compatible server for keywords and events, with STORMCHAIN_LLM_KEY.",
    )
    model = click.option("--llm-model", metavar="NAME", help="The model to ask, where the server has several.")
    seconds = click.FloatRange(0, 3600, min_open=True)
    timeout = click.option("--llm-timeout", type=seconds, default=120, show_default=True, help="Seconds for an answer.")
    return url(model(timeout(command)))


def ask_language_model(
    workspace: Workspace, url: str, model: str | None, timeout: float, *, name: str | None = None, events: bool = True
) -> None:
    with progress_bars() as progress:
        asked = workspace.opinion_setup.ask(url, name, model=model, events=events, timeout=timeout, progress=progress)
    items = f"{counted(asked.accepted, 'item')} accepted, {asked.turned_away:,} turned away"
    say(f"The language model answered {counted(asked.answered, 'request')}: {items}.", stderr=True)
    if asked.failed:
        left = f"{counted(asked.failed, 'request')} failed and {asked.unasked:,} went unasked"
        say(printable(f"{left}. The last failure: {asked.failure}. Run this again to ask those."), stderr=True)


@click.command()
@click.argument("name", required=False)
@options.workspace
@click.option(
    "--show", "parts", type=click.Choice([*_PARTS, "texts"]), multiple=True, help="Only this. Repeat it for more."
)
@click.option("--by", "breakdowns", type=click.Choice(_BREAKDOWNS), multiple=True, help="Break emotions down by this.")
@click.option("--voice", type=click.Choice(["official", "public", "unknown"]), help="Count only this voice's emotions.")
@click.option(
    "--during",
    type=click.DateTime(["%Y-%m-%d"]),
    nargs=2,
    metavar="FIRST LAST",
    help="The disaster's first and last day, in place of its chain's.",
)
@click.option("--keep-phases", is_flag=True, help="Keep --during for NAME, in the graph too. Alone, undo that.")
@click.option(
    "--accounts",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Use this list of official accounts. It is remembered.",
)
@click.option("--list-accounts", is_flag=True, help="Print the list of official accounts, to edit.")
@language_model
@click.option("--forget-llm", is_flag=True, help="Drop all that a language model has answered.")
@click.option("--all", "everything", is_flag=True, help="Show every row, and not just the main ones.")
@options.as_json
def opinion(
    name: str | None,
    workspace: Workspace,
    parts: tuple[str, ...],
    breakdowns: "tuple[Breakdown, ...]",
    voice: "Voice | None",
    during: tuple[datetime, datetime] | None,
    keep_phases: bool,
    accounts: Path | None,
    list_accounts: bool,
    llm: str | None,
    llm_model: str | None,
    llm_timeout: float,
    forget_llm: bool,
    everything: bool,
    as_json: bool,
) -> None:
    """Print heat, emotions, polarity, themes, clusters and bursts.

    NAME is a disaster's id, its name or a part of it. With none, it covers the whole workspace.
    """
    from app.printing.opinion import print_opinion, print_opinion_json, tables

    if keep_phases and not name:
        raise click.UsageError("--keep-phases needs a disaster's NAME.")
    if list_accounts:
        click.echo(workspace.opinion_setup.accounts(), nl=False)
        return
    if breakdowns or voice:
        parts = (*parts, "emotions")
    if accounts:
        workspace.opinion_setup.set_accounts(_listing(accounts))
    if keep_phases and name:
        workspace.opinion_setup.set_phases(name, during)
    if forget_llm:
        workspace.opinion_setup.forget_answers()
    if llm is not None:
        ask_language_model(workspace, llm, llm_model, llm_timeout, name=name, events=parts != ("themes",))
    found = workspace.opinion(name, during=during)
    shown = tables(found, parts or _PARTS, breakdowns, voice)
    if as_json:
        print_opinion_json(found, shown)
    else:
        print_opinion(found, shown, everything=everything)


def _listing(path: Path) -> str:
    if path.stat().st_size > _MOST_LIST_BYTES:
        raise StormChainError(f"{path} is over {_MOST_LIST_BYTES // 10**6} MB. Give a list of accounts, one a line.")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise StormChainError(f"{path} is not text in UTF-8. Save it as UTF-8, with one account a line.") from None
