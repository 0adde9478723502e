"""Labelled pieces of text, and the padded batches that they are trained in."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extraction.folding import fold
from extraction.records import Tagging
from extraction.sentences import pieces
from extraction.tagging.scheme import CAUSES, EFFECTS, ELEMENTS, PAD, PIECE_LIMIT, STATUSES, Scheme

IGNORED = -100


@dataclass(frozen=True)
class Example:
    """A folded piece of text with its labels and, in distillation, the teacher's states for it."""

    text: str
    tagging: Tagging
    labelled: bool = True  # false where the tags are only the teacher's
    states: Tensor | None = None


def cut(text: str, tagging: Tagging) -> Iterator[Example]:
    """Cut a labelled text as the tagger will, keeping the spans and links that lie within a piece."""
    folded = fold(text)
    for start, end in pieces(folded, PIECE_LIMIT):
        inside = [n for n, span in enumerate(tagging.spans) if start <= span.start and span.end <= end]
        spans = [replace(s, start=s.start - start, end=s.end - start) for s in (tagging.spans[n] for n in inside)]
        causes = [(inside.index(a), inside.index(b)) for a, b in tagging.causes if a in inside and b in inside]
        if spans or not start:
            yield Example(folded[start:end], Tagging(tagging.relevant, tuple(spans), tuple(causes)))


def by_length(examples: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Shuffled batches of about `size` characters, each of texts so alike in length that few need padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.text) + 4 * rng.random()):
        if len(batches[-1]) * (len(example.text) + 2) >= size:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def padded_ids(examples: Sequence[Example], scheme: Scheme) -> Tensor:
    rows = [torch.from_numpy(scheme.encode(example.text)) for example in examples]
    return pad_sequence(rows, batch_first=True, padding_value=PAD)


@dataclass(frozen=True)
class Targets:
    """A batch's labels. Class, status and links are read from the mean of a span's characters."""

    relevant: Tensor  # texts
    tags: Tensor  # texts × characters
    means: Tensor  # texts × spans × characters
    kinds: Tensor  # texts × spans
    statuses: Tensor  # texts × spans
    linkable: Tensor  # texts × spans × spans
    linked: Tensor  # texts × spans × spans

    @classmethod
    def of(cls, examples: Sequence[Example], scheme: Scheme, device: torch.device) -> "Targets":
        texts, length = len(examples), max(len(example.text) for example in examples) + 2
        count = max(len(example.tagging.spans) for example in examples) or 1
        classes = list(scheme.classes)
        tags = np.zeros((texts, length), np.int64)
        means = np.zeros((texts, count, length), np.float32)
        kinds, statuses = np.full((2, texts, count), IGNORED)
        causes, effects = np.zeros((2, texts, count), bool)
        linked = np.zeros((texts, count, count), np.float32)
        for row, example in enumerate(examples):
            for n, span in enumerate(example.tagging.spans):
                start, end, begin = span.start + 1, span.end + 1, 2 * ELEMENTS.index(span.element) + 1
                tags[row, start], tags[row, start + 1 : end] = begin, begin + 1
                means[row, n, start:end] = 1 / (end - start)
                kinds[row, n] = classes.index(span.kind) if span.kind else IGNORED
                statuses[row, n] = STATUSES.index(span.status) if span.status else IGNORED
                causes[row, n], effects[row, n] = span.element in CAUSES, span.element in EFFECTS
            for cause, effect in example.tagging.causes:
                linked[row, cause, effect] = 1
        linkable = causes[:, :, None] & effects[:, None, :] & ~np.eye(count, dtype=bool)
        relevant = np.array([example.tagging.relevant for example in examples])
        arrays = (relevant, tags, means, kinds, statuses, linkable, linked)
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))
