"""Which documents a set of rows comes to, whatever their order: one for each post, and one for each that they quote."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from extraction.records import Document
from extraction.reposts import quoted_posts
from kg.keys import content_id

_ABOUT_THE_POST = ("author", "url", "official", "reposts", "comments", "likes")


class Held(NamedTuple):
    documents: dict[str, Document]
    repeats: list[Document]  # other rows that hold one of them, and stand in if its file is removed


def document_key(document: Document) -> str:
    """An id alone never proves a duplicate: spreadsheets round ids, and files number their rows alike."""
    return content_id(document.id, document.time, document.text)


def hold(rows: Iterable[Document]) -> Held:
    versions: dict[str, set[Document]] = defaultdict(set)
    for row in rows:
        for document in (row, *quoted_posts(row)):
            versions[document_key(document)].add(document)
    held = Held({}, [])
    for key, alike in versions.items():
        held.documents[key], *others = sorted(alike, key=_preference) if len(alike) > 1 else alike
        held.repeats.extend(other for other in others if not other.quoted)
    return held


def completed(document: Document, repeats: Sequence[Document]) -> Document:
    """A document with what only its repeats tell: one collector has the verification, and another the counts."""
    for repeat in sorted(repeats, key=_preference):
        gaps = (field for field in _ABOUT_THE_POST if getattr(document, field) is None)
        document = replace(document, **{field: getattr(repeat, field) for field in gaps})
    return document


def _preference(document: Document) -> tuple[object, ...]:
    """A row before a quotation, then the row that tells most, and the later count of the same post."""
    # These come first, because they change how the text is read, and so cannot be filled in afterwards.
    context = sum(map(bool, (document.parent_id, document.parent_text, document.check_in, document.ip_region)))
    told = sum(value not in (None, False, ()) for value in astuple(document))
    counts = sum(filter(None, (document.reposts, document.comments, document.likes)))
    place = document.file or "", document.row or 0
    return document.quoted, -context, -told, -counts, place, msgspec.msgpack.encode(document)
