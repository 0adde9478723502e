"""What a build read, kept and found."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from extraction.records import Unreadable
from kg.ontology.rejects import by_reason
from kg.workspace.record_file import RecordFile
from kg.workspace.storing import Added

if TYPE_CHECKING:
    from kg.derivation import Derived

# Called with a stage's name, the work done and the whole of it.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress that shows nothing."""


class Summary(Struct, frozen=True):
    """This build `read` as many rows as were `new`, `repeated` or `unreadable`. The rest is of the whole workspace.

    `texts` is the sum of `kept`, `copies`, `irrelevant` and `waiting`.
    """

    read: int
    new: int
    repeated: int  # the same id, time and text as a row read before
    unreadable: int
    unreadable_rows: list[Unreadable]
    without_time: int
    texts: int
    kept: int
    copies: int
    irrelevant: int
    waiting: int  # left untagged by a build that was stopped
    models: int  # how many different ones tagged the texts
    unfiled: int  # kept texts that give no storm, place or telling day
    disasters: int
    events: int
    stated_links: int
    inferred_links: int
    links_turned_away: dict[str, int]
    lapsed_corrections: list[int]


def summarise(added: Added, derived: "Derived", records: RecordFile) -> Summary:
    stored, irrelevant, totals = records.count(), records.count_irrelevant(), derived.totals
    return Summary(
        read=added.read,
        new=added.new,
        repeated=added.read - added.new - len(added.unreadable),
        unreadable=len(added.unreadable),
        unreadable_rows=added.unreadable,
        without_time=added.without_time,
        texts=stored,
        kept=derived.kept,
        copies=derived.copies,
        irrelevant=irrelevant,
        waiting=stored - derived.kept - derived.copies - irrelevant,
        models=records.models(),
        unfiled=derived.unfiled,
        disasters=totals.disasters,
        events=totals.events,
        stated_links=totals.stated_links,
        inferred_links=totals.inferred_links,
        links_turned_away=by_reason(totals.rejects),
        lapsed_corrections=sorted(derived.corrector.lapsed),
    )
