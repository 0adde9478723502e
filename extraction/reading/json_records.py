"""Read JSON records: one a line, in an array, or in the list that a collector's object wraps."""

import json
import re
from collections.abc import Iterator, Mapping

from extraction.reading import limits
from extraction.reading.columns import Columns, plain_name
from extraction.reading.documents import named_values
from extraction.reading.limits import BadRowError
from extraction.reading.tables import NumberedRows
from ontology.errors import StormChainError

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s\ufeff,]*+")
# A line, or an object that is indented over several.
_RECORD = re.compile(r"^\{\r?\n(?:[ \t].*+\n)*+\}.*|.+", re.MULTILINE)
_OPEN_RECORD = re.compile(r"\{\r?\n(?:[ \t].*+\n?)*+\Z")
_ARRAY = re.compile(r"[\s\ufeff]*+\[\s*+[{\]\"]")
_OBJECT = re.compile(r'^[ \t\ufeff]*+\{\s*+"', re.MULTILINE)
_OPENING = 1000


def is_json(text: str) -> bool:
    return bool(_ARRAY.match(text) or _OBJECT.search(text, 0, _OPENING))


class JsonRows:
    """Records by their line, or by their place in a list, since a whole list is often written on one line."""

    def __init__(self, columns: Columns, source: str) -> None:
        self._columns, self._source = columns, source
        self._line = 0  # on which the next text starts, once the file is known to be more than one value

    def take(self, text: str, *, last: bool) -> tuple[NumberedRows, str]:
        if not self._line:
            if last and (listed := self._only_list(text)) is not None:
                return enumerate(map(_within_limits, listed), 1), ""
            if not last and _may_be_one_value(text):
                return (), text
            self._line = 1
        records, start, end = [], 0, len(text)
        for record in _RECORD.finditer(text):
            if not last and (record.end() == len(text) or _OPEN_RECORD.match(text, record.start())):
                end = record.start()
                break
            self._line += text.count("\n", start, record.start())
            start = record.start()
            records.append((self._line, record))
        self._line += text.count("\n", start, end)
        return ((number, row) for number, record in records for row in _rows(record[0], self._columns)), text[end:]

    def is_whole(self, rest: str) -> bool:
        try:
            return all(isinstance(value, dict | list) for value in _values(rest))
        except (ValueError, RecursionError):
            return False

    def _only_list(self, text: str) -> list[object] | None:
        try:
            whole, end = _DECODER.raw_decode(text, _skip(text, 0))
        except (ValueError, RecursionError) as error:
            if _ARRAY.match(text):
                raise StormChainError(
                    f"{self._source}: {_invalid(error)} Mend the array, or export it again."
                ) from error
            return None
        return _listed(whole, self._columns) if _skip(text, end) == len(text) else None


def _may_be_one_value(opening: str) -> bool:
    if len(opening) > 2 * limits.ROW_CHARACTERS:
        return True
    try:
        return _skip(opening, _DECODER.raw_decode(opening, _skip(opening, 0))[1]) == len(opening)
    except json.JSONDecodeError as error:
        breaks_off = error.msg.startswith("Unterminated") or opening.find("\n", error.pos) < 0
        return breaks_off or bool(_ARRAY.match(opening))
    except (ValueError, RecursionError):
        return bool(_ARRAY.match(opening))


def _rows(line: str, columns: Columns) -> Iterator[object]:
    if len(line) > limits.ROW_CHARACTERS:
        yield limits.row_too_long()
        return
    try:
        for value in _values(line):
            listed = _listed(value, columns)
            records = [value] if listed is None else listed
            # Each level opens with a bracket, so most lines cannot be too deep.
            yield from map(_within_limits, records) if line.count("{") + line.count("[") >= limits.NESTING else records
    except (ValueError, RecursionError) as error:
        yield BadRowError(f"{_invalid(error, line=False)} Mend or delete it.")


def _values(line: str) -> Iterator[object]:
    """Two share a line where files were joined with no line break between them."""
    at = _skip(line, 0)
    while at < len(line):
        value, at = _DECODER.raw_decode(line, at)
        yield value
        at = _skip(line, at)


def _listed(value: object, columns: Columns) -> list[object] | None:
    """The records in an array, or in an object such as {"user": {...}, "weibo": [...]}, whose user wrote them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    if {dict, list}.isdisjoint(map(type, value.values())):
        return None
    inside = named_values(value).values()
    lists = [inner for inner in inside if isinstance(inner, list) and inner and isinstance(inner[0], dict)]
    if not lists or _has_text(value, columns):
        return None
    user = {"user": value["user"]} if "user" in value else {}
    posts = [record for records in lists if _has_text(records[0], columns) for record in records]
    return [user | record if isinstance(record, dict) else record for record in posts] or None


def _has_text(record: Mapping[str, object], columns: Columns) -> bool:
    names = columns.find(tuple(named_values(record))).get("text", [])
    # A wrapper's own "message" or "title" is not what it carries.
    return bool(names) and plain_name(names[0]) not in ("message", "title")


def _within_limits(record: object) -> object:
    level = [record]
    for _ in range(limits.NESTING):
        inner = (
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        )
        if not (level := [value for values in inner for value in values if isinstance(value, dict | list)]):
            return record
    return BadRowError(f"{_too_deep()} Flatten it.")


def _invalid(error: ValueError | RecursionError, *, line: bool = True) -> str:
    if isinstance(error, RecursionError):
        return _too_deep()
    if not isinstance(error, json.JSONDecodeError):
        return "invalid JSON (a number is too long)."
    return f"invalid JSON ({error.msg}: {f'line {error.lineno}, ' if line else ''}column {error.colno})."


def _too_deep() -> str:
    return limits.over("the nesting", limits.NESTING, "levels")


def _skip(text: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(text, at)) else at
