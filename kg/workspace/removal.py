"""Take files, posts and authors out of the records. The next derivation then erases what remains of them."""

from collections.abc import Sequence

from msgspec import Struct

from extraction.records import Document
from kg.corrections.keeping import follow_removal
from kg.workspace.erasing import REMAINS
from kg.workspace.holding import document_key
from kg.workspace.record_file import RecordFile
from kg.workspace.unwanted import Unwanted, file_meant, posts_meant
from ontology.errors import StormChainError


class Removal(Struct, frozen=True):
    rows: int
    texts: int  # fewer than the rows where several held one text, or another file still holds it
    reposts: int  # rows that stay, less what they quoted
    copies: list[str]  # the keys of other posts that have the same words, and stay
    also_in: list[str]  # other files that hold texts of a removed file, which therefore stay


def remove_rows(
    records: RecordFile, files: Sequence[str], posts: Sequence[str], authors: Sequence[str], *, copies: bool
) -> Removal:
    if not (files or posts or authors) or not all(map(str.strip, (*files, *posts, *authors))):
        raise StormChainError("Give a file, a post or an author to remove.")
    rows, documents, count = records.rows(), records.documents(), records.count()
    by_file = {given: file_meant(given, rows, records.unreadable()) for given in files}
    by_post = {given: posts_meant(given.strip(), documents) for given in posts}
    names = {given.strip().removeprefix("@") for given in authors}
    by_author = {name: [d for d in (*rows, *documents.values()) if d.author == name] for name in names}
    # A removal that was stopped half way has nothing left to find, and only needs finishing.
    for kind, found in (("file", by_file), ("post", by_post), ("author", by_author)):
        if (missing := [given for given in found if not found[given]]) and not records.setting(REMAINS):
            raise StormChainError(f"The workspace has no {kind} {missing[0]}. `stormchain texts` lists what it holds.")
    unwanted = Unwanted([post for found in (*by_post.values(), *by_author.values()) for post in found], names)
    filed = {row for file in by_file.values() if file for row in file.rows}
    left: dict[Document, Document] = {row: row for row in rows if row not in filed}
    copied: set[Document] = set()
    if posts or authors:
        left = {row: unwanted.unquoted(row) for row in left if not unwanted.covers(row)}
        copied = {row for row, unquoted in left.items() if unwanted.is_copied_in(unquoted)}
    if copies:
        left, copied = {row: left[row] for row in left if row not in copied}, set()
    rekeyed = {document_key(row): document_key(now) for row, now in left.items() if now.text != row.text}
    staying_files = {row.file for row in left}
    with records.transaction():
        under = {rekeyed[key]: name for key, name in records.filed_under().items() if key in rekeyed}
        edited = [now for row, now in left.items() if now != row]
        records.replace(set(rows).difference(left.values()), edited)
        records.file_under(under)
        for file in filter(None, by_file.values()):
            records.forget_unreadable(file.name, beside=file.rows if file.name in staying_files else None)
        follow_removal(records, rekeyed)
        records.set(REMAINS, True)
    staying = sorted({document_key(left[row]) for row in copied})
    keys = set(map(document_key, filed))
    also_in = {row.file or "" for row in left.values() if document_key(row) in keys}
    return Removal(len(rows) - len(left), count - records.count(), len(edited), staying, sorted(also_in))
