"""Read label files: JSON Lines of labelled texts, or BIO."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from extraction.labelling import bio
from extraction.labelling.completion import Completer
from extraction.labelling.labelled import Labelled
from ontology.errors import StormChainError
from ontology.schema import Schema

_KEYS = ('"relevant"', '"spans"', '"emotion"')


def holds_labels(path: Path) -> bool:
    """Told by the first line, since BIO files go by many suffixes."""
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        first = next((line.rstrip() for line in file if line.strip()), "")
    return any(key in first for key in _KEYS) if first.startswith("{") else bool(bio.LINE.fullmatch(first))


def read_labels(path: Path, schema: Schema) -> list[Labelled]:
    if not holds_labels(path):
        raise StormChainError(f"{path} holds no labels. Give BIO, or JSON Lines with `relevant`, `spans` or `emotion`.")
    try:
        lines = path.read_text("utf-8-sig").split("\n")
        if not bio.LINE.fullmatch(next(filter(str.strip, lines))):
            return list(_rows(lines, schema))
        completer = Completer(schema)
        return [completer.complete(text, spans) for text, spans in bio.read_bio(lines, schema.tagger_classes)]
    except UnicodeDecodeError as error:
        raise StormChainError(f"{path} is not in UTF-8. Save it so.") from error
    except ValueError as error:
        raise StormChainError(f"{path}, {error}") from error


def _rows(lines: list[str], schema: Schema) -> Iterator[Labelled]:
    classes = {name: kind.element for name, kind in schema.classes.items()}
    for row, line in enumerate(lines, 1):
        if line.strip():
            try:
                labelled = msgspec.json.decode(line, type=Labelled)
                labelled.check(classes)
            except (msgspec.DecodeError, ValueError) as error:
                raise ValueError(f"row {row}: {error}") from error
            yield labelled
