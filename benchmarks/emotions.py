"""The rainfall paper's ablation of the emotion model's inputs, and its agreement with SMP2020-EWECT's labels.

usage: python benchmarks/emotions.py MODEL.onnx DEV_LABELS [SMP_FILE TRAINING_FILE...]
"""

import json
import sys
from pathlib import Path

from extraction.labelling.evaluation import evaluate
from extraction.labelling.files import read_labels
from extraction.labelling.labelled import Labelled
from extraction.tagging.emotion_inputs import EMOTICON, emotion_inputs
from extraction.tagging.tagger import Post, Tagger
from extraction.training.held_out import HeldOut
from ontology.owl import load_schema

# SMP's `surprise` has no counterpart.
SMP = {
    "neutral": {"neutral"},
    "happy": {"optimism", "gratitude"},
    "angry": {"anger"},
    "sad": {"sympathy", "helplessness"},
    "fear": {"fear", "anxiety"},
}


def withheld(row: Labelled, *, emoticons: bool, parent: bool) -> Post:
    text = row.text if emoticons else EMOTICON.sub("", row.text)
    return Post(text, row.parent_text) if parent else Post(emotion_inputs(text, None).comment)


def ablation(tagger: Tagger, rows: list[Labelled]) -> None:
    for emoticons, parent in ((False, False), (True, False), (False, True), (True, True)):
        found = list(tagger.tag(withheld(row, emoticons=emoticons, parent=parent) for row in rows))
        accuracy = sum(row.emotion == answer.emotion for row, answer in zip(rows, found, strict=True)) / len(rows)
        inputs = "Comment" + ", emoticons" * emoticons + ", parent" * parent
        print(f"| {inputs} | {accuracy:.3f} | {evaluate(rows, found)[-1].f1:.3f} |")


def agreement(tagger: Tagger, smp: Path, training: list[Path]) -> None:
    def rows(path: Path) -> list[dict]:
        return [json.loads(line) for line in path.read_bytes().splitlines()]

    seen = HeldOut(row["text"] for path in training for row in rows(path))
    fresh = [row for row in rows(smp) if row["smp_label"] in SMP and row["text"] not in seen]
    found = tagger.tag(row["text"] for row in fresh)
    right = [
        (row["smp_label"], answer.emotion in SMP[row["smp_label"]]) for row, answer in zip(fresh, found, strict=True)
    ]
    for label in (*SMP, None):
        marks = [mark for wanted, mark in right if label in (wanted, None)]
        print(f"{label or 'all':8}{len(marks):6}{sum(marks) / len(marks):7.3f}")


if __name__ == "__main__":
    model, dev, *others = map(Path, sys.argv[1:])
    ablation(Tagger(model), read_labels(dev, load_schema()))
    if others:
        agreement(Tagger(model), others[0], others[1:])
