"""From a network's scores to spans, with their classes, statuses and causes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extraction.records import Span, Tagging
from extraction.tagging.scheme import CAUSES, EFFECTS, ELEMENTS, LINK_PRIOR, STATUSES, TAG_COUNT, WITH_STATUS, Scheme

Scores = NDArray[np.float32]

_NEVER = -1e4


class Decoder:
    def __init__(self, scheme: Scheme, transitions: Sequence[Sequence[float]]) -> None:
        self._columns = scheme.columns
        self._classes = list(scheme.classes)
        # A span's class must be one of its element's.
        self._class_masks = {
            element: np.where([own == element for own in scheme.classes.values()], 0, _NEVER)
            for element in scheme.classes.values()
        }
        before, after = np.indices((TAG_COUNT, TAG_COUNT))
        continues_another = (after > 0) & (after % 2 == 0) & (before != after) & (before != after - 1)
        self._transitions = np.where(continues_another, _NEVER, transitions).astype(np.float32)

    def decode(self, pieces: Sequence[Scores]) -> list[Tagging]:
        """Read pieces of text, each given as a row of scores for every character."""
        paths = best_paths([scores[:, self._columns[0]] for scores in pieces], self._transitions)
        return [self._read(scores, path) for scores, path in zip(pieces, paths, strict=True)]

    def _read(self, scores: Scores, path: list[int]) -> Tagging:
        _, kind, status, cause, effect = self._columns
        spans: list[Span] = []
        means: dict[int, Scores] = {}
        for start, tag in enumerate(path):
            if tag % 2:
                end, element = start + 1, ELEMENTS[tag // 2]
                while end < len(path) and path[end] == tag + 1:
                    end += 1
                span_class = span_status = None
                if element in WITH_STATUS or element in CAUSES:
                    mean = means[len(spans)] = scores[start:end].sum(0) / (end - start)
                    if element in self._class_masks:
                        span_class = self._classes[(mean[kind] + self._class_masks[element]).argmax()]
                    if element in WITH_STATUS:
                        span_status = STATUSES[mean[status].argmax()]
                spans.append(Span(start, end, element, span_class, span_status))
        causes = [n for n in means if spans[n].element in CAUSES]
        effects = [n for n in means if spans[n].element in EFFECTS]
        if not (causes and effects):
            return Tagging(True, tuple(spans))
        links = np.inner([means[n][cause] for n in causes], [means[n][effect] for n in effects]) > LINK_PRIOR
        pairs = ((causes[a], effects[b]) for a, b in np.argwhere(links).tolist())
        return Tagging(True, tuple(spans), tuple((a, b) for a, b in pairs if a != b))


def best_paths(emissions: Sequence[Scores], transitions: Scores) -> list[list[int]]:
    """Viterbi over all pieces at once. Each path runs from an outside tag to an outside tag."""
    if not emissions:
        return []
    # Longest first, so that the pieces still running at any step are a leading slice.
    order = sorted(range(len(emissions)), key=lambda n: -len(emissions[n]))
    lengths = np.array([len(emissions[n]) for n in order])
    running = (lengths > np.arange(lengths[0])[:, None]).sum(1).tolist()
    best = np.zeros((len(running), TAG_COUNT, len(order)), np.float32)
    for column, n in enumerate(order):
        best[: lengths[column], :, column] = emissions[n]
    best[:1] += transitions[0, :, None]
    for step, count in enumerate(running[1:], 1):
        best[step, :, :count] += (best[step - 1, :, None, :count] + transitions[:, :, None]).max(0)
    tags = np.zeros((len(running) + 1, len(order)), np.intp)
    for step, count in reversed(list(enumerate(running))):
        tags[step, :count] = (best[step, :, :count] + transitions[:, tags[step + 1, :count]]).argmax(0)
    paths = {n: tags[: lengths[column], column].tolist() for column, n in enumerate(order)}
    return [paths[n] for n in range(len(order))]
