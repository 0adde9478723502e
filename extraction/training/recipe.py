"""Training from start to finish: the paper's model, then the small one distilled from it."""

import random
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from extraction.grounding.places import gazetteer
from extraction.labelling.labelled import Labelled
from extraction.training.examples import Example, cut
from extraction.training.export import export
from extraction.training.fitting import save
from extraction.training.held_out import HeldOut
from extraction.training.loading import load
from extraction.training.phrases import train_phrases
from extraction.training.student import meet_halfway, shrunk, train_student
from extraction.training.swapping import Swapper
from extraction.training.teacher import train_teacher
from extraction.training.teaching import fresh_pieces, judge, teach
from extraction.training.votes import train_votes
from extraction.training.word2vec import train_word_vectors
from ontology.errors import StormChainError
from ontology.schema import Schema

_MOST_IRRELEVANT = 300
_ENOUGH_TO_REMEMBER = 3000  # labelled pieces, with which a model needs no reminder of its own tags


def train(
    rows: Sequence[Labelled],
    schema: Schema,
    out: Path,
    *,
    base: str,
    epochs: int,
    student_epochs: int,
    start: Path | None = None,
    unlabelled: Sequence[str] = (),
    irrelevant: Sequence[str] = (),
    held_out: Sequence[str] = (),
) -> list[Path]:
    """Write the models into `out` and return their files. Run again, it carries on from its last epoch.

    With `start`, the student is that model trained further. It then teaches itself the spans, and the full-size
    model is needed only for emotions.
    """
    held = HeldOut(held_out)
    examples = _examples(rows, irrelevant, held)
    if not any(start or example.spans for example in examples):
        raise StormChainError("There is nothing to train on: no labelled span is left outside the held-out texts")
    unlabelled = [text for text in unlabelled if text not in held]
    contexts = sorted({text for example in examples for text in example.context if text})
    texts = [text for text in (*fresh_pieces(unlabelled, (e.text for e in examples)), *contexts) if text not in held]
    classes = schema.tagger_classes | {s.kind: s.element for e in examples for s in e.spans if s.kind}
    origin = start and sha256(start.read_bytes()).digest()

    def checkpoint(stage: str, *inputs: object) -> Path:
        """Named after what went in, so that other inputs never pick up this run's progress."""
        digest = sha256(msgspec.msgpack.encode([examples, classes, base, epochs, origin, inputs])).hexdigest()[:12]
        return out / "checkpoints" / f"{stage}-{digest}.pt"

    (out / "checkpoints").mkdir(parents=True, exist_ok=True)
    tutor = load(start) if start else None
    teacher, models, reminded = None, [], sum(bool(e.tagging) for e in examples) < _ENOUGH_TO_REMEMBER
    if not tutor or any(example.emotion for example in examples):
        lessons = [replace(example, tagging=None) for example in examples] if tutor else examples
        teacher = train_teacher(lessons, classes, base=base, epochs=epochs, checkpoint=checkpoint("teacher"))
    if student_epochs and (source := tutor or teacher):

        def lessons_taught() -> list[Example]:
            if not tutor:
                return teach(source, [*examples, *map(Example, texts)])
            # A model has nothing to teach itself where there are labels: it would only hold on to its mistakes.
            tagged, rest = [e for e in examples if e.tagging], [e for e in examples if not e.tagging]
            rest += map(Example, texts)
            if reminded:
                rest = [
                    replace(e, verdict=()) if e.emotion or e.relevant is not None else e for e in teach(tutor, rest)
                ]
            rest = judge(teacher, rest) if teacher else rest
            return tagged + [
                e for e in rest if e.states is not None or e.verdict or e.emotion or e.relevant is not None
            ]

        taught = _kept(lessons_taught, checkpoint("taught", texts))
        swapper = _swapper(taught)
        student = load(start) if start else shrunk(source)
        student.scheme = replace(student.scheme, emotions=(teacher or source).scheme.emotions)
        progress = checkpoint("student", texts, student_epochs)
        train_student(student, source, taught, swapper, fresh=not start, epochs=student_epochs, checkpoint=progress)
        if tutor and not reminded:
            meet_halfway(student, tutor)
        if teacher and teacher.scheme.emotions:
            student.phrases = train_phrases(teacher, student.scheme, taught)
        student.votes = train_votes(student, taught, swapper)
        models.append(export(student, out / "student.onnx"))
    if teacher:
        models.append(export(teacher, out / ("emotion-teacher.onnx" if start else "teacher.onnx")))
        if not start and torch.cuda.is_available():
            models.append(export(teacher, out / "teacher-gpu.onnx", int8=False))
    vectors = out / "word_vectors.npz"
    if not start and train_word_vectors([*(e.text for e in examples), *unlabelled], schema, vectors):
        models.append(vectors)
    return models


def _examples(rows: Sequence[Labelled], irrelevant: Sequence[str], held: HeldOut) -> list[Example]:
    examples = [example for row in rows if row.text not in held for example in cut(row) if example.text not in held]
    off_topic = sorted({text for text in irrelevant if text not in held})
    for text in random.Random(0).sample(off_topic, min(len(off_topic), _MOST_IRRELEVANT)):
        examples += cut(Labelled(text, relevant=False))
    return examples


def _swapper(examples: Sequence[Example]) -> Swapper:
    listed = (name for place in gazetteer() for name in (place.name, place.name[:-1]) if len(name) > 1)
    tagged = (e.text[s.start : s.end] for e in examples for s in e.spans if s.element == "place")
    return Swapper([*listed, *tagged])


def _kept(make: Callable[[], list[Example]], checkpoint: Path) -> list[Example]:
    """Made once, and read from the checkpoint from then on."""
    if not checkpoint.exists():
        save([(msgspec.to_builtins(replace(e, states=None)), e.states) for e in make()], checkpoint)
    return [replace(msgspec.convert(labels, Example), states=states) for labels, states in torch.load(checkpoint)]
