"""Positive, neutral or negative, by the public-opinion paper's naive Bayes with Laplace smoothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from extraction.records import Emotion
from extraction.tagging.emotion_inputs import emotion_inputs
from kg.opinion.lists import DATA
from kg.opinion.words import words_of

Polarity = Literal["positive", "neutral", "negative"]
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
TABLE = DATA / "polarity.tsv"

# The table's row of how many texts each polarity had.
_TEXTS = "#texts"
_SMOOTHING, _DOUBT = 1, 10
_NEGATIONS = frozenset(("不", "没", "没有", "别", "不要", "不太", "不会", "不是", "不用"))
_MARKS = re.compile(r"\[[^][]+\]|[！？!?…~]")


class Leaning(NamedTuple):
    """`intensity` is the probability of positive less that of negative."""

    polarity: Polarity
    intensity: float


def polarity_of(emotion: Emotion) -> Polarity:
    return "neutral" if emotion == "neutral" else "positive" if emotion in ("gratitude", "optimism") else "negative"


def features(text: str) -> set[str]:
    """The writer's own words, emoticons and marks. A negation is joined to the word after it."""
    comment, emoticons, _ = emotion_inputs(text, None)
    words = words_of(comment)
    joined = (
        before + word if before in _NEGATIONS else word for before, word in zip(["", *words], words, strict=False)
    )
    return {word for word in joined if not word.isascii()} | set(_MARKS.findall(comment + emoticons))


def count_features(labelled: Iterable[tuple[set[str], Polarity]]) -> dict[str, list[int]]:
    """How many texts of each polarity have each feature, which is all that training is."""
    counts: dict[str, Counter[Polarity]] = defaultdict(Counter)
    for found, polarity in labelled:
        for feature in (_TEXTS, *found):
            counts[feature][polarity] += 1
    return {feature: [counts[feature][polarity] for polarity in POLARITIES] for feature in sorted(counts)}


class NaiveBayes:
    def __init__(self, counts: Mapping[str, Sequence[int]]) -> None:
        self._rows = {word: row for row, word in enumerate(word for word in counts if word != _TEXTS)}
        smoothed = np.array([counts[word] for word in self._rows]) + _SMOOTHING
        self._likelihoods = smoothed / smoothed.sum(axis=0)
        self._counts = counts
        self._priors = np.log(counts[_TEXTS])

    def judge(self, found: Iterable[str]) -> Leaning:
        rows = sorted(self._rows[feature] for feature in found if feature in self._rows)
        if not rows:
            return Leaning("neutral", 0.0)
        logs = self._priors + np.log(self._likelihoods[rows]).sum(axis=0)
        odds = np.exp(logs - logs.max())
        return Leaning(POLARITIES[logs.argmax()], float((odds[0] - odds[2]) / odds.sum()))

    def score(self, word: str) -> float:
        """From -1 for a word of negative texts alone to 1 for one of positive texts. A rare word is drawn towards 0."""
        if word not in self._rows:
            return 0.0
        positive, neutral, negative = self._likelihoods[self._rows[word]].tolist()
        seen = sum(self._counts[word])
        return float((positive - negative) / (positive + neutral + negative) * seen / (seen + _DOUBT))


@cache
def naive_bayes() -> NaiveBayes:
    rows = (line.split("\t") for line in TABLE.read_text("utf-8").splitlines()[1:])
    return NaiveBayes({word: list(map(int, counts)) for word, *counts in rows})
