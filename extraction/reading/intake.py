"""Read every row of the user's input, as a document or as the reason why it is none."""

from collections.abc import Iterator, Mapping
from datetime import date
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from msgspec.structs import replace

from extraction.reading.cells import is_blank
from extraction.reading.columns import Columns
from extraction.reading.documents import named_values, to_document
from extraction.reading.files import File, files_at, sheets_of
from extraction.reading.limits import BadRowError
from extraction.reading.posting_times import NoCollectionDateError, PostingTimes, collection_time
from extraction.reading.tables import NumberedRows
from extraction.records import Document, Intake, Unreadable
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from pandas import DataFrame

Input: TypeAlias = "str | PathLike[str] | DataFrame"
_Sheets = Mapping[str | None, NumberedRows]


def read(*inputs: Input, columns: Mapping[str, str] | None = None, collected: str | date | None = None) -> Intake:
    """Read files, folders and DataFrames, in order. `-` is standard input.

    `columns` names the column of any field, and `collected` dates 昨天 and 9月16日 in the time column.
    A bad row is set aside. A file that is wrong as a whole raises StormChainError.
    """
    names, moment = Columns(columns or {}), collection_time(collected) if collected else None
    intake = Intake([], [])
    try:
        for file, sheets in _tables(inputs, names):
            documents, unreadable = _read_table(file, sheets, names, PostingTimes(moment))
            # One bad row may be a whole article, which must not stop a folder of them.
            if len(unreadable) > 1 and not documents:
                raise StormChainError(str(replace(unreadable[0], file=str(file))))
            intake.documents.extend(documents)
            intake.unreadable.extend(unreadable)
    except OSError as error:
        raise StormChainError(f"{error.filename or '-'}: {error.strerror}. Check that it can be opened.") from error
    names.check_all_seen()
    if intake.unreadable and not intake.documents:
        raise StormChainError(str(intake.unreadable[0]))
    return intake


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


def _read_table(file: File, sheets: _Sheets, columns: Columns, times: PostingTimes) -> Intake:
    def outcome(sheet: str | None, number: int, row: object) -> Document | Unreadable | None:
        try:
            values = named_values(row)
            if all(map(is_blank, values.values())):
                return None
            return replace(to_document(values, columns, times), file=file.name, row=number, sheet=sheet)
        except BadRowError as error:
            return Unreadable(file.name, number, str(error), sheet)
        except NoCollectionDateError as error:
            raise StormChainError(str(Unreadable(str(file), number, str(error), sheet))) from error

    outcomes, failed = [], {}
    for row in ((sheet, number, row) for sheet, rows in sheets.items() for number, row in rows):
        outcomes.append(outcome(*row))
        if isinstance(outcomes[-1], Unreadable):
            failed[len(outcomes) - 1] = row
    if times.settle_order():
        for index, row in failed.items():
            outcomes[index] = outcome(*row)
    return Intake([o for o in outcomes if isinstance(o, Document)], [o for o in outcomes if isinstance(o, Unreadable)])
