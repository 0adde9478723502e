"""Find the documents that only echo another: bare reposts, quotations of a row, and posts cut short."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from extraction.records import Document
from extraction.reposts import cut_short_at, own_words, parents_by_id, quoted_posts, says_nothing
from extraction.weibo_ids import post_number
from kg.copies import SHORT_TEXT, bare_words

# A feed may break a post off inside a link or a name.
_FRAYED_END = 3
_MOST_COMPARED = 20
_MOST_HOPS = 10


class Echoes(NamedTuple):
    """For each document by index."""

    voices: list[int]  # the document whose words it stands for, which for most is itself
    parents: dict[int, int]
    times: list[datetime | None]  # a quoted post with no time of its own has that of its first repost


def find_echoes(documents: Sequence[Document]) -> Echoes:
    quoted = {(d.id, d.text): n for n, d in enumerate(documents) if d.quoted}
    parents, times, echoed = parents_by_id(documents), [d.time for d in documents], {}
    for n, document in enumerate(documents):
        chain = [quoted[post.id, post.text] for post in quoted_posts(document) if (post.id, post.text) in quoted]
        for post in chain:
            if document.time and not documents[post].time:
                times[post] = min(times[post] or document.time, document.time)
        if chain:
            parents.setdefault(n, chain[-1])
        if n in parents and says_nothing(own_words(document.text)):
            echoed[n] = chain[0] if chain else parents[n]
    echoed = _quoted_rows(documents) | _longer_versions(documents) | _full_texts(documents) | echoed
    return Echoes([_follow(n, echoed) for n in range(len(documents))], parents, times)


def _follow(index: int, echoed: dict[int, int]) -> int:
    for _ in range(_MOST_HOPS):
        if index not in echoed:
            break
        index = echoed[index]
    return index


def _quoted_rows(documents: Sequence[Document]) -> dict[int, int]:
    """The row that each quoted post is, where the file has it: the one with its id, or the first with its words."""

    def marks(document: Document) -> list[object]:
        words = bare_words(own_words(document.text))
        number = post_number(document.id)
        return [*([number] if number else ()), (words, document.author if len(words) < SHORT_TEXT else None)]

    quoted = {n: marks(document) for n, document in enumerate(documents) if document.quoted}
    whole = [n for n, document in enumerate(documents if quoted else ()) if not (document.quoted or document.truncated)]
    whole.sort(key=lambda n: documents[n].time or datetime.max, reverse=True)
    rows = {mark: n for n in whole for mark in marks(documents[n])}
    return {n: rows[mark] for n, own in quoted.items() for mark in reversed(own) if mark in rows}


def _longer_versions(documents: Sequence[Document]) -> dict[int, int]:
    """Not every collector marks where it cut a post, but a Weibo id says that two rows are one post."""
    versions: dict[int, list[int]] = defaultdict(list)
    for n, document in enumerate(documents):
        if number := post_number(document.id):
            versions[number].append(n)
    found: dict[int, int] = {}
    for alike in (alike for alike in versions.values() if len(alike) > 1):
        words = {n: bare_words(own_words(documents[n].text)) for n in alike if not documents[n].truncated}
        longest = max(words, key=lambda n: len(words[n]), default=0)
        found |= {n: longest for n, start in words.items() if words[longest][:-1].startswith(start)}
    return found


def _full_texts(documents: Sequence[Document]) -> dict[int, int]:
    """The full text of each post that was cut short. It starts alike, and has the same id or a long start."""
    by_id: dict[object, list[int]] = defaultdict(list)
    for n, document in enumerate(documents):
        if not document.truncated:
            by_id[post_number(document.id) or document.id].append(n)
    cut = [n for n, document in enumerate(documents) if document.truncated]
    whole = sorted((bare_words(documents[n].text), n) for held in (by_id.values() if cut else ()) for n in held)
    words = {n: text for text, n in whole}
    found = {}
    for n in cut:
        text = own_words(documents[n].text)
        start = bare_words(text[: cut_short_at(text)])[:-_FRAYED_END]
        alike = by_id.get(post_number(documents[n].id) or documents[n].id, [])[:_MOST_COMPARED]
        if len(start) >= SHORT_TEXT:
            at = bisect_left(whole, (start,))
            others = [other for _, other in whole[at : at + _MOST_COMPARED]]
            alike += sorted(others, key=lambda other: _apart(documents[n].time, documents[other].time))
        if start and (full := [other for other in alike if words[other].startswith(start)]):
            found[n] = full[0]
    return found


def _apart(a: datetime | None, b: datetime | None) -> timedelta:
    return abs(a - b) if a and b else timedelta.max
