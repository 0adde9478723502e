"""Which events and links appear, vanish or change between two graphs of the same texts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from kg.graph import Edge, Graph
from ontology.schema import EVENT

EventFate = Literal["appears", "vanishes", "changes class", "changes"]
LinkFate = Literal["appears", "vanishes", "changes basis"]

_LINKS = ("INDUCES", "PROMPTS")


class EventChange(Struct, frozen=True):
    """`was` is the class that its sentences had before, if another. `detail` names what changed in one that stays."""

    change: EventFate
    id: str
    type: str
    was: str | None
    name: str
    place: str | None
    disaster: str
    sources: int
    detail: str
    quote: str


class LinkChange(Struct, frozen=True):
    change: LinkFate
    relation: str
    cause: str
    effect: str
    basis: str
    sources: int


class _Events:
    def __init__(self, graph: Graph) -> None:
        self.nodes = {node.key: node for node in graph.nodes if node.labels[0] == EVENT}
        names = {node.key: str(node.properties.get("name")) for node in graph.nodes}
        self.places = {e.source: names[e.target] for e in graph.edges if e.type == "LOCATED_IN"}
        self.disasters = {e.source: e.target for e in graph.edges if e.type == "PART_OF"}
        self.links = {(e.source, e.type, e.target): e for e in graph.edges if e.type in _LINKS}
        self.reports: dict[str, list[Edge]] = defaultdict(list)
        self.reported_in: dict[str, list[Edge]] = defaultdict(list)
        for edge in (edge for edge in graph.edges if edge.type == "REPORTS"):
            self.reports[edge.target].append(edge)
            self.reported_in[edge.source].append(edge)

    def kind(self, key: str) -> str:
        return str(self.nodes[key].properties["type"])

    def facts(self, key: str) -> dict[str, object]:
        node = self.nodes[key]
        return {**node.properties, "id": None, "labels": ":".join(node.labels), "disaster": self.disasters[key]}

    def title(self, key: str) -> str:
        return f"{self.places.get(key, '')} {self.nodes[key].properties['name']} ({self.kind(key)})".strip()

    def counterpart(self, key: str, other: "_Events") -> str | None:
        """The event that the same words report at the same place in the other graph.

        One that both graphs have counts only if it is of another class, which has lost or gained those words.
        """
        found = Counter(
            theirs.target
            for ours in self.reports[key]
            for theirs in other.reported_in[ours.source]
            if _overlap(ours, theirs)
            and other.places.get(theirs.target) == self.places.get(key)
            and (theirs.target not in self.nodes or other.kind(theirs.target) != self.kind(key))
        )
        return min(found, key=lambda target: (-found[target], target), default=None)

    def row(
        self,
        change: EventFate,
        key: str,
        *,
        was: str | None = None,
        detail: str = "",
    ) -> EventChange:
        facts = self.nodes[key].properties
        quote = min((str(edge.properties["quote"]) for edge in self.reports[key]), key=len, default="")
        place, disaster, sources = self.places.get(key), self.disasters[key], int(str(facts["sources"]))
        return EventChange(
            change, key, self.kind(key), was, str(facts["name"]), place, disaster, sources, detail, quote
        )


def effects(before: Graph, after: Graph) -> tuple[list[EventChange], list[LinkChange]]:
    old, new = _Events(before), _Events(after)
    gone, come = sorted(old.nodes.keys() - new.nodes.keys()), sorted(new.nodes.keys() - old.nodes.keys())
    became = {key: successor for key in gone if (successor := old.counterpart(key, new))}
    origins = {key: new.counterpart(key, old) for key in come} | {now: key for key, now in became.items()}
    origins |= {key: key for key in old.nodes.keys() & new.nodes.keys() - origins.keys()}
    events = [old.row("vanishes", key) for key in gone if key not in became]
    for key, origin in origins.items():
        if not origin:
            events.append(new.row("appears", key))
        elif old.kind(origin) != new.kind(key):
            events.append(new.row("changes class", key, was=old.kind(origin)))
        elif detail := "; ".join(_differences(old.facts(origin), new.facts(key))):
            events.append(new.row("changes", key, detail=detail))
    links = sorted(_link_changes(old, new, became), key=lambda row: (row.change, -row.sources, row.cause, row.effect))
    return sorted(events, key=lambda row: (row.change == "changes", row.change, -row.sources, row.id)), links


def _link_changes(old: _Events, new: _Events, became: dict[str, str]) -> Iterator[LinkChange]:
    """A link that only follows an event into its new class has not changed."""
    carried = {(became.get(a, a), kind, became.get(b, b)): edge for (a, kind, b), edge in old.links.items()}
    for key in carried.keys() | new.links.keys():
        if key not in new.links:
            yield _link("vanishes", carried[key], old)
        elif key not in carried:
            yield _link("appears", new.links[key], new)
        elif carried[key].properties["basis"] != new.links[key].properties["basis"]:
            yield _link("changes basis", new.links[key], new)


def _link(change: LinkFate, edge: Edge, events: _Events) -> LinkChange:
    basis, sources = str(edge.properties["basis"]), int(str(edge.properties["sources"]))
    return LinkChange(change, edge.type, events.title(edge.source), events.title(edge.target), basis, sources)


def _differences(old: dict[str, object], new: dict[str, object]) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if old.get(name) != new.get(name):
            yield f"{name} {old.get(name, 'none')} → {new.get(name, 'none')}"


def _overlap(a: Edge, b: Edge) -> bool:
    (a_start, a_end), (b_start, b_end) = ([int(str(e.properties[end])) for end in ("start", "end")] for e in (a, b))
    return a_start < b_end and b_start < a_end
