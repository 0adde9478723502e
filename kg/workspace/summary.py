"""What a build read, kept and found."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from extraction.records import Document

if TYPE_CHECKING:
    from kg.derivation import Derived

# Called with a stage's name, the work done and the whole of it.
Progress = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress that shows nothing."""


class Summary(Struct, frozen=True):
    """The first three count this build's rows, and the rest the whole workspace.

    `texts` is the sum of `kept`, `copies` and `irrelevant`.
    """

    read: int
    new: int
    without_time: int
    texts: int
    kept: int
    copies: int
    irrelevant: int
    unfiled: int  # kept texts that give no storm, place or telling day
    disasters: int
    events: int
    stated_links: int
    inferred_links: int
    links_turned_away: dict[str, int]


def summarise(documents: Sequence[Document], derived: "Derived", *, known: int, stored: int) -> Summary:
    edges = derived.graph.edges
    nodes = Counter(node.labels[0] for node in derived.graph.nodes)
    links = Counter(edge.properties.get("basis") for edge in edges)
    copies = {edge.source for edge in edges if edge.type == "COPY_OF"}
    kept = {node.key for node in derived.graph.nodes if node.labels == ("Document",)} - copies
    return Summary(
        read=len(documents),
        new=stored - known,
        without_time=sum(document.time is None for document in documents),
        texts=stored,
        kept=len(kept),
        copies=len(copies),
        irrelevant=stored - nodes["Document"],
        unfiled=len(kept - {edge.source for edge in edges if edge.type == "ABOUT"}),
        disasters=nodes["Disaster"],
        events=nodes["Event"],
        stated_links=links["stated"],
        inferred_links=links["inferred"],
        links_turned_away=dict(sorted(derived.turned_away.items())),
    )
