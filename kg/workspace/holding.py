"""Which documents a set of rows comes to, whatever their order: one for each post, and one for each that they quote."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec.structs import astuple

from extraction.records import Document
from extraction.reposts import quoted_posts
from kg.keys import content_id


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


def _preference(document: Document) -> tuple[object, ...]:
    """A row before a quotation, then the row that tells most, and the later count of the same post."""
    told = sum(value not in (None, False, ()) for value in astuple(document))
    counts = sum(filter(None, (document.reposts, document.comments, document.likes)))
    return document.quoted, -told, -counts, document.file or "", document.row or 0, msgspec.msgpack.encode(document)
