"""Tell a hashtag that names a topic (#北京暴雨#) from one that states a fact (#北京暴雨已致33人遇难#)."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator

from extraction.grounding.passage import Passage

_HASHTAG = re.compile(r"#[^#\n]{1,40}#")
_HAPPENING = re.compile(r"[致现遭迎降达已被]|发生|突发|引发|造成|发布|启动|解除|升级|登陆|严重")
_LONGEST_TOPIC = 14


def hashtags(passage: Passage) -> Iterator[tuple[str, range]]:
    """Each hashtag, with the indexes of the spans in it."""
    starts = [span.start for span in passage.spans]
    for hashtag in _HASHTAG.finditer(passage.text):
        yield hashtag.group(), range(bisect_left(starts, hashtag.start()), bisect_left(starts, hashtag.end()))


def topic_spans(passage: Passage, factual: Collection[int]) -> set[int]:
    """The spans that stand in topic hashtags. `factual` spans have a figure or a cause, which makes a fact."""
    topics: set[int] = set()
    for hashtag, inside in hashtags(passage):
        words = hashtag
        for index in inside:
            words = words.replace(passage.quote(index), " ")
        states_fact = _HAPPENING.search(words) or len(hashtag) > _LONGEST_TOPIC
        if not states_fact and not any(n in factual or passage.spans[n].element == "impact" for n in inside):
            topics.update(inside)
    return topics
