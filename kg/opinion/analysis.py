"""Public opinion on one disaster, or on a whole workspace, as DataFrames."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import get_args

import pandas as pd

from kg.opinion.bursts import Model, find_bursts
from kg.opinion.clusters import Method, cluster_texts
from kg.opinion.emotions import TALLIED, Breakdown, count_emotions, full_name, sum_emotions
from kg.opinion.heat import daily_heat, stage_totals
from kg.opinion.keywords import BETWEEN_KEYWORDS
from kg.opinion.ledger import Ledger
from kg.opinion.lists import is_telling
from kg.opinion.polarity import POLARITIES, features, naive_bayes
from kg.opinion.scope import Scope, as_days
from kg.opinion.texts import Phase, Text
from kg.opinion.themes import find_themes
from kg.opinion.voices import Voice
from kg.opinion.words import telling_words
from kg.workspace.folder import Folder
from ontology.errors import StormChainError

_WORDS_A_SIDE, _LEAST_SCORE = 10, 0.3


class Opinion:
    """It keeps what it has read, so make a new one after a build. Copies count only in `heat` and `stages`.

    With `sample`, a table other than the tallies and themes is made from at most so many of the disaster's texts.
    """

    def __init__(
        self,
        folder: Folder,
        name: str | None = None,
        *,
        during: Sequence[date | str] | None = None,
        sample: int | None = None,
    ) -> None:
        self._folder = folder
        self._scope = Scope(folder, name, None if during is None else as_days(during), sample)
        self.disaster, self.during, self.notes = self._scope.disaster, self._scope.during, self._scope.notes()

    def size(self) -> int:
        """How many independent texts there are, whatever the sample."""
        return int(self._scope.tallies["texts"].sum())

    def without_emotion(self) -> int:
        """How many of them were tagged by a model that gives no emotion."""
        return self._scope.without_emotion()

    def texts(self) -> pd.DataFrame:
        """Each independent text with its voice, phase, emotion and polarity, the oldest first."""
        rows = [
            {
                **text.node.properties,
                "time": text.time,
                "voice": text.voice,
                "phase": self._scope.phases[text],
                **naive_bayes().judge(found)._asdict(),
                "copies": len(text.copies),
            }
            for text, found in self._features.items()
        ]
        columns = ["id", "time", "text", "author", "voice", "phase", "emotion", "polarity", "intensity", "copies"]
        table = pd.DataFrame(rows, columns=columns).astype({"time": "datetime64[s]", "intensity": float})
        return table.round({"intensity": 3}).sort_values("time", kind="stable", ignore_index=True)

    def emotions(self, by: Breakdown = "phase", *, voice: Voice | None = None) -> pd.DataFrame:
        """How many texts have each emotion. `type` is an event's class, and `voice` keeps one voice's texts alone."""
        _check("by", by, get_args(Breakdown))
        _check("voice", voice or "unknown", get_args(Voice))
        if by in TALLIED:
            tallies = self._scope.tallies
            return sum_emotions(tallies[tallies["voice"] == voice] if voice else tallies, by)
        return count_emotions((t for t in self._scope.reports if voice in (None, t.voice)), by, self._scope.index)

    def polarity(self) -> pd.DataFrame:
        """Each day's texts by polarity, their mean intensity, and the summed intensity of each side."""
        texts = self.texts()
        table = pd.DataFrame({side: texts["polarity"] == side for side in POLARITIES})
        table.insert(0, "texts", 1)
        table["intensity"] = texts["intensity"]
        for side in ("positive", "negative"):
            table[f"{side}_intensity"] = texts["intensity"].where(table[side], 0)
        days = table.groupby(texts["time"].dt.normalize().rename("day")).sum()
        return days.assign(intensity=days["intensity"] / days["texts"]).round(3).reset_index()

    def polar_words(self) -> pd.DataFrame:
        """The strongest words on each side, among those that recur here."""
        used = Counter(word for found in self._features.values() for word in found if is_telling(word))
        scores = {word: naive_bayes().score(word) for word, texts in used.items() if texts > 1}
        rows = [
            (side, word, round(scores[word], 3), used[word])
            for side, sign in (("positive", 1), ("negative", -1))
            for word in sorted(scores, key=lambda word: (-sign * scores[word], word))[:_WORDS_A_SIDE]
            if sign * scores[word] > _LEAST_SCORE
        ]
        return pd.DataFrame(rows, columns=["polarity", "word", "score", "texts"])

    def themes(self) -> pd.DataFrame:
        """The top ten themes of each phase. `texts` counts those that use any of a theme's keywords."""
        if self.disaster and not self._scope.given:
            kept = self._scope.kept("(n:Theme)-[:THEME_OF]->(d:Disaster)")
            rows = [
                (t["phase"], t["rank"], t["name"], t["texts"], t["keywords"].split(BETWEEN_KEYWORDS), t["example"])
                for t in sorted(kept, key=lambda theme: (get_args(Phase).index(theme["phase"]), theme["rank"]))
            ]
        else:
            with self._folder.reading() as records, records.transaction():
                texts = (ledger := Ledger(records.db)).read()
                found = find_themes(texts, *self._scope.rows_and_days(texts))
                rows = [(t.phase, t.rank, t.keywords[0], t.texts, t.keywords, ledger.opening(t.example)) for t in found]
        return pd.DataFrame(rows, columns=["phase", "rank", "theme", "texts", "keywords", "example"])

    def clusters(self, method: Method = "kmeans") -> pd.DataFrame:
        """Clusters of texts, each with its words and its most typical texts."""
        _check("method", method, get_args(Method))
        rows = [
            (number, cluster.size, cluster.words, [text.words for text in cluster.typical])
            for number, cluster in enumerate(cluster_texts(self._words, method), 1)
        ]
        return pd.DataFrame(rows, columns=["cluster", "texts", "words", "typical"])

    def bursts(self, model: Model = "two-state") -> pd.DataFrame:
        """Bursts of words and of classes of event, the heaviest first, each with the events behind it."""
        _check("model", model, get_args(Model))
        rows = []
        for (kind, term), start, end, weight, level, texts, events in find_bursts(self._words, model):
            names = [full_name(event, self._scope.index) for event in events]
            rows.append((term, kind, start, end, round(weight, 1), level, len(texts), names, [e.key for e in events]))
        columns = ["term", "kind", "start", "end", "weight", "level", "texts", "events", "event_ids"]
        return pd.DataFrame(rows, columns=columns)

    def heat(self) -> pd.DataFrame:
        """Each day's posts, reposts and comments, their weighted `score`, that scaled from 0 to 100, and its stage."""
        return daily_heat(self._scope.tallies)

    def stages(self) -> pd.DataFrame:
        """The days and totals of each stage of the heat."""
        return stage_totals(self.heat())

    @cached_property
    def _words(self) -> dict[Text, list[str]]:
        return {text: telling_words(text.words) for text in self._scope.reports}

    @cached_property
    def _features(self) -> dict[Text, set[str]]:
        return {text: features(text.words) for text in self._scope.texts if "quoted" not in text.node.properties}


def _check(name: str, given: str, choices: Sequence[str]) -> None:
    if given not in choices:
        raise StormChainError(f"{name} cannot be {given}. Give one of {', '.join(choices)}.")
