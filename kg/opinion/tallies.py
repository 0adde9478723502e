"""Counts by day, phase and voice. The graph keeps them, so heat and emotions over time are read without the texts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from typing import get_args

from extraction.records import Emotion
from kg.graph import Node, Value
from kg.opinion.texts import Phase, Text, count, phase_on, when
from kg.timing import Days

EMOTIONS: tuple[Emotion, ...] = get_args(Emotion)
# `posts` takes in copies, and `uncounted` are the posts that came with no count of reposts or comments.
COUNTS = ("posts", "reposts", "comments", "uncounted", "texts", *EMOTIONS)


def tallies(during: Mapping[Text, Days | None]) -> Iterator[dict[str, Value]]:
    """A post known only from being quoted is left out: it was not collected, and nor were others like it."""
    counts: dict[tuple[datetime | None, Phase, str], Counter[str]] = defaultdict(Counter)

    def tally(post: Node, posted: datetime | None, days: Days | None) -> Counter[str]:
        day = posted and datetime.combine(posted, time.min)
        return counts[day, phase_on(day, days), str(post.properties["voice"])]

    for text, days in during.items():
        for post in (text.node, *text.copies):
            if "quoted" not in post.properties:
                own = tally(post, when(post), days)
                own["posts"] += 1
                own["reposts"] += count(post, "reposts")
                own["comments"] += count(post, "comments")
                own["uncounted"] += "reposts" not in post.properties and "comments" not in post.properties
        if "quoted" not in text.node.properties:
            own = tally(text.node, text.time, days)
            own["texts"] += 1
            own[str(text.node.properties.get("emotion"))] += 1
    for (day, phase, voice), own in counts.items():
        yield {**({"day": day} if day else {}), "phase": phase, "voice": voice, **{name: own[name] for name in COUNTS}}
