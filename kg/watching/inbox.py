"""Look through a collector's folders for what is new. It polls, since network folders send no notice of a change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from stat import S_ISREG

from extraction.reading.files import File, files_at
from extraction.reading.growing import GrowingFile
from extraction.records import Document
from kg.watching.arrival import Arrival
from kg.watching.followed import Followed
from ontology.errors import StormChainError


class Inbox:
    """`problems` are those that the last look met."""

    def __init__(self, paths: Sequence[Path], columns: Mapping[str, str] | None, collected: str | date | None) -> None:
        if not paths:
            raise StormChainError("Give a folder to watch.")
        for path in paths:
            if not (path.is_dir() or path.is_file()):
                raise StormChainError(f"{path}: no such folder or file to watch. Check the path.")
        self._growing = partial(GrowingFile, columns=columns, collected=collected)
        self._growing(File(paths[0], ""))  # a mistake in the options shows now, and not with the first file
        self._files: dict[Path, dict[File, Followed]] = {path: {} for path in paths}
        self._by_name: dict[str | None, set[Followed]] = defaultdict(set)  # it keeps the names of those that went
        self.problems: list[str] = []

    def look(self, *, last: bool = False) -> Arrival:
        arrival, self.problems = Arrival(), []
        for path, files in self._files.items():
            try:
                self._list(path, files)
            except OSError as error:
                self.problems.append(f"{error.filename}: {error.strerror}. The watch carries on when it can be read.")
                continue
            for file, followed in files.items():
                with suppress(OSError):  # it has gone since it was listed
                    if S_ISREG((status := file.path.stat()).st_mode):
                        followed.look(status, arrival, last=last)
                self.problems += filter(None, [followed.problem])
        return arrival

    def is_outdated(self, row: Document) -> bool:
        """Whether a row is of a watched file that has gone, or that no longer has it."""
        return row.file in self._by_name and not any(hash(row) in each.held for each in self._by_name[row.file])

    def _list(self, path: Path, files: dict[File, Followed]) -> None:
        path.stat()
        try:
            found = files_at(path)
        except StormChainError:  # nothing to read yet
            found = []
        for file in files.keys() - set(found):
            self._by_name[file.name].remove(files.pop(file))
        for file in found:
            if file not in files:
                files[file] = Followed(file, self._growing)
                self._by_name[file.name].add(files[file])
