"""What a build read, kept and found."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from extraction.records import Document, Unreadable
from kg.workspace.record_file import RecordFile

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


def summarise(
    documents: Sequence[Document],
    unreadable: Sequence[Unreadable],
    derived: "Derived",
    records: RecordFile,
    *,
    known: int,
) -> Summary:
    edges = derived.graph.edges
    nodes = Counter(node.labels[0] for node in derived.graph.nodes)
    links = Counter(edge.properties.get("basis") for edge in edges)
    shown = {n.key for n in derived.graph.nodes if n.labels == ("Document",) and not n.properties.get("quoted")}
    kept = shown - {edge.source for edge in edges if edge.type == "COPY_OF"}
    stored, irrelevant = records.count(), len(records.irrelevant() - shown)
    return Summary(
        read=len(documents) + len(unreadable),
        new=stored - known,
        repeated=len(documents) - (stored - known),
        unreadable=len(unreadable),
        unreadable_rows=list(unreadable),
        without_time=sum(document.time is None for document in documents),
        texts=stored,
        kept=len(kept),
        copies=len(shown) - len(kept),
        irrelevant=irrelevant,
        waiting=stored - len(shown) - irrelevant,
        models=records.models(),
        unfiled=len(kept - {edge.source for edge in edges if edge.type == "ABOUT"}),
        disasters=nodes["Disaster"],
        events=nodes["Event"],
        stated_links=links["stated"],
        inferred_links=links["inferred"],
        links_turned_away=dict(sorted(derived.turned_away.items())),
        lapsed_corrections=sorted(derived.corrector.lapsed),
    )
