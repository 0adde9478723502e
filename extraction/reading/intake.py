"""Read every row of the user's input, as a document or as the reason why it is none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from itertools import chain, islice
from operator import itemgetter
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from extraction.reading.columns import Columns
from extraction.reading.files import File, files_at, sheets_of
from extraction.reading.outcomes import Outcomes
from extraction.reading.posting_times import collection_time
from extraction.reading.tables import NumberedRows
from extraction.records import Document, Intake, Unreadable
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from pandas import DataFrame

Input: TypeAlias = "str | PathLike[str] | DataFrame"
_Sheets = Mapping[str | None, NumberedRows]
_AT_ONCE = 5000


def read(*inputs: Input, columns: Mapping[str, str] | None = None, collected: str | date | None = None) -> Intake:
    """Read files, folders and DataFrames, in order. `-` is standard input.

    `columns` names the column of any field, and `collected` dates 昨天 and 9月16日 in the time column.
    A bad row is set aside. A file that is wrong as a whole raises StormChainError.
    """
    rows = [row for _, row in sorted(_placed_rows(inputs, columns, collected), key=itemgetter(0))]
    return Intake([r for r in rows if isinstance(r, Document)], [r for r in rows if isinstance(r, Unreadable)])


def read_rows(
    *inputs: Input, columns: Mapping[str, str] | None = None, collected: str | date | None = None
) -> Iterator[Document | Unreadable]:
    """As `read`, but streamed, with a file's doubtful rows after its others.

    The first rows are read at once, so that most faults show before anything is done with them. Files must
    have a row among them, whereas a script may well pass an empty DataFrame.
    """
    rows = (row for _, row in _placed_rows(inputs, columns, collected))
    first = list(islice(rows, _AT_ONCE))
    if not first and any(isinstance(given, str | PathLike) for given in inputs):
        raise StormChainError("The input has no rows. Check that it was saved whole.")
    return chain(first, rows)


@contextmanager
def opening_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StormChainError(f"{error.filename or '-'}: {error.strerror}. Check that it can be opened.") from error


def _placed_rows(
    inputs: tuple[Input, ...], columns: Mapping[str, str] | None, collected: str | date | None
) -> Iterator[tuple[tuple[int, int], Document | Unreadable]]:
    names, moment = Columns(columns or {}), collection_time(collected) if collected else None
    documents, first_bad = 0, None
    with opening_files():
        for n, (file, sheets) in enumerate(_tables(inputs, names)):
            outcomes = Outcomes(file, names, moment)
            for place, row in chain(*map(outcomes.of, sheets.values(), sheets), outcomes.finish()):
                first_bad = first_bad or (row if isinstance(row, Unreadable) else None)
                yield (n, place), row
            documents += outcomes.documents
    names.check_all_seen()
    if first_bad and not documents:
        raise StormChainError(str(first_bad))


def _tables(inputs: tuple[Input, ...], columns: Columns) -> Iterator[tuple[File, _Sheets]]:
    # Every path is checked first, so that a mistyped last one does not waste a long run.
    files = {n: files_at(Path(given)) for n, given in enumerate(inputs) if isinstance(given, str | PathLike)}
    for n, given in enumerate(inputs):
        if n in files:
            yield from ((file, sheets_of(file, columns)) for file in files[n])
        else:
            yield File(Path("DataFrame"), "DataFrame"), {None: _frame_rows(given)}


def _frame_rows(frame: object) -> NumberedRows:
    from pandas import DataFrame

    if not isinstance(frame, DataFrame):
        raise StormChainError(f"Give each file, folder or DataFrame as its own argument, not a {type(frame).__name__}.")
    table = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)  # a named index is a column
    return enumerate(table.rename(columns=str).to_dict("records"), 1)
