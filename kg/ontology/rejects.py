"""The stated links that the gate turned away, by reason and pair of classes."""

from collections import defaultdict

import msgspec
from msgspec import Struct

from kg.chains.gate import Link, Reason
from kg.derivation import Derived
from kg.drafting import quoted
from kg.workspace.record_file import RecordFile

_MOST_SENTENCES = 3
_KEPT = "rejects"


class Reject(Struct, frozen=True):
    """`count` is of links between events, and `sources` of the independent texts that state them."""

    reason: str
    cause: str
    cause_label: str
    effect: str
    effect_label: str
    count: int
    sources: int
    sentences: list[str]


def keep_rejects(records: RecordFile, derived: Derived) -> None:
    """The graph holds no trace of them, and deriving it again is slow."""
    records.attach(_KEPT, {_KEPT: msgspec.json.encode(rejects(derived))})


def kept_rejects(records: RecordFile) -> list[Reject]:
    return msgspec.json.decode(records.attached(_KEPT).get(_KEPT, b"[]"), type=list[Reject])


def rejects(derived: Derived) -> list[Reject]:
    """The best attested first."""
    # The graph's texts are the masked ones.
    texts = {node.key: str(node.properties["text"]) for node in derived.graph.nodes if node.labels[0] == "Document"}
    groups: dict[tuple[Reason, str, str], list[Link]] = defaultdict(list)
    for reason, link in derived.refusals:
        groups[reason, link.cause.kind.name, link.effect.kind.name].append(link)
    found = []
    for (reason, cause, effect), links in groups.items():
        said = [statement for link in links for statement in link.statements]
        quotes = {
            quoted(texts[source.kept.key], source.reading.spans[min(ends)].start, source.reading.spans[max(ends)].end)
            for source, *ends in said
        }
        labels = links[0].cause.kind.label_zh, links[0].effect.kind.label_zh
        shortest = sorted(quotes, key=lambda quote: (len(quote), quote))[:_MOST_SENTENCES]
        sources = len({source for source, _, _ in said})
        found.append(Reject(reason, cause, labels[0], effect, labels[1], len(links), sources, shortest))
    return sorted(found, key=lambda reject: (-reject.sources, reject.reason, reject.cause, reject.effect))
