"""Turn a row of named values into a document."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping

from extraction.cleaning import clean
from extraction.reading import cells, limits
from extraction.reading.columns import Columns, no_text_column
from extraction.reading.limits import BadRowError
from extraction.reading.posting_times import PostingTimes
from extraction.records import Document
from extraction.reposts import cut_short_at, own_words
from extraction.weibo_ids import time_in_id


def named_values(row: object) -> dict[str, object]:
    """A row's values, with `a.b` for the key b of the object a."""
    if isinstance(row, BadRowError):
        raise row
    if not isinstance(row, dict):
        raise BadRowError('not a record with named fields. Write it as {"text": "..."}.')
    return dict(_flatten(row, "")) if dict in map(type, row.values()) else row


def to_document(values: Mapping[str, object], columns: Columns, times: PostingTimes) -> Document:
    """Raises BadRowError. The document does not know its file and row yet."""
    written, given = _fields(values, columns)
    text, parent_text = _clean(written), given["parent_text"] and _clean(given["parent_text"])
    identifier = cells.identifier(given["id"], given["bid"])
    parent_id = cells.identifier(given["parent_id"], given["parent_bid"])
    time = times.read(given["time"], day=given["day"], by_id=time_in_id(identifier))
    return Document(
        identifier or hashlib.sha256(f"{time}\n{text}".encode()).hexdigest()[:16],
        time,
        text,
        author=given["author"] or None,
        url=given["url"] or None,
        official=cells.official(given["verification"], given["verified"]),
        reposts=cells.count(given["reposts"]),
        comments=cells.count(given["comments"]),
        likes=cells.count(given["likes"]),
        check_in=given["check_in"] or None,
        ip_region=cells.region(given["ip_region"]),
        parent_id=None if parent_id in ("", "0") or cells.is_rounded(parent_id) else parent_id,
        parent_text=parent_text or None,
        parent_author=given["parent_author"] or None,
        pictures=cells.pictures(given["pictures"]),
        truncated=cut_short_at(own_words(text)) is not None,
        written=None if written == text else written,
    )


def _flatten(row: Mapping[object, object], prefix: str) -> Iterator[tuple[str, object]]:
    for name, value in row.items():
        if isinstance(value, dict) and prefix.count(".") < 2:  # no field lies deeper
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _fields(values: Mapping[str, object], columns: Columns) -> tuple[str, Mapping[str, str]]:
    """The text as written, and the other fields, which are empty where the row gives none."""
    found = columns.find(tuple(values))
    if "text" not in found:
        raise BadRowError(no_text_column(values))
    for name in found["text"]:
        if isinstance(values[name], list | tuple | bytes):
            raise BadRowError(f"{name!r} is of type {type(values[name]).__name__}. Make it one string.")
    read = {
        field: cells.as_text(values[names[0]]) if len(names) == 1 else _join([values[name] for name in names])
        for field, names in found.items()
    }
    if sum(map(len, read.values())) > limits.ROW_CHARACTERS:
        raise limits.row_too_long()
    given = defaultdict(
        str, {field: cell.strip() for field, cell in read.items() if cell and not cells.is_placeholder(cell)}
    )
    if not given["comment"]:
        return read["text"] if given["text"] or not given["title"] else read["title"], given
    given |= {"parent_text": given["text"], "time": given["comment_time"] or given["time"]}
    if given["comment_author"] not in ("", given["author"]):
        given |= {"parent_author": given["author"], "author": given["comment_author"]}
    return read["comment"], given


def _join(parts: list[object]) -> str:
    """A title and its extract, a line each. An extract often starts with the title, which is then said once."""
    *titles, body = ("" if cells.is_placeholder(part) else part for part in map(cells.as_text, parts))
    return "\n".join(filter(None, [*(title for title in titles if not body.lstrip().startswith(title.strip())), body]))


def _clean(written: str) -> str:
    text = clean(written)
    if len(text) > limits.TEXT_CHARACTERS:
        raise BadRowError(f"{limits.over('the text', limits.TEXT_CHARACTERS, 'characters')} Split it up.")
    return text
