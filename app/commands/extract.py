"""`extract`."""

import sys
from pathlib import Path

import click
import msgspec

from app.commands import options
from app.printing.terminal import progress_bars


@click.command()
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True, type=options.INPUT)
@options.model
def extract(inputs: tuple[Path, ...], model: Path | None) -> None:
    """Print what each text says, as JSON Lines. Nothing is stored."""
    # Imported here, so that the other commands start without the model's libraries.
    from extraction.extractor import extract
    from extraction.reading import read_documents
    from extraction.tagging.tagger import Tagger
    from ontology.owl import load_schema

    documents = list(read_documents(inputs))
    readings = extract(documents, Tagger(model), load_schema())
    with progress_bars(shown=not sys.stdout.isatty()) as progress:
        for done, (document, reading) in enumerate(zip(documents, readings, strict=True), 1):
            line = {"id": document.id, "time": document.time, "text": document.text} | msgspec.structs.asdict(reading)
            sys.stdout.buffer.write(msgspec.json.encode(line) + b"\n")
            progress("Tagging", done, len(documents))
    sys.stdout.flush()
