"""Tell a writer's own words from the posts that they quote, and find the post that each one answers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256

from msgspec.structs import replace

from extraction.records import Document, Tagging
from extraction.weibo_ids import post_number, time_in_id

_QUOTING = re.compile(r"[/／][/／] ?[@＠](?:([^:：/\n]{0,30})[:：]|([\w-]{0,30}))")
_FILLER = re.compile(r"(?:[转轉][发發](?:微博)?|快[转轉]微博|(?i:repost(?: weibo)?))?[\s.。]*+")
# A feed cuts a long post short, and may put a video's link or the check-in after the mark.
_CUT_SHORT = re.compile(
    r"(?:(?:\.{3}|…)\s?(?:展[开開]全文|全文(?![一-鿿])|展[开開]c?(?![一-鿿]))|展[开開](?:全文c?|c))(?=\s.{0,60}\Z|[:：].{0,30}\Z|\Z)"
)
_MOST_QUOTED = 50


def own_words(text: str) -> str:
    """What stands before the first `//@`."""
    quoting = _QUOTING.search(text)
    return text[: quoting.start()] if quoting else text


def voices_in(text: str) -> list[str]:
    """The writer's own words, then those of each post that they quote."""
    return [own_words(text), *(words for _, _, words in _chain(text))]


def own_part(document: Document, tagging: Tagging) -> tuple[Document, Tagging]:
    """A document and its tags, without what it quotes. Offsets and indexes stay as they were."""
    words = own_words(document.text)
    spans = tuple(span for span in tagging.spans if span.end <= len(words))
    causes = tuple(pair for pair in tagging.causes if max(pair) < len(spans))
    return replace(document, text=words), replace(tagging, spans=spans, causes=causes)


def says_nothing(words: str) -> bool:
    """Weibo writes 转发微博 for a repost with no comment."""
    return bool(_FILLER.fullmatch(words.strip()))


def cut_short_at(text: str) -> int | None:
    """Where a text breaks off with 展开全文, if it does."""
    mark = _CUT_SHORT.search(text, max(len(text) - 80, 0))
    return mark.start() if mark else None


def quoted_posts(document: Document) -> list[Document]:
    """The posts that a row quotes, the original last. Each is the same document whichever repost quotes it."""
    voices = _chain(document.text)
    if document.parent_text:
        voices += [(document.parent_id, document.parent_author, document.parent_text), *_chain(document.parent_text)]
    return [
        Document(
            identifier or sha256(words.encode()).hexdigest()[:16],
            time_in_id(identifier or ""),
            words,
            author,
            file=document.file,
            row=document.row,
            sheet=document.sheet,
            truncated=cut_short_at(words) is not None,
            quoted=True,
        )
        for identifier, author, words in voices
        if not says_nothing(words)
    ]


def identity(identifier: str) -> int | str:
    """One form for a Weibo post's two ids."""
    return post_number(identifier) or identifier


def parents_by_id(documents: Sequence[Document]) -> dict[int, int]:
    """The index of the document that each `parent_id` names, whatever the order of the documents."""
    wanted = {identity(document.parent_id) for document in documents if document.parent_id}
    holders: dict[int | str, list[int]] = defaultdict(list)
    for index, document in enumerate(documents if wanted else ()):
        if (named := identity(document.id)) in wanted:
            holders[named].append(index)
    best: dict[tuple[int | str, str | None], int] = {}
    for named, held in holders.items():
        held.sort(key=lambda index: _fullness(documents[index]))
        best |= {(named, documents[index].file): index for index in held if isinstance(named, str)}
        # Files number their rows alike, so any id but Weibo's holds outside its file only where it names one text.
        if isinstance(named, int) or len({documents[index].text for index in held}) == 1:
            best[named, None] = held[-1]
    asked = ((n, identity(d.parent_id), d.file) for n, d in enumerate(documents) if d.parent_id)
    found = ((n, best.get((named, file), best.get((named, None)))) for n, named, file in asked)
    # A table that numbers its rows may give each post's own id in the column where comments name their post.
    return {n: parent for n, parent in found if parent is not None and documents[parent].text != documents[n].text}


def parent_texts(documents: Sequence[Document]) -> list[str | None]:
    """The text that each document answers: the one in its own row, or else the one that it names by id."""
    parents = parents_by_id(documents)
    return [d.parent_text or (documents[parents[n]].text if n in parents else None) for n, d in enumerate(documents)]


def _chain(text: str) -> list[tuple[str | None, str | None, str]]:
    """The id, which a chain never gives, the author and the words of each post after a `//@`."""
    _, *parts = _QUOTING.split(text, maxsplit=_MOST_QUOTED)
    voices = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [(None, (named or bare or "").strip() or None, words.strip()) for named, bare, words in voices]


def _fullness(document: Document) -> tuple[bool, bool, int, str, str, str]:
    text = document.text
    return not document.quoted, not document.truncated, len(text), text, document.id, str(document.time)
