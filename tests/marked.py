"""Texts with their tags written in, so that tests need no model.

    [暴雨:Rainstorm>a]致[台山市:place][停电:PowerOutage<a]，无[伤亡:Casualty!]

After a class come its status (? possible, ! negated, - ended), `<a` for an effect of a, and `>a` for the cause a.
"""

import re
from datetime import datetime
from functools import cache

from extraction.grounding.grounder import Grounder
from extraction.records import Document, Span, Tagging
from kg.derivation import derive_in_memory
from kg.knowledge import Knowledge
from kg.ontology.rejects import by_reason
from kg.sources import Record
from kg.workspace.holding import document_key
from ontology.owl import load_schema
from tests.memory_shelf import MemoryShelf

_MARK = re.compile(r"\[([^][]+):(\w+)([?!-]?)(?:<(\w))?(?:>(\w))?\]")
_STATUSES = {"": "occurred", "?": "possible", "!": "negated", "-": "ended"}


@cache
def grounder():
    return Grounder(load_schema())


def unmark(marked):
    spans, causes, effects = [], {}, []
    for n, mark in enumerate(_MARK.finditer(marked)):
        words, label, status, effect_of, cause = mark.groups()
        start, kind = len(_MARK.sub(r"\1", marked[: mark.start()])), load_schema().classes.get(label)
        status = _STATUSES[status] if kind or label == "action" else None
        spans.append(Span(start, start + len(words), kind.element if kind else label, kind and label, status))
        causes[cause] = n
        effects += [(effect_of, n)] if effect_of else []
    return _MARK.sub(r"\1", marked), Tagging(True, tuple(spans), tuple((causes[name], n) for name, n in effects))


def record(time, marked, filed_under=None):
    text, tagging = unmark(marked)
    document = Document("post", time and datetime.fromisoformat(time), text)
    return Record(document_key(document), document, tagging, grounder().ground(document, tagging), filed_under)


class Built:
    """The graph of some (time, marked text) posts, with short ways to look into it."""

    def __init__(self, *posts, **knowledge):
        self.graph, derived = derive_in_memory(
            MemoryShelf(record(*post) for post in posts), Knowledge(load_schema(), **knowledge)
        )
        self.turned_away = by_reason(derived.totals.rejects)
        self._nodes = {node.key: node.properties | {"key": node.key} for node in self.graph.nodes}

    def nodes(self, label):
        return [self._nodes[node.key] for node in self.graph.nodes if label in node.labels]

    def out(self, node, kind):
        return [
            self._nodes[edge.target] for edge in self.graph.edges if (edge.source, edge.type) == (node["key"], kind)
        ]

    def place(self, node):
        return next((place["name"] for place in self.out(node, "LOCATED_IN")), None)

    def disasters(self):
        return sorted(disaster["id"] for disaster in self.nodes("Disaster"))

    def filed(self, label):
        """Each event of a class, as (disaster, place)."""
        return sorted((self.out(event, "PART_OF")[0]["id"], self.place(event) or "") for event in self.nodes(label))

    def links(self):
        """Each link, as (cause, effect, basis), where an event is its place and class."""
        names = {event["key"]: (self.place(event) or "") + event["type"] for event in self.nodes("Event")}
        edges = (edge for edge in self.graph.edges if edge.type in ("INDUCES", "PROMPTS"))
        return {(names[edge.source], names[edge.target], edge.properties["basis"]) for edge in edges}
