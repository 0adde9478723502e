"""`Workspace.corrections`. What derives the graph is imported on use, so that listing is quick."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from kg.corrections import keeping
from kg.corrections.finding import Finding, find_reports
from kg.corrections.keeping import CorrectionRow
from kg.corrections.records import Correction
from kg.exports.saving import save
from kg.workspace.folder import Folder
from ontology.errors import StormChainError

if TYPE_CHECKING:
    from kg.corrections.requests import Request, Requests
    from kg.derivation import Derived
    from kg.workspace.record_file import RecordFile


class Corrections:
    """Each call that corrects derives the graph again, and changes nothing if it raises.

    An `event` is an id of the present graph. With a `document`, a key or an id, only that text's mention is meant.
    """

    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def find(self, words: str) -> Sequence[Finding]:
        """The reports that hold these words, with their events' and documents' ids."""
        return find_reports(self._folder.store(), words)

    def reject(self, event: str, document: str | None = None) -> CorrectionRow:
        return self._make(lambda requests: requests.reject(event, document))

    def reject_link(self, cause: str, effect: str) -> CorrectionRow:
        return self._make(lambda requests: requests.reject_link(cause, effect))

    def change(
        self,
        event: str,
        document: str | None = None,
        *,
        kind: str | None = None,
        place: str | None = None,
        time: str | None = None,
        status: str | None = None,
        figures: Mapping[str, float | None] | None = None,
    ) -> CorrectionRow:
        """`kind` is a class. An empty place or time is none, and a figure of None is struck out."""
        return self._make(
            lambda requests: requests.change(
                event, document, kind=kind, place=place, time=time, status=status, figures=figures or {}
            )
        )

    def rename(self, disaster: str, name: str) -> CorrectionRow:
        return self._make(lambda requests: requests.rename(disaster, name))

    def merge(self, disaster: str, into: str) -> CorrectionRow:
        return self._make(lambda requests: requests.merge(disaster, into))

    def split(self, disaster: str, name: str, *, since: str | None = None, place: str | None = None) -> CorrectionRow:
        """What lies from that day on, or in that place, or both, becomes the disaster `name`."""
        return self._make(lambda requests: requests.split(disaster, name, since, place))

    def undo(self, *numbers: int) -> None:
        from kg.workspace.building import rederive

        rederive(self._folder, lambda records: keeping.drop(records, numbers))

    def list(self) -> Sequence[CorrectionRow]:
        with self._folder.reading() as records, records.transaction():
            return keeping.correction_rows(records)

    def export_labels(self, path: str | PathLike[str], *, force: bool = False) -> int:
        """Write the texts whose classes, statuses or causes were corrected, for `stormchain train`, and count them."""
        from kg.corrections.labels import corrected_labels
        from kg.workspace.building import preview
        from kg.workspace.knowledge import stored_knowledge

        with self._folder.reading() as records:
            knowledge = stored_knowledge(records)
        _, derived = preview(self._folder)
        rows = [*corrected_labels(derived.corrector, knowledge.schema, knowledge.mask)]
        if not rows:
            raise StormChainError("No correction rejects an event or a stated link, or changes a class or a status.")
        lines = msgspec.json.Encoder().encode_lines(rows)

        def write(draft: Path) -> None:
            draft.write_bytes(lines)

        save({Path(path): write}, ledger=self._folder.ledger_file, force=force)
        return len(rows)

    def _make(self, ask: "Callable[[Requests], Request]") -> CorrectionRow:
        from kg.corrections.requests import Requests
        from kg.workspace.building import rederive
        from kg.workspace.knowledge import stored_knowledge

        made: list[Correction] = []

        def keep(records: "RecordFile") -> None:
            made.append(keeping.keep(records, *ask(Requests(self._folder.store(), stored_knowledge(records).schema))))

        def applies(derived: "Derived") -> None:
            if reason := derived.corrector.lapsed.get(made[0].number):
                raise StormChainError(f"Nothing was corrected: {reason}.")

        rederive(self._folder, keep, check=applies)
        return keeping.as_row(made[0])
