"""Add opinion to the graph: each text's voice, each disaster's phases, and their tallies and themes."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time

from kg.fusion.story import Story
from kg.graph import Edge, Graph, Node, Value
from kg.keys import content_id
from kg.opinion.choices import OpinionKnowledge
from kg.opinion.keywords import BETWEEN_KEYWORDS, Candidates
from kg.opinion.phases import chain_days, kept_days
from kg.opinion.tallies import tallies
from kg.opinion.texts import by_disaster, own_days, phase_on, read_texts
from kg.opinion.themes import Theme, find_themes
from kg.opinion.voices import Accounts, shipped_accounts
from kg.sources import Record
from kg.timing import Days


def with_opinion(
    graph: Graph, records: Sequence[Record], stories: Iterable[Story], knowledge: OpinionKnowledge
) -> Graph:
    accounts = Accounts(shipped_accounts() if knowledge.accounts is None else knowledge.accounts)
    during = chain_days(stories) | kept_days(knowledge.phases, graph)
    added: dict[str, Mapping[str, Value]] = {r.key: {"voice": accounts.voice(r.document)} for r in records}
    added |= {disaster: _as_times(days) for disaster, days in during.items()}
    nodes = [Node(n.key, n.labels, {**n.properties, **added[n.key]}) if n.key in added else n for n in graph.nodes]
    everything, edges = read_texts(Graph(nodes, graph.edges)), list(graph.edges)
    terms = Candidates(knowledge.keywords)
    nodes += (_tally(facts, None) for facts in tallies(own_days(everything)))
    for disaster, texts in sorted(by_disaster(everything, graph).items()):
        for facts in tallies(dict.fromkeys(texts, during.get(disaster))):
            nodes.append(node := _tally(facts, disaster))
            edges.append(Edge(node.key, "TALLY_OF", disaster, {}))
        for theme in find_themes({text: phase_on(text.time, during.get(disaster)) for text in texts}, terms):
            nodes.append(node := _theme(theme, disaster))
            edges.append(Edge(node.key, "THEME_OF", disaster, {}))
            edges += (Edge(text.node.key, "HAS_THEME", node.key, {}) for text in theme.members)
    return Graph(nodes, edges)


def _as_times(days: Days) -> dict[str, Value]:
    first, last = datetime.combine(days.first, time.min), datetime.combine(days.last, time(23, 59, 59))
    return {"during_start": first, "during_end": last}


def _tally(facts: dict[str, Value], disaster: str | None) -> Node:
    key = content_id("tally", disaster, facts.get("day"), facts["phase"], facts["voice"])
    return Node(key, ("Tally",), facts | {"scope": "disaster" if disaster else "workspace"})


def _theme(theme: Theme, disaster: str) -> Node:
    name = theme.keywords[0]
    key = content_id("theme", disaster, theme.phase, name)
    facts: dict[str, Value] = {"id": key, "name": name, "phase": theme.phase, "rank": theme.rank, "texts": theme.texts}
    return Node(key, ("Theme",), facts | {"keywords": BETWEEN_KEYWORDS.join(theme.keywords), "example": theme.example})
