"""Tell a hashtag that names a topic (#北京暴雨#) from one that states a fact (#北京暴雨已致33人遇难#)."""

import re
from bisect import bisect_left
from collections.abc import Collection

from extraction.grounding.passage import Passage

_HASHTAG = re.compile(r"#[^#\n]{1,40}#")
_HAPPENING = re.compile(r"[致现遭迎降达已被]|发生|突发|引发|造成|发布|启动|解除|升级|登陆|严重")
_LONGEST_TOPIC = 14


def topic_spans(passage: Passage, factual: Collection[int]) -> set[int]:
    """The spans that stand in topic hashtags. `factual` spans have a figure or a cause, which makes a fact."""
    starts = [span.start for span in passage.spans]
    topics: set[int] = set()
    for hashtag in _HASHTAG.finditer(passage.text):
        inside = range(bisect_left(starts, hashtag.start()), bisect_left(starts, hashtag.end()))
        words = hashtag.group()
        for index in inside:
            words = words.replace(passage.quote(index), " ")
        states_fact = _HAPPENING.search(words) or len(hashtag.group()) > _LONGEST_TOPIC
        if not states_fact and not any(n in factual or passage.spans[n].element == "impact" for n in inside):
            topics.update(inside)
    return topics
