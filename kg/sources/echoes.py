"""Find the documents that only echo another: bare reposts, quotations of a row, and posts cut short."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from extraction.records import Document
from extraction.reposts import cut_short_at, identity, own_words, parents_by_id, quoted_posts, says_nothing
from extraction.weibo_ids import post_number
from kg.sources.cards import digest
from kg.sources.copies import SHORT_TEXT, bare_words

# A feed may break a post off inside a link or a name.
_FRAYED_END = 3
_MOST_COMPARED = 20


class Echoes(NamedTuple):
    """By index, what each document answers, and the document that it only echoes."""

    parents: dict[int, int]
    echoed: dict[int, int]


class Marks(NamedTuple):
    """A document's parent and echo are among those that `offer` a mark that it `seeks`."""

    offers: set[int]
    seeks: set[int]


def marks_of(document: Document, words: str) -> Marks:
    """`words` is the bare form of its own words."""
    own_id, text = digest("id", identity(document.id)), document.text
    marks = Marks({own_id}, set(map(quotation_mark, quoted_posts(document))))
    if document.parent_id:
        marks.seeks.add(digest("id", identity(document.parent_id)))
    if document.truncated or post_number(document.id):
        marks.seeks.add(own_id)
    if document.quoted:
        marks.offers.add(quotation_mark(document))
        marks.seeks.add(digest("words", _signed(document, words)))
    elif not document.truncated:
        marks.offers.add(digest("words", _signed(document, words)))
    start = _start(document) if document.truncated else words if own_words(text) == text else bare_words(text)
    if len(start) >= SHORT_TEXT:
        (marks.seeks if document.truncated else marks.offers).add(digest("start", start[:SHORT_TEXT]))
    return marks


def quotation_mark(post: Document) -> int:
    return digest("quoted", post.id, post.text.encode())


def find_echoes(documents: Sequence[Document]) -> Echoes:
    """It is right for a document if all that offer what it seeks are given too. Ties go to the first."""
    quoted = {(d.id, d.text): n for n, d in enumerate(documents) if d.quoted}
    parents, echoed = parents_by_id(documents), {}
    for n, document in enumerate(documents):
        chain = [quoted[post.id, post.text] for post in quoted_posts(document) if (post.id, post.text) in quoted]
        if chain:
            parents.setdefault(n, chain[-1])
        if n in parents and says_nothing(own_words(document.text)):
            echoed[n] = chain[0] if chain else parents[n]
    return Echoes(parents, _quoted_rows(documents) | _longer_versions(documents) | _full_texts(documents) | echoed)


def _signed(document: Document, words: str) -> tuple[str, str | None]:
    return words, document.author if len(words) < SHORT_TEXT else None


def _start(document: Document) -> str:
    """What is sure of a post that was cut short."""
    text = own_words(document.text)
    return bare_words(text[: cut_short_at(text)])[:-_FRAYED_END]


def _quoted_rows(documents: Sequence[Document]) -> dict[int, int]:
    """The row that each quoted post is, where the file has it: the one with its id, or the first with its words."""

    def marks(document: Document) -> list[object]:
        number = post_number(document.id)
        return [*([number] if number else ()), _signed(document, bare_words(own_words(document.text)))]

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
            by_id[identity(document.id)].append(n)
    cut = [n for n, document in enumerate(documents) if document.truncated]
    whole = sorted((bare_words(documents[n].text), n) for held in (by_id.values() if cut else ()) for n in held)
    words = {n: text for text, n in whole}
    found = {}
    for n in cut:
        start = _start(documents[n])
        alike = by_id.get(identity(documents[n].id), [])[:_MOST_COMPARED]
        if len(start) >= SHORT_TEXT:
            at = bisect_left(whole, (start,))
            others = [other for _, other in whole[at : at + _MOST_COMPARED]]
            alike += sorted(others, key=lambda other: _apart(documents[n].time, documents[other].time))
        if start and (full := [other for other in alike if words[other].startswith(start)]):
            found[n] = full[0]
    return found


def _apart(a: datetime | None, b: datetime | None) -> timedelta:
    return abs(a - b) if a and b else timedelta.max
