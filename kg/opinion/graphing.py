"""Add opinion to the graph: each text's voice, each disaster's phases, and their themes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, time

from kg.exports.index import Index
from kg.fusion.story import Story
from kg.graph import Edge, Graph, Node, Value
from kg.keys import content_id
from kg.opinion.choices import OpinionKnowledge
from kg.opinion.keywords import Candidates
from kg.opinion.texts import by_disaster, read_texts
from kg.opinion.themes import Theme, find_themes
from kg.opinion.voices import Accounts, shipped_accounts
from kg.sources import Record
from kg.timing import Days


def with_opinion(
    graph: Graph, records: Sequence[Record], stories: Iterable[Story], knowledge: OpinionKnowledge
) -> Graph:
    accounts = Accounts(shipped_accounts() if knowledge.accounts is None else knowledge.accounts)
    during = {**_days_during(stories), **knowledge.phases}
    added: dict[str, Mapping[str, Value]] = {r.key: {"voice": accounts.voice(r.document)} for r in records}
    added |= {disaster: _as_times(days) for disaster, days in during.items()}
    nodes = [Node(n.key, n.labels, {**n.properties, **added[n.key]}) if n.key in added else n for n in graph.nodes]
    edges, index, terms = list(graph.edges), Index(graph), Candidates(knowledge.keywords)
    for disaster, texts in sorted(by_disaster(read_texts(index), index).items()):
        for theme in find_themes({text: text.phase(during.get(disaster)) for text in texts}, terms):
            nodes.append(node := _node(theme, disaster))
            edges += _edges(theme, node.key, disaster)
    return Graph(nodes, edges)


def _days_during(stories: Iterable[Story]) -> dict[str, Days]:
    """When a disaster's hazards struck, or else its height. A cyclone's days cover those of the rain it brought."""
    days: dict[str, list[datetime]] = {}
    for story in stories:
        for disaster in filter(None, (story.disaster, story.disaster.brought_by)):
            if period := story.strike or story.period:
                days.setdefault(disaster.id, []).extend((period.start, period.end))
    return {disaster: Days(min(times).date(), max(times).date()) for disaster, times in days.items()}


def _as_times(days: Days) -> dict[str, Value]:
    first, last = datetime.combine(days.first, time.min), datetime.combine(days.last, time(23, 59, 59))
    return {"during_start": first, "during_end": last}


def _node(theme: Theme, disaster: str) -> Node:
    name = theme.keywords[0]
    key = content_id("theme", disaster, theme.phase, name)
    facts: dict[str, Value] = {"id": key, "name": name, "phase": theme.phase, "rank": theme.rank}
    return Node(key, ("Theme",), facts | {"keywords": "、".join(theme.keywords), "texts": len(theme.texts)})


def _edges(theme: Theme, key: str, disaster: str) -> Iterator[Edge]:
    yield Edge(key, "THEME_OF", disaster, {})
    yield from (Edge(text.node.key, "HAS_THEME", key, {}) for text in theme.texts)
