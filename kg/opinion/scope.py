"""The texts that an analysis covers: one disaster's, or with no name all of them, each in its own disaster's phases."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from typing import Any

import pandas as pd

from kg.exports.index import Index
from kg.graph import Graph
from kg.opinion.columns import Columns, Ints, the_same_days
from kg.opinion.tallies import COUNTS, EMOTIONS
from kg.opinion.texts import Phase, Text, own_days, phase_on, read_texts
from kg.timing import Days
from kg.views.disasters import find_disaster, list_disasters
from kg.workspace.folder import Folder
from ontology.errors import StormChainError

_FEW = 20
# The ways from a disaster to its texts. A reply that names none is about that of the post which it answers.
_WAYS_TO_TEXTS = ("", "(:Document)<-[:REPLIES_TO]-")
_TEXTS = """MATCH (:Disaster {{id: $id}})<-[:ABOUT]-{way}(t:Document) WHERE t.key < $below
AND NOT (t)-[:COPY_OF]->() RETURN t.key AS key"""
_BROUGHT = "MATCH (:Disaster {id: $id})-[:BRINGS]->(d:Disaster) RETURN d.id AS id"
_FOLLOWED = ("COPY_OF", "REPLIES_TO", "ABOUT", "REPORTS", "MENTIONS", "PART_OF", "LOCATED_IN", "WITHIN", "BRINGS")


class Scope:
    """The texts are read only when something needs them, and of one disaster's no more than `sample`."""

    def __init__(self, folder: Folder, name: str | None, given: Days | None = None, sample: int | None = None) -> None:
        self._store, self._sample = folder.store(), sample
        self.disaster = find_disaster(list_disasters(self._store), name) if name else None
        self.given = given
        self.during = given or self._kept_days()

    @cached_property
    def graph(self) -> Graph:
        if not self.disaster:
            return self._store.read()
        return self._store.read_part([self.disaster.id, *self._keys], along=_FOLLOWED, against="COPY_OF")

    @cached_property
    def index(self) -> Index:
        return Index(self.graph)

    @cached_property
    def texts(self) -> list[Text]:
        texts = read_texts(self.graph)
        if not self.disaster:
            return texts
        own = {self.disaster.id, *self._brought}
        return [text for text in texts if text.node.key in self._keys and any(d.key in own for d in text.disasters)]

    @cached_property
    def reports(self) -> list[Text]:
        """The texts with this disaster's events alone, since one may also recall an earlier storm's."""
        if not self.disaster:
            return self.texts
        own = self.index.nodes[self.disaster.id]
        events = {e.key for d in (own, *self.index.targets(own, "BRINGS")) for e in self.index.sources(d, "PART_OF")}
        return [replace(text, events=[e for e in text.events if e.key in events]) for text in self.texts]

    @cached_property
    def phases(self) -> dict[Text, Phase]:
        alike = self.disaster or self.given
        return {text: phase_on(text.time, self.during if alike else own_days(text.disasters)) for text in self.texts}

    def rows_and_days(self, texts: Columns) -> tuple[Ints, Ints]:
        """Which of all the texts it covers, whatever the sample, and the days of `during` for each."""
        keys = [row.id for row in list_disasters(self._store)]
        disasters, rows = self._store.read_part(keys, along=["BRINGS"], against="BRINGS"), texts.rows()
        if self.disaster:
            rows = texts.by_disaster(disasters).get(self.disaster.id, rows[:0])
        return rows, the_same_days(self.during, rows) if self.disaster or self.given else texts.own_days(disasters)

    @cached_property
    def tallies(self) -> pd.DataFrame:
        rows = self.kept("(n:Tally)-[:TALLY_OF]->(d:Disaster)" if self.disaster else "(n:Tally {scope: 'workspace'})")
        table = pd.DataFrame(rows, columns=["day", "phase", "voice", *COUNTS])
        if self.given:
            table["phase"] = [
                phase_on(datetime.fromisoformat(r["day"]) if "day" in r else None, self.given) for r in rows
            ]
        return table.astype({"day": "datetime64[s]", **dict.fromkeys(COUNTS, "int64")})

    def kept(self, pattern: str) -> list[dict[str, Any]]:
        """The properties of each node `n` in a pattern, where `d` is this disaster."""
        condition, given = (" WHERE d.id = $id", {"id": self.disaster.id}) if self.disaster else ("", {})
        return [row["n"]["properties"] for row in self._store.query(f"MATCH {pattern}{condition} RETURN n", given).rows]

    def without_emotion(self) -> int:
        return int(self.tallies["texts"].sum() - self.tallies[list(EMOTIONS)].to_numpy().sum())

    def notes(self) -> list[str]:
        """What a reader must know of the input to read the results."""
        rows = self.tallies
        posts, texts, uncounted = (int(rows[name].sum()) for name in ("posts", "texts", "uncounted"))
        if not posts:
            return ["There are no relevant texts to analyse."]
        notes = []
        if texts < _FEW:
            notes.append(f"Independent texts: only {texts}, too few for themes, clusters or bursts to tell much.")
        if undated := rows.loc[rows["day"].isna(), "posts"].sum():
            notes.append(f"Texts with no time: {undated:,}. They are in no day, phase or burst.")
        if unfelt := self.without_emotion():
            notes.append(f"Texts with no emotion: {unfelt:,}. The model that tagged them gives none.")
        if (rows["voice"] == "unknown").all():
            notes.append("No text has a verification field or a listed author, so every voice is unknown.")
        if uncounted == posts:
            notes.append("The input has no repost or comment counts, so heat counts only the posts themselves.")
        elif uncounted:
            notes.append(
                f"{uncounted:,} of the {posts:,} posts have no repost or comment counts, and count as having none."
            )
        return notes

    @cached_property
    def _keys(self) -> frozenset[str]:
        """Of the disaster's independent texts. Keys are hashes, so the first are a random sample that never varies."""
        own = self.disaster.id if self.disaster else None
        # To sort all the keys would be slow, so only a share that surely holds the sample is read.
        share = (2 * self._sample + 100) / max(self.tallies["texts"].sum(), 1) if self._sample else 1
        below = f"{int(share * 16**8):08x}" if share < 1 else "g"
        keys = {
            row["key"]
            for id_ in (own, *self._brought)
            for way in _WAYS_TO_TEXTS
            for row in self._store.query(_TEXTS.format(way=way), {"id": id_, "below": below}).rows
        }
        return frozenset(sorted(keys)[: self._sample])

    @cached_property
    def _brought(self) -> list[str]:
        return [row["id"] for row in self._store.query(_BROUGHT, {"id": self.disaster and self.disaster.id}).rows]

    def _kept_days(self) -> Days | None:
        facts = self.kept("(d:Disaster) WITH d, d AS n")[0] if self.disaster else {}
        return as_days((facts["during_start"], facts["during_end"])) if "during_start" in facts else None


def as_days(days: Sequence[date | str]) -> Days:
    try:
        first, last = (datetime.fromisoformat(str(day)).date() for day in days)
    except (TypeError, ValueError):
        raise StormChainError("Give the first and last day of the disaster, as in 2023-07-30 2023-08-04.") from None
    if last < first:
        raise StormChainError(f"The disaster cannot end on {last}, before it begins on {first}. Swap the two days.")
    return Days(first, last)
