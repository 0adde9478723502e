"""The `stormchain` command."""

import io
import sys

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


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except StormChainError as error:
            raise click.ClickException(printable(str(error))) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has had enough
        except OSError as error:
            raise click.ClickException(printable(str(error))) from error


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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8 everywhere. A console keeps its own encoding, which may lack some emoji.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    cli()
