"""`train`."""

from pathlib import Path

import click

from app.commands import options
from app.printing.terminal import say
from ontology.errors import StormChainError

_LABELS = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("labels", nargs=-1, required=True, type=_LABELS)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="stormchain-models", show_default=True)
@click.option("--unlabelled", multiple=True, type=options.INPUT, help="Texts to distil over, and for word vectors.")
@click.option("--irrelevant", multiple=True, type=options.INPUT, help="Texts known to be about something else.")
@click.option(
    "--held-out", multiple=True, type=options.INPUT, help="Texts to keep out of training, with their near copies."
)
@click.option("--base", default="google-bert/bert-base-chinese", show_default=True, help="A BERT's name or folder.")
@click.option("--epochs", type=click.IntRange(1), default=3, show_default=True, help="For the full-size model.")
@click.option("--student-epochs", type=click.IntRange(0), default=12, show_default=True, help="0 skips distillation.")
def train(
    labels: tuple[Path, ...],
    out: Path,
    unlabelled: tuple[Path, ...],
    irrelevant: tuple[Path, ...],
    held_out: tuple[Path, ...],
    base: str,
    epochs: int,
    student_epochs: int,
) -> None:
    """Train the BERT-BiLSTM-CRF on labelled texts, and distil it.

    It needs the `train` extra. Run it again after an interruption, and it carries on from the last whole epoch.
    """
    from extraction.reading import read_documents
    from ontology.owl import load_schema

    try:
        from extraction.training.recipe import train
    except ModuleNotFoundError as error:
        raise StormChainError(f'Training needs {error.name}. In the checkout, run: pip install ".[train]"') from error

    def texts(paths: tuple[Path, ...]) -> list[str]:
        return [document.text for document in read_documents(paths)]

    written = train(
        labels,
        load_schema(),
        out,
        base=base,
        epochs=epochs,
        student_epochs=student_epochs,
        unlabelled=texts(unlabelled),
        irrelevant=texts(irrelevant),
        held_out=texts(held_out),
    )
    for path in written:
        say(f"Wrote {path}")
    say(f"Try a model with: stormchain extract --model {written[0]} FILE", style="dim")
