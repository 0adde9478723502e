"""Labelled pieces of text, and the padded batches that they are trained in."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from msgspec import Struct
from msgspec.structs import replace
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extraction.folding import fold
from extraction.labelling.labelled import Labelled
from extraction.records import Emotion, Span, Tagging
from extraction.sentences import pieces
from extraction.tagging.emotion_inputs import emotion_inputs
from extraction.tagging.scheme import CAUSES, EFFECTS, ELEMENTS, EMOTIONS, PAD, PIECE_LIMIT, STATUSES, Scheme

IGNORED = -100


class Example(Struct, frozen=True):
    """A folded piece of text with the labels that are known and, in distillation, what the teacher made of it."""

    text: str
    tagging: Tagging | None = None
    relevant: bool | None = None
    emotion: Emotion | None = None
    context: tuple[str, str] = ("", "")  # the emoticons and the parent post
    guessed: bool = False  # its tags are only the teacher's
    states: Tensor | None = None
    verdict: tuple[float, ...] = ()  # the scores of the whole text

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.tagging.spans if self.tagging else ()


def cut(row: Labelled) -> Iterator[Example]:
    """Cut a labelled text as the tagger will, keeping the spans and links that lie within a piece."""
    folded = fold(row.text)
    examples = []
    for start, end in pieces(folded, PIECE_LIMIT):
        # An irrelevant text is left unlabelled, which does not mean that it names no time or place.
        tagging = None if row.spans is None or row.relevant is False else _within(row.spans, row.causes, start, end)
        if not start or (tagging and tagging.spans):
            examples.append(Example(folded[start:end], tagging, row.relevant))
    if row.emotion:
        comment, emoticons, parent = emotion_inputs(row.text, row.parent_text)
        if comment != examples[0].text:
            examples.insert(0, Example(comment))
        examples[0] = replace(examples[0], emotion=row.emotion, context=(emoticons, parent))
    return (e for e in examples if e.tagging or e.emotion or e.relevant is not None)


def _within(spans: Sequence[Span], causes: Sequence[tuple[int, int]], start: int, end: int) -> Tagging:
    inside = [n for n, span in enumerate(spans) if start <= span.start and span.end <= end]
    moved = tuple(replace(spans[n], start=spans[n].start - start, end=spans[n].end - start) for n in inside)
    return Tagging(True, moved, tuple((inside.index(a), inside.index(b)) for a, b in causes if {a, b} <= {*inside}))


def draw(examples: Iterable[Example], times: Callable[[Example], float], rng: random.Random) -> list[Example]:
    """One epoch, in which each example comes `times` times on average."""
    return [example for example in examples for _ in range(int(times(example) + rng.random()))]


def by_length(examples: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Shuffled batches of about `size` characters, each of texts so alike in length that few need padding."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example.text) + 4 * rng.random()):
        if len(batches[-1]) * (len(example.text) + 2) >= size:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches if examples else []


def padded_ids(texts: Iterable[str], scheme: Scheme) -> Tensor:
    rows = [torch.from_numpy(scheme.encode(text)) for text in texts]
    return pad_sequence(rows, batch_first=True, padding_value=PAD)


@dataclass(frozen=True)
class Targets:
    """A batch's labels. Class, status and links are read from the mean of a span's characters."""

    relevant: Tensor  # texts
    emotions: Tensor  # texts
    tagged: Tensor  # texts
    tags: Tensor  # texts × characters
    means: Tensor  # texts × spans × characters
    kinds: Tensor  # texts × spans
    statuses: Tensor  # texts × spans
    linkable: Tensor  # texts × spans × spans
    linked: Tensor  # texts × spans × spans

    @classmethod
    def of(cls, examples: Sequence[Example], scheme: Scheme, device: torch.device) -> "Targets":
        texts, length = len(examples), max(len(example.text) for example in examples) + 2
        count = max(len(example.spans) for example in examples) or 1
        classes = list(scheme.classes)
        tags = np.zeros((texts, length), np.int64)
        means = np.zeros((texts, count, length), np.float32)
        kinds, statuses = np.full((2, texts, count), IGNORED)
        causes, effects = np.zeros((2, texts, count), bool)
        linked = np.zeros((texts, count, count), np.float32)
        for row, example in enumerate(examples):
            for n, span in enumerate(example.spans):
                start, end, begin = span.start + 1, span.end + 1, 2 * ELEMENTS.index(span.element) + 1
                tags[row, start], tags[row, start + 1 : end] = begin, begin + 1
                means[row, n, start:end] = 1 / (end - start)
                kinds[row, n] = classes.index(span.kind) if span.kind in classes else IGNORED
                statuses[row, n] = STATUSES.index(span.status) if span.status else IGNORED
                causes[row, n], effects[row, n] = span.element in CAUSES, span.element in EFFECTS
            for cause, effect in example.tagging.causes if example.tagging else ():
                linked[row, cause, effect] = 1
        linkable = causes[:, :, None] & effects[:, None, :] & ~np.eye(count, dtype=bool)
        relevant = np.array([IGNORED if e.relevant is None else int(e.relevant) for e in examples])
        emotions = np.array([EMOTIONS.index(e.emotion) if e.emotion else IGNORED for e in examples])
        tagged = np.array([example.tagging is not None for example in examples])
        arrays = (relevant, emotions, tagged, tags, means, kinds, statuses, linkable, linked)
        return cls(*(torch.from_numpy(array).to(device) for array in arrays))
