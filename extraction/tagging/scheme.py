"""What a model reads and writes: its characters, its tags and the layout of its output."""

from functools import cached_property
from typing import get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from extraction.records import Element, Emotion, Status

ELEMENTS: tuple[Element, ...] = get_args(Element)
STATUSES: tuple[Status, ...] = get_args(Status)
EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
WITH_STATUS = frozenset({"action", "hazard", "impact", "response"})
CAUSES = frozenset({"name", "hazard", "impact"})
EFFECTS = frozenset({"hazard", "impact", "response"})

# BIO tags: 0 is outside, 2n + 1 begins element n, and 2n + 2 continues it.
TAG_COUNT = 2 * len(ELEMENTS) + 1
PIECE_LIMIT = 254
SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", " ")
PAD, UNKNOWN, FIRST, LAST, SPACE = range(len(SPECIAL_TOKENS))

# A link's score is the dot product of its two spans' vectors, less this: most pairs are not linked.
LINK_SIZE = 64
LINK_PRIOR = 3.0

# A whole text's scores: its relevance, then what it adds to each emotion as a comment, as emoticons and as a parent.
EMOTION_INPUTS = 3
TEXT_SCORES = 1 + EMOTION_INPUTS * len(EMOTIONS)


class Scheme(Struct, frozen=True, dict=True):
    """A model's characters, in order after the special tokens, and its classes with their elements."""

    characters: str
    classes: dict[str, Element]
    emotions: bool = False  # whether it was taught them

    @cached_property
    def _ids(self) -> dict[str, int]:
        ids = {char: n for n, char in enumerate(self.characters, len(SPECIAL_TOKENS))}
        capitals = {char.upper(): n for char, n in ids.items()}
        return (
            capitals
            | ids
            | {" ": SPACE, "\n": SPACE}
            | {a: ids[b] for a, b in ('“"', '”"', "‘'", "’'", "—-", "….") if b in ids}
        )

    @cached_property
    def columns(self) -> tuple[slice, slice, slice, slice, slice]:
        """Where each character's row of scores holds its tag, class, status, cause and effect."""
        ends = np.cumsum([0, TAG_COUNT, len(self.classes), len(STATUSES), LINK_SIZE, LINK_SIZE]).tolist()
        tag, kind, status, cause, effect = map(slice, ends, ends[1:])
        return tag, kind, status, cause, effect

    def encode(self, folded: str) -> NDArray[np.int64]:
        """One id a character, between BERT's opening and closing tokens."""
        ids = self._ids
        return np.array([FIRST, *[ids.get(char, UNKNOWN) for char in folded], LAST])


class Card(Struct, frozen=True):
    """What an ONNX file carries in its metadata, so that one file is a whole model."""

    scheme: Scheme
    transitions: list[list[float]]
    attention_heads: int = 4
    int8: bool = True
