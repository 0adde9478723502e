"""Which rows and quotations a user means by a file, a post or an author."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

from msgspec.structs import replace

from extraction.records import Document, Unreadable
from extraction.reposts import cut_short_at, own_words, quoted_posts
from extraction.weibo_ids import post_number
from kg.workspace.holding import document_key
from ontology.errors import StormChainError

# Fewer characters than this are anybody's words.
_TELLING = 12


class Unwanted:
    """Some posts and authors, to be known again in any row or quotation."""

    def __init__(self, posts: Sequence[Document], authors: Collection[str]) -> None:
        self._authors = authors
        self._keys = {document_key(post) for post in posts}
        self._numbers = {(post_number(post.id), _opening(post)) for post in posts if post_number(post.id)}
        self._by_opening: dict[str, list[Document]] = {}
        for post in posts:
            self._by_opening.setdefault(_opening(post), []).append(post)

    def covers(self, document: Document) -> bool:
        """Whether it is one of the posts, as any collector or repost gives it, or is by one of the authors."""
        opening = _opening(document)
        return (
            document.author in self._authors
            or document_key(document) in self._keys
            or (post_number(document.id), opening) in self._numbers
            or any(_is_same_post(document, post) for post in self._by_opening.get(opening, ()))
            or (document.quoted and not document.author and self.is_copied_in(document))
        )

    def is_copied_in(self, document: Document) -> bool:
        text = _bare(document.text)
        openings = {text[start : start + _TELLING] for start in range(len(text) - _TELLING + 1)}
        return any(_words(post) in text for opening in openings for post in self._by_opening.get(opening, ()))

    def unquoted(self, row: Document) -> Document:
        """A repost without what it quotes of them."""
        chain = quoted_posts(replace(row, parent_text=None))
        if any(map(self.covers, chain)):
            left = "".join(f"//@{post.author or ''}:{post.text}" for post in chain if not self.covers(post))
            row = replace(row, text=own_words(row.text) + left, written=None)
        parents = quoted_posts(replace(row, text=""))
        if row.parent_author in self._authors or any(map(self.covers, parents)):
            return replace(row, parent_id=None, parent_text=None, parent_author=None, written=None)
        if parents and (parent := self.unquoted(replace(parents[0], quoted=False))).text != row.parent_text:
            return replace(row, parent_text=parent.text, written=None)
        return row


class FileRows(NamedTuple):
    name: str
    rows: set[Document]


def posts_meant(given: str, documents: Mapping[str, Document]) -> list[Document]:
    """By a document's key, or by an id that only one post has."""
    if given in documents:
        return [documents[given]]
    number = post_number(given)
    found = {key: d for key, d in documents.items() if d.id == given or (number and post_number(d.id) == number)}
    if len(set(map(_opening, found.values()))) > 1:
        raise StormChainError(
            f"Different texts have the id {given}. Give the key of one, which `stormchain texts GROUP` shows: "
            f"{', '.join(sorted(found)[:4])}."
        )
    return list(found.values())


def file_meant(given: str, rows: Sequence[Document], unreadable: Sequence[Unreadable]) -> FileRows | None:
    """By the name that its rows carry, or by its path, which tells apart two files of one name."""
    held_names = {row.file for row in rows} | {row.file for row in unreadable}
    names = [name for name in held_names if name and f"/{PurePath(given).as_posix()}".endswith(f"/{name}")]
    if not names:
        return None
    name = max(names, key=len)
    own = {row for row in rows if row.file == name}
    if given == name:
        return FileRows(name, own)
    from extraction.reading import read

    is_shared = len({(row.sheet, row.row) for row in own}) < len({(r.sheet, r.row, document_key(r)) for r in own})
    try:
        held = set(map(document_key, read(Path(given)).documents))
    except StormChainError:
        if not is_shared:
            return FileRows(name, own)
        raise StormChainError(
            f"Several files were called {name}, and {given} cannot be read to tell them apart. "
            f"Give just {name} to remove them all."
        ) from None
    there = {row for row in own if document_key(row) in held}
    return FileRows(name, there if is_shared else own) if there else None


def _is_same_post(document: Document, post: Document) -> bool:
    """A quotation may lack its author's name, and may break off with no mark."""
    shorter, longer = sorted((_words(document), _words(post)), key=len)
    same_author = document.author == post.author if document.author and post.author else None
    if document.quoted:
        return same_author is not False and longer.startswith(shorter)
    cut_short = (document.truncated or post.truncated) and longer.startswith(shorter)
    return bool(same_author) and len(shorter) >= _TELLING and (shorter == longer or cut_short)


def _words(document: Document) -> str:
    words = own_words(document.text)
    return _bare(words[: cut_short_at(words)])


def _bare(text: str) -> str:
    """Some collectors strip a post's spaces, and others keep them."""
    return "".join(text.split())


def _opening(document: Document) -> str:
    return _words(document)[:_TELLING]
