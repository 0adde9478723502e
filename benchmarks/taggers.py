"""The typhoon paper's Table 7 on our labels: train its three baselines, and score them beside any models and the rules.

usage: python benchmarks/taggers.py DEV_LABELS TRAINING_LABELS... [--model NAME=FILE.onnx]...
It needs the `train` extra and python-crfsuite.
"""

import argparse
import random
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import pycrfsuite
import torch
from torch import nn
from torchcrf import CRF

from extraction.folding import fold
from extraction.labelling.bio import read_bio
from extraction.labelling.evaluation import evaluate
from extraction.labelling.files import read_labels
from extraction.labelling.rules import RuleAnnotator
from extraction.records import Tagging
from extraction.tagging.scheme import ELEMENTS, Scheme
from extraction.tagging.tagger import SHIPPED, Tagger
from extraction.training.examples import Example, Targets, by_length, cut, padded_ids
from extraction.training.held_out import HeldOut
from ontology.owl import load_schema

TAGS = ["O", *(f"{part}-{element}" for element in ELEMENTS for part in "BI")]
CPU = torch.device("cpu")
EPOCHS = 8

Labeller = Callable[[str], list[str]]


def features(text: str) -> list[list[str]]:
    """The characters and pairs within two places of each character, with every digit as 0."""
    padded = "^^" + "".join("0" if char.isdigit() else char for char in text) + "$$"
    windows = [(at, size) for size in (1, 2) for at in range(6 - size)]
    return [[f"{at}{size}{padded[n + at : n + at + size]}" for at, size in windows] for n in range(len(text))]


def train_crf(examples: list[Example], scheme: Scheme, folder: str) -> Labeller:
    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.05, "max_iterations": 60}, verbose=False)
    for example in examples:
        tags = Targets.of([example], scheme, CPU).tags[0, 1:-1].tolist()
        trainer.append(features(example.text), [TAGS[tag] for tag in tags])
    trainer.train(f"{folder}/crf")
    tagger = pycrfsuite.Tagger()
    tagger.open(f"{folder}/crf")
    return lambda text: tagger.tag(features(text))


def train_bilstm(examples: list[Example], scheme: Scheme, *, with_crf: bool) -> Labeller:
    torch.manual_seed(0)
    embedding = nn.Sequential(nn.Embedding(len(scheme.characters) + 5, 100), nn.Dropout(0.2))
    lstm, head = nn.LSTM(100, 128, batch_first=True, bidirectional=True), nn.Linear(256, len(TAGS))
    crf = CRF(len(TAGS), batch_first=True)
    network = nn.ModuleList([embedding, lstm, head, crf])
    optimizer = torch.optim.Adam(network.parameters(), 1e-2)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, EPOCHS - 1)
    for epoch in range(EPOCHS):
        for batch in by_length(examples, 3000, random.Random(epoch)):
            ids, tags = padded_ids((e.text for e in batch), scheme), Targets.of(batch, scheme, CPU).tags
            scores, mask = head(lstm(embedding(ids))[0]), ids != 0
            if with_crf:
                loss = -crf(scores, tags, mask, reduction="token_mean")
            else:
                loss = nn.functional.cross_entropy(scores[mask], tags[mask])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        schedule.step()
    network.eval()

    def label(text: str) -> list[str]:
        scores = head(lstm(embedding(padded_ids([text], scheme)))[0])
        return [TAGS[tag] for tag in (crf.decode(scores) if with_crf else scores.argmax(-1).tolist())[0][1:-1]]

    return label


def tagged(label: Labeller, texts: list[str]) -> Iterable[Tagging]:
    for text in texts:
        [(_, spans)] = read_bio([f"_ {tag}" for tag in label(fold(text))], {})
        yield Tagging(True, tuple(spans))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dev", type=Path)
    parser.add_argument("training", type=Path, nargs="+")
    parser.add_argument("--model", action="append", default=[f"Shipped={SHIPPED}"])
    given, schema = parser.parse_args(), load_schema()
    dev = read_labels(given.dev, schema)
    held, texts = HeldOut(row.text for row in dev), [row.text for row in dev]
    rows = [row for path in given.training for row in read_labels(path, schema) if row.spans and row.text not in held]
    examples = [example for row in rows for example in cut(row) if example.tagging]
    scheme = Scheme("".join(sorted({char for example in examples for char in example.text} - {" "})), {})

    def report(name: str, found: Iterable) -> None:
        scores = [score for score in evaluate(dev, found) if score.task == "spans"]
        cells = [f"{s.f1:.2f}" for s in scores[:-1]] + [
            f"{x:.3f}" for x in (scores[-1].precision, scores[-1].recall, scores[-1].f1)
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    print(f"| Model | {' | '.join(ELEMENTS)} | P | R | F1 |")
    report("Rules", map(RuleAnnotator(schema).annotate, texts))
    with TemporaryDirectory() as folder:
        report("CRF", tagged(train_crf(examples, scheme, folder), texts))
    report("BiLSTM", tagged(train_bilstm(examples, scheme, with_crf=False), texts))
    report("BiLSTM-CRF", tagged(train_bilstm(examples, scheme, with_crf=True), texts))
    for name, _, path in (model.partition("=") for model in given.model):
        report(name, Tagger(Path(path)).tag(texts))


if __name__ == "__main__":
    main()
