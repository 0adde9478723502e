"""Keep opinion in the graph: each text's voice and themes, and each disaster's tallies."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import apsw
import numpy as np

from kg.graph import Edge, Graph, Node, Patch, Value
from kg.keys import content_id
from kg.opinion.choices import OpinionKnowledge
from kg.opinion.columns import Columns, Ints, the_same_days
from kg.opinion.keywords import BETWEEN_KEYWORDS, answered_terms, terms_of
from kg.opinion.ledger import Entry, Ledger, hashed
from kg.opinion.phases import kept_days
from kg.opinion.tallies import pack_counts, tallies
from kg.opinion.texts import days_during, first_seen, is_counted, words_in
from kg.opinion.themes import Theme, find_themes
from kg.opinion.voices import Accounts, shipped_accounts
from kg.sources import Source
from kg.timing import Days

_TABLE = """
CREATE TABLE IF NOT EXISTS cached_opinion_pieces (disaster, part, digest, PRIMARY KEY (disaster, part)) WITHOUT ROWID
"""
# A disaster's first part has its tallies and themes. The others each join a few of its texts to their themes.
_NODES = -1
_TEXTS_A_PART = 32

# Its number, its digest, and how to make it.
_Part = tuple[int, int, Callable[[], Graph]]


class OpinionGraph:
    """It is told of the sources that changed, and writes the pieces of the graph that change with them."""

    def __init__(self, db: apsw.Connection, knowledge: OpinionKnowledge) -> None:
        self._db, self._knowledge, self._ledger = db, knowledge, Ledger(db)
        self.voice = Accounts(shipped_accounts() if knowledge.accounts is None else knowledge.accounts).voice
        self.forget = self._ledger.strike
        self._ledger.create()
        db.execute(_TABLE)

    def note(self, source: Source, piece: Graph) -> None:
        """The piece has the source's Document nodes, the kept one first, and their edges."""
        key, posts = source.kept.key, [node for node in piece.nodes if node.labels[0] == "Document"]
        words, time, answers = words_in(posts[0]), first_seen(posts), self._knowledge.keywords.get(key)
        entry = Entry(
            key,
            copies=[post.key for post in posts[1:]],
            disasters=[edge.target for edge in piece.edges if edge.type == "ABOUT" and edge.source == key],
            parent=source.kept.parent,
            time=time,
            words=words,
            terms=answered_terms(answers) if answers else terms_of(words, source),
            counts=pack_counts(posts, time) if is_counted(posts) else None,
        )
        self._ledger.enter(entry)

    def kept_days(self, disasters: Graph) -> dict[str, Days]:
        """The user's days for some disasters, once all the sources are noted."""
        kept = self._knowledge.phases
        return kept_days(kept, self._ledger.documents_about()) if kept else {}

    def write(self, disasters: Graph, patch: Patch) -> None:
        """`disasters` has every Disaster node, with its days, and the BRINGS edges."""
        texts = self._ledger.read()
        everything = tallies(texts, texts.rows(), texts.own_days(disasters))
        patch.put("opinion/workspace", Graph([_tally(facts, None) for facts in everything], []))
        written = dict(self._db.execute("SELECT disaster, digest FROM cached_opinion_pieces WHERE part = ?", (_NODES,)))
        days = {node.key: days_during(node) for node in disasters.nodes}
        for disaster, rows in texts.by_disaster(disasters).items():
            digest = hashed(days[disaster], int(texts.digests[rows].sum()))
            if digest != written.pop(disaster, None):
                during = the_same_days(days[disaster], rows)
                self._put(disaster, self._parts(disaster, digest, texts, rows, during), patch)
        for disaster in written:
            self._put(disaster, [], patch)

    def _parts(self, disaster: str, digest: int, texts: Columns, rows: Ints, during: Ints) -> list[_Part]:
        nodes = [_tally(facts, disaster) for facts in tallies(texts, rows, during)]
        edges = [Edge(node.key, "TALLY_OF", disaster, {}) for node in nodes]
        themes = {content_id("theme", disaster, t.phase, t.keywords[0]): t for t in find_themes(texts, rows, during)}
        for key, (phase, rank, keywords, count, example, _) in themes.items():
            facts: dict[str, Value] = {"id": key, "name": keywords[0], "phase": phase, "rank": rank, "texts": count}
            facts |= {"keywords": BETWEEN_KEYWORDS.join(keywords), "example": self._ledger.opening(example)}
            nodes.append(Node(key, ("Theme",), facts))
            edges.append(Edge(key, "THEME_OF", disaster, {}))
        return [(_NODES, digest, partial(Graph, nodes, edges)), *_memberships(texts, len(rows), themes)]

    def _put(self, disaster: str, parts: Sequence[_Part], patch: Patch) -> None:
        """Make and write only the parts whose digests are new, and drop those that the disaster no longer has."""
        name = f"opinion/{content_id(disaster)}/{{}}".format
        written = dict(
            self._db.execute("SELECT part, digest FROM cached_opinion_pieces WHERE disaster = ?", (disaster,))
        )
        for part, digest, make in parts:
            if digest != written.pop(part, None):
                patch.put(name(part), make())
                self._db.execute("REPLACE INTO cached_opinion_pieces VALUES (?, ?, ?)", (disaster, part, digest))
        for part in written:
            patch.drop(name(part))
            self._db.execute("DELETE FROM cached_opinion_pieces WHERE disaster = ? AND part = ?", (disaster, part))


def _memberships(texts: Columns, size: int, themes: dict[str, Theme]) -> Iterator[_Part]:
    if not themes:
        return
    keys, members = list(themes), [theme.members for theme in themes.values()]
    rows, targets = np.concatenate(members), np.repeat(np.arange(len(keys)), list(map(len, members)))
    parts = texts.words_hashes[rows] % 2 ** (size // _TEXTS_A_PART).bit_length()
    order = np.argsort(parts)
    rows, targets = rows[order], targets[order]
    found, starts, sizes = np.unique(parts[order], return_index=True, return_counts=True)
    # A sum of hashes is the same in any order, and may wrap round.
    digests = np.add.reduceat(texts.digests[rows] * np.array([hashed(key) | 1 for key in keys])[targets], starts)

    def edges(own: slice) -> Graph:
        pairs = zip(rows[own].tolist(), targets[own].tolist(), strict=True)
        return Graph([], [Edge(texts.keys[row], "HAS_THEME", keys[target], {}) for row, target in pairs])

    for part, digest, start, end in np.stack([found, digests, starts, starts + sizes], axis=1).tolist():
        yield part, digest, partial(edges, slice(start, end))


def _tally(facts: dict[str, Value], disaster: str | None) -> Node:
    key = content_id("tally", disaster, facts.get("day"), facts["phase"], facts["voice"])
    return Node(key, ("Tally",), facts | {"scope": "disaster" if disaster else "workspace"})
