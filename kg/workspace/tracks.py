"""Take best tracks out of a workspace."""

from collections.abc import Sequence

from kg.disasters.best_tracks import TRACK, tracks_meant
from kg.workspace.building import rederive
from kg.workspace.folder import Folder
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress


def remove_tracks(folder: Folder, which: Sequence[str], progress: Progress) -> int:
    removed: set[str] = set()

    def detach(records: RecordFile) -> None:
        removed.update(key for given in which for key in tracks_meant(given, records.attached(TRACK)))
        records.detach(TRACK, removed)

    rederive(folder, detach, progress=progress)
    return len(removed)
