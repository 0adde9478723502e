"""Precision, recall and F1 against labels. A span is right when its element and both its ends are."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from statistics import fmean

from msgspec import Struct

from extraction.labelling.labelled import Labelled
from extraction.records import Tagging
from extraction.tagging.scheme import ELEMENTS, EMOTIONS

_RELEVANCE = {True: "relevant", False: "irrelevant"}
_TASKS: dict[str, Sequence[str]] = {"spans": ELEMENTS, "relevance": list(_RELEVANCE.values()), "emotion": EMOTIONS}


class Score(Struct, frozen=True):
    task: str
    label: str
    labelled: int
    precision: float
    recall: float
    f1: float


def evaluate(labels: Iterable[Labelled], found: Iterable[Tagging | Labelled]) -> list[Score]:
    """A score for each label that occurs, and their mean for each task. What a row leaves out is not judged."""
    wanted, given, right = Counter[str](), Counter[str](), Counter[str]()
    for row, answer in zip(labels, found, strict=True):
        ours, theirs = set(_claims(answer, row)), set(_claims(row, row))
        for counter, claims in ((wanted, theirs), (given, ours), (right, ours & theirs)):
            counter.update(label for label, _ in claims)
    scores = []
    for task, names in _TASKS.items():
        rows = [
            (name, wanted[name], right[name] / (given[name] or 1), right[name] / wanted[name], f1)
            for name in names
            if wanted[name]
            for f1 in [2 * right[name] / (given[name] + wanted[name])]
        ]
        if rows:
            _, counts, *shares = zip(*rows, strict=True)
            scores += [*(Score(task, *row) for row in rows), Score(task, "mean", sum(counts), *map(fmean, shares))]
    return scores


def _claims(answer: Tagging | Labelled, row: Labelled) -> Iterator[tuple[str, Hashable]]:
    if row.spans is not None and row.relevant is not False:
        yield from ((span.element, (span.start, span.end)) for span in answer.spans or ())
    if row.relevant is not None:
        yield _RELEVANCE[bool(answer.relevant)], None
    if row.emotion and answer.emotion:
        yield answer.emotion, None
