"""Training from start to finish: the paper's model, then the small one distilled from it."""

import random
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from extraction.training.examples import Example, cut
from extraction.training.export import export
from extraction.training.fitting import save
from extraction.training.held_out import HeldOut
from extraction.training.labels import Labelled, read_labels
from extraction.training.network import Network
from extraction.training.student import train_student
from extraction.training.teacher import train_teacher
from extraction.training.teaching import fresh_pieces, teach
from extraction.training.word2vec import train_word_vectors
from ontology.errors import StormChainError
from ontology.schema import Schema

_MOST_IRRELEVANT = 300


def train(
    labels: Sequence[Path],
    schema: Schema,
    out: Path,
    *,
    base: str,
    epochs: int,
    student_epochs: int,
    unlabelled: Sequence[str] = (),
    irrelevant: Sequence[str] = (),
    held_out: Sequence[str] = (),
) -> list[Path]:
    """Write the models into `out` and return their files. Run again, it carries on from its last epoch."""
    classes, held = schema.tagger_classes, HeldOut(held_out)
    rows = [row for path in labels for row in read_labels(path, classes) if row.text not in held]
    examples = [example for row in rows for example in cut(row) if example.text not in held]
    if not any(example.spans for example in examples):
        raise StormChainError("There is nothing to train on: no labelled span is left outside the held-out texts")
    unlabelled = [text for text in unlabelled if text not in held]
    off_topic = sorted({text for text in irrelevant if text not in held})
    for text in random.Random(0).sample(off_topic, min(len(off_topic), _MOST_IRRELEVANT)):
        examples += cut(Labelled(text, relevant=False))

    def checkpoint(stage: str, *inputs: object) -> Path:
        """Named after what went in, so that other inputs never pick up this run's progress."""
        digest = sha256(msgspec.msgpack.encode([examples, classes, base, epochs, inputs])).hexdigest()[:12]
        return out / "checkpoints" / f"{stage}-{digest}.pt"

    (out / "checkpoints").mkdir(parents=True, exist_ok=True)
    teacher = train_teacher(examples, dict(classes), base=base, epochs=epochs, checkpoint=checkpoint("teacher"))
    models = [out / "teacher.onnx"]
    if student_epochs:
        fresh = fresh_pieces(unlabelled, (e.text for e in examples))
        contexts = sorted({text for example in examples for text in example.context if text})
        texts = [text for text in (*fresh, *contexts) if text not in held]
        taught = _taught(teacher, examples, texts, checkpoint("taught", texts))
        places = (name for place in gazetteer() for name in (place.name, place.name[:-1]) if len(name) > 1)
        progress = checkpoint("student", texts, student_epochs)
        models.append(out / "student.onnx")
        export(train_student(teacher, taught, places, epochs=student_epochs, checkpoint=progress), models[1])
    export(teacher, models[0])
    vectors = out / "word_vectors.npz"
    if train_word_vectors([*(e.text for e in examples), *unlabelled], schema, vectors):
        models.append(vectors)
    return models


def _taught(teacher: Network, examples: list[Example], texts: list[str], checkpoint: Path) -> list[Example]:
    if not checkpoint.exists():
        taught = teach(teacher, examples, texts)
        save([(msgspec.to_builtins(replace(e, states=None)), e.states) for e in taught], checkpoint)
    return [replace(msgspec.convert(labels, Example), states=states) for labels, states in torch.load(checkpoint)]
