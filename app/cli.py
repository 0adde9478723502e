"""The `stormchain` command."""

import atexit
import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from app.commands.browse import chain, disasters
from app.commands.build import build, demo
from app.commands.correct import correct
from app.commands.export import export
from app.commands.extract import extract
from app.commands.locate import locate
from app.commands.ontology import ontology
from app.commands.opinion import opinion
from app.commands.places import geocode, places
from app.commands.query import query
from app.commands.report import report
from app.commands.texts import remove, texts
from app.commands.train import annotate, evaluate, train
from app.commands.view import view
from app.printing.terminal import printable
from ontology.errors import StormChainError


@contextmanager
def _mistakes_in_one_line() -> Iterator[None]:
    try:
        yield
    except (BrokenPipeError, click.exceptions.NoArgsIsHelpError):
        raise  # click ends quietly when `head` has had enough, and gives a bare command its help
    except click.UsageError as error:
        hint = f" See `{error.ctx.command_path} --help`." if error.ctx else ""
        raise click.UsageError(printable(error.format_message()) + hint) from error
    except (StormChainError, OSError) as error:
        raise click.ClickException(printable(str(error))) from error


class _Commands(click.Group):
    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        with _mistakes_in_one_line():
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> object:
        with _mistakes_in_one_line():
            return super().invoke(context)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        demo,
        build,
        extract,
        disasters,
        chain,
        query,
        opinion,
        ontology,
        view,
        report,
        correct,
        texts,
        remove,
        export,
        places,
        geocode,
        locate,
        train,
        annotate,
        evaluate,
    ],
)
@click.version_option(package_name="stormchain")
def cli() -> None:
    """Turn Chinese posts and news about typhoons and floods into a knowledge graph of disaster chains.

    Start with `stormchain demo`. Then `build` from your own file, and read its `chain`.
    """


def main() -> None:
    # Python would search for cycles all through the imports, and then again at exit, when none of it matters.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 everywhere. A console keeps its own encoding, which may lack some emoji.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    cli()
