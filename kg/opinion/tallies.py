"""Counts by day, phase and voice. The graph keeps them, so heat and emotions over time are read without the texts."""

from array import array
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import get_args

import numpy as np

from extraction.records import Emotion
from kg.graph import Node, Value
from kg.opinion.columns import PHASES, Columns, Ints, phases_on, unpack
from kg.opinion.texts import count, when
from kg.opinion.voices import Voice

EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
# `posts` takes in copies, and `uncounted` are the posts that came with no count of reposts or comments.
COUNTS = ("posts", "reposts", "comments", "uncounted", "texts", *EMOTIONS)
_VOICES: tuple[Voice, ...] = get_args(Voice)
_PLACES: dict[object, int] = {name: place for place, name in enumerate(COUNTS)}
_CELLS_A_DAY = len(_VOICES) * len(COUNTS)


def pack_counts(posts: Sequence[Node], first_seen: datetime | None) -> bytes:
    """What a text, with its copies after it, adds to the tallies: pairs of a cell and an amount.

    A post known only from being quoted is left out: it was not collected, and nor were others like it.
    """
    pairs = array("q")

    def add(post: Node, time: datetime | None, amounts: dict[object, int]) -> None:
        cells = (time.toordinal() if time else 0) * _CELLS_A_DAY + _VOICES.index(post.properties["voice"]) * len(COUNTS)
        for name, amount in amounts.items():
            if amount and name:
                pairs.extend((cells + _PLACES[name], amount))

    for post in posts:
        if "quoted" not in (told := post.properties):
            uncounted = "reposts" not in told and "comments" not in told
            reposts, comments = count(post, "reposts"), count(post, "comments")
            add(post, when(post), {"posts": 1, "reposts": reposts, "comments": comments, "uncounted": uncounted})
            if post is posts[0]:
                add(post, first_seen, {"texts": 1, told.get("emotion"): 1})
    return pairs.tobytes()


def tallies(texts: Columns, rows: Ints, during: Ints) -> Iterator[dict[str, Value]]:
    """`during` has the first and last day for each of the rows."""
    owners, pairs = unpack(texts.counts, rows, np.int64)
    days_and_voices, counts = np.divmod(pairs[::2], len(COUNTS))
    phases = phases_on(days_and_voices // len(_VOICES), during[owners[::2]])
    cells = days_and_voices * len(PHASES) + phases
    found = np.unique(cells)
    sums = np.zeros((len(found), len(COUNTS)), np.int64)
    np.add.at(sums.ravel(), found.searchsorted(cells) * len(COUNTS) + counts, pairs[1::2])
    for cell, own in zip(found.tolist(), sums.tolist(), strict=True):
        day_and_voice, phase = divmod(cell, len(PHASES))
        day, voice = divmod(day_and_voice, len(_VOICES))
        dated = {"day": datetime.fromordinal(day)} if day else {}
        yield {**dated, "phase": PHASES[phase], "voice": _VOICES[voice], **dict(zip(COUNTS, own, strict=True))}
