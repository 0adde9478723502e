"""Which document stands for a post that several rows hold or quote, whatever their order."""

from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import astuple, replace

from extraction.records import Document
from kg.keys import content_id

_ABOUT_THE_POST = ("author", "url", "official", "reposts", "comments", "likes")


def document_key(document: Document) -> str:
    """An id alone never proves a duplicate: spreadsheets round ids, and files number their rows alike."""
    return content_id(document.id, document.time, document.text)


def hold(versions: Collection[Document]) -> tuple[Document, list[Document]]:
    """The version that stands for all, and the other rows, which stand in if its file is removed."""
    best, *others = sorted(versions, key=_preference) if len(versions) > 1 else versions
    return best, [other for other in others if not other.quoted]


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
