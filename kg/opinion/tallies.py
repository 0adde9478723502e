"""Counts by day, phase and voice. The graph keeps them, so heat and emotions over time are read without the texts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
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
    counts: dict[tuple[date | None, Phase, Value], dict[str, int]] = defaultdict(lambda: defaultdict(int))

    def tally(post: Node, posted: datetime | None, days: Days | None) -> dict[str, int]:
        return counts[posted and posted.date(), phase_on(posted, days), post.properties["voice"]]

    for text, days in during.items():
        for post in (text.node, *text.copies):
            if "quoted" not in post.properties:
                own = tally(post, when(post), days)
                own["posts"] += 1
                if "reposts" in post.properties or "comments" in post.properties:
                    own["reposts"] += count(post, "reposts")
                    own["comments"] += count(post, "comments")
                else:
                    own["uncounted"] += 1
        if "quoted" not in text.node.properties:
            own = tally(text.node, text.time, days)
            own["texts"] += 1
            own[str(text.node.properties.get("emotion"))] += 1
    for (day, phase, voice), own in counts.items():
        dated = {"day": datetime.combine(day, time.min)} if day else {}
        yield {**dated, "phase": phase, "voice": voice, **{name: own[name] for name in COUNTS}}
