"""`extract`."""

import sys
from pathlib import Path

import click

from app.commands import options
from app.commands.ontology import ontology_file, schema_of
from app.printing.terminal import print_json, printable, progress_bars, say
from ontology.errors import StormChainError


@click.command()
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True, type=options.INPUT)
@options.columns
@options.collected
@options.model
@ontology_file
def extract(
    inputs: tuple[Path, ...], columns: dict[str, str], collected: str | None, model: Path | None, ontology: Path | None
) -> None:
    """Print what each text says, as JSON Lines. Nothing is stored."""
    # Imported here, so that the other commands start without the model's libraries.
    from extraction.reading import read

    documents, unreadable = read(*inputs, columns=columns, collected=collected)
    for row in unreadable:
        say(printable(str(row)), stderr=True)

    from extraction.extractor import as_written, extract
    from extraction.tagging.tagger import Tagger

    readings = extract(documents, Tagger(model), schema_of(ontology))
    with progress_bars(shown=not sys.stdout.isatty()) as progress:
        for done, (document, reading) in enumerate(zip(documents, readings, strict=True), 1):
            print_json(as_written(document, reading))
            progress("Tagging", done, len(documents))
    if unreadable:
        raise StormChainError(f"{len(unreadable)} of {len(documents) + len(unreadable)} rows could not be read.")
