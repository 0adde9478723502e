"""`train`, `annotate` and `evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from app.commands import options
from app.commands.ontology import ontology_file, schema_of
from app.printing.terminal import print_json, print_table, printable, say
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from extraction.labelling.labelled import Labelled
    from ontology.schema import Schema

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_ltp = click.option("--ltp", metavar="MODEL", help="Let the rules use this LTP model's dependencies, as in LTP/small.")


@click.command()
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True, type=options.INPUT)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default="stormchain-models", show_default=True)
@click.option("--from", "start", metavar="MODEL", help="Train this .onnx model further, or the one that is `shipped`.")
@click.option("--unlabelled", multiple=True, type=options.INPUT, help="Texts to distil over, and for word vectors.")
@click.option("--irrelevant", multiple=True, type=options.INPUT, help="Texts known to be about something else.")
@click.option(
    "--held-out", multiple=True, type=options.INPUT, help="Texts to keep out of training, with their near copies."
)
@click.option("--base", default="google-bert/bert-base-chinese", show_default=True, help="A BERT's name or folder.")
@click.option("--epochs", type=click.IntRange(1), default=3, show_default=True, help="For the full-size model.")
@click.option("--student-epochs", type=click.IntRange(0), default=12, show_default=True, help="0 skips distillation.")
@ontology_file
def train(
    inputs: tuple[Path, ...],
    out: Path,
    start: str | None,
    unlabelled: tuple[Path, ...],
    irrelevant: tuple[Path, ...],
    held_out: tuple[Path, ...],
    base: str,
    epochs: int,
    student_epochs: int,
    ontology: Path | None,
) -> None:
    """Train the BERT-BiLSTM-CRF, and distil it.

    A FILE holds labels, as JSON Lines or BIO. Any other file of texts is labelled by rules, as `annotate` does.
    It needs the `train` extra. Run it again after an interruption, and it carries on from the last whole epoch.
    """
    from extraction.labelling.files import holds_labels, read_labels
    from extraction.reading.files import check_exists
    from extraction.tagging.tagger import SHIPPED

    for path in (*inputs, *unlabelled, *irrelevant, *held_out):  # before torch, which is slow to load
        check_exists(path)
    try:
        from extraction.training.recipe import train
    except ModuleNotFoundError as error:
        raise StormChainError(f'Training needs {error.name}. In the checkout, run: pip install ".[train]"') from error

    schema = schema_of(ontology)
    rows = [row for path in inputs if holds_labels(path) for row in read_labels(path, schema)]
    if plain := tuple(path for path in inputs if not holds_labels(path)):
        say(printable(f"No labels in {', '.join(map(str, plain))}: rules will label the texts."), stderr=True)
        rows += _annotated(_texts(plain), schema, ltp=None)
    written = train(
        rows,
        schema,
        out,
        base=base,
        epochs=epochs,
        student_epochs=student_epochs,
        start=None if start is None else SHIPPED if start == "shipped" else Path(start),
        unlabelled=_texts(unlabelled),
        irrelevant=_texts(irrelevant),
        held_out=_texts(held_out),
    )
    for path in written:
        say(f"Wrote {path}")
    say("Try a model with: stormchain extract --model MODEL FILE", style="dim")


@click.command()
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True, type=options.INPUT)
@_ltp
@ontology_file
def annotate(inputs: tuple[Path, ...], ontology: Path | None, ltp: str | None) -> None:
    """Label texts by rules, with no model, and print a label file for `train`."""
    for row in _annotated(_texts(inputs), schema_of(ontology), ltp=ltp):
        print_json(row)


@click.command()
@click.argument("labels", nargs=-1, required=True, type=_FILE)
@options.model
@click.option("--rules", is_flag=True, help="Judge the rule annotator, in place of a model.")
@_ltp
@ontology_file
@options.as_json
def evaluate(
    labels: tuple[Path, ...], ontology: Path | None, model: Path | None, rules: bool, ltp: str | None, as_json: bool
) -> None:
    """Print precision, recall and F1 against label files, for each element, relevance and each emotion."""
    from extraction.extractor import extract
    from extraction.labelling.evaluation import Score, evaluate
    from extraction.labelling.files import read_labels
    from extraction.records import Document
    from extraction.tagging.tagger import Tagger

    if model and (rules or ltp):
        raise click.UsageError("Give --model or --rules, and not both.")
    schema = schema_of(ontology)
    rows = [row for path in labels for row in read_labels(path, schema)]
    if rules or ltp:
        scores = evaluate(rows, _annotated([row.text for row in rows], schema, ltp=ltp))
    else:
        documents = [Document("", None, row.text, parent_text=row.parent_text) for row in rows]
        scores = evaluate(rows, extract(documents, Tagger(model), schema))
    if as_json:
        print_json(scores)
    else:
        table = [(s.task, s.label, s.labelled, *(f"{x:.3f}" for x in (s.precision, s.recall, s.f1))) for s in scores]
        print_table(Score.__struct_fields__, table)


def _texts(paths: tuple[Path, ...]) -> list[str]:
    from extraction.reading import read

    documents, unreadable = read(*paths)
    if unreadable:
        raise StormChainError(str(unreadable[0]))
    return [document.text for document in documents]


def _annotated(texts: list[str], schema: "Schema", *, ltp: str | None) -> "list[Labelled]":
    from extraction.labelling.dependencies import ltp_parser
    from extraction.labelling.rules import RuleAnnotator

    return list(map(RuleAnnotator(schema, ltp_parser(ltp) if ltp else None).annotate, texts))
