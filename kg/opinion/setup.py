"""Change what the opinion in a workspace's graph rests on. Each change derives the graph again."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

import msgspec

from kg.opinion.choices import ACCOUNTS, EVENTS, KEYWORDS, PHASES, KeptPhases, stored_opinion
from kg.opinion.ledger import Ledger
from kg.opinion.phases import heirs_of
from kg.opinion.scope import as_days
from kg.opinion.voices import shipped_accounts
from kg.views.disasters import find_disaster, list_disasters
from kg.workspace.building import rederive
from kg.workspace.folder import Folder
from kg.workspace.record_file import RecordFile
from kg.workspace.summary import Progress, silent

if TYPE_CHECKING:
    from kg.opinion.asking import Asked


class OpinionSetup:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def accounts(self) -> str:
        """The list of official accounts that is in use, as text to edit."""
        with self._folder.reading() as records:
            listing = stored_opinion(records).accounts
        return shipped_accounts() if listing is None else listing

    def set_accounts(self, listing: str) -> None:
        """Use this list in place of the shipped one."""
        rederive(self._folder, lambda records: records.attach(ACCOUNTS, {ACCOUNTS: listing.encode()}))

    def set_phases(self, name: str, during: Sequence[date | str] | None) -> None:
        """Keep the first and last day of a disaster for its opinion. None goes back to those of its chain."""
        store, days = self._folder.store(), None if during is None else as_days(during)
        disaster = find_disaster(list_disasters(store), name).id

        def keep(records: RecordFile) -> None:
            about = Ledger(records.db).documents_about()
            heirs = heirs_of(stored_opinion(records).phases, about)
            records.detach(PHASES, [former for former, heir in heirs.items() if heir == disaster])
            if days:
                kept = KeptPhases(days, frozenset(about[disaster]))
                records.attach(PHASES, {disaster: msgspec.json.encode(kept, order="deterministic")})

        rederive(self._folder, keep)

    def ask(
        self,
        url: str,
        name: str | None = None,
        *,
        model: str | None = None,
        events: bool = True,
        timeout: float = 120,
        progress: Progress = silent,
    ) -> "Asked":
        """Send one disaster's texts, or all, to an OpenAI-compatible server, for theme keywords and for events."""
        from extraction.language_model.server import Server
        from kg.opinion.asking import ask

        return ask(self._folder, Server(url, model, timeout=timeout), name, events=events, progress=progress)

    def forget_answers(self) -> None:
        """Drop all that a language model has answered."""

        def forget(records: RecordFile) -> None:
            for kind in (KEYWORDS, EVENTS):
                records.detach(kind, records.attached(kind))

        rederive(self._folder, forget)
