"""Which post a saved picture belongs to, by the names that collectors give their files. Nothing is fetched."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from kg.sources import Record
from ontology.errors import StormChainError

_TELLING = 9  # characters. A shorter name may be a date, or a picture's number in its post.
_WORD = re.compile(r"[0-9A-Za-z]+")


class Posts:
    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records
        self._by_name: dict[str, dict[str, Record]] = defaultdict(dict)
        for record in records:
            for name in _names(record):
                self._by_name[name][record.key] = record

    def with_id(self, post_id: str) -> list[Record]:
        found = [record for record in self._records if record.document.id == post_id]
        if not found:
            raise StormChainError(f"The workspace has no relevant post with the id {post_id}. Check it.")
        if len(found) > 1 and len(post_id) < _TELLING:
            raise StormChainError(f"{len(found)} posts have the id {post_id}. Name the file in a `pictures` column.")
        return found

    def showing(self, file: Path) -> list[Record]:
        """A path that a post lists comes first, then a link's file name, then a post's id in the name or folder."""
        parts = file.absolute().parts
        paths = ("/" + "/".join(parts[start:]).lstrip("/") for start in range(len(parts)))
        names = (*paths, file.stem, *_WORD.findall(file.stem), file.absolute().parent.name)
        return next((list(self._by_name[name].values()) for name in names if name in self._by_name), [])


def _names(record: Record) -> Iterator[str]:
    telling = [record.document.id]
    for picture in record.document.pictures:
        path = PurePosixPath(picture.replace("\\", "/"))
        if "//" in picture or not path.suffix:
            telling.append(PurePosixPath(picture.partition("?")[0]).stem)
        else:
            yield "/" + path.as_posix().lstrip("/")
    yield from (name for name in telling if len(name) >= _TELLING)
