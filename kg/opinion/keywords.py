"""What each hour's texts speak of. A build runs this, so it loads no dictionary beyond the word vectors' own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from math import sqrt

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from extraction.folding import fold
from extraction.grounding.passage import Passage
from extraction.grounding.topics import hashtags
from extraction.language_model.answers import Keyword
from extraction.word_vectors import word_vectors
from kg.opinion.lists import is_telling, word_list
from kg.opinion.texts import Text

# What is in a text but is not its wording: a link, an account's name, an emoticon.
FURNITURE = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|\[\w{1,8}\]")
_TRAIN_OR_ROAD = re.compile(r"(?<![A-Za-z0-9])[A-Z]\d{2,4}(?=次|列车|乘|国道|省道|高速)")
_DIVISION = re.compile(r"(?<=..)(?:特别行政区|(?:壮族|回族|维吾尔)?自治区|[省市区县])$")
_LEAST_EACH_HOUR = 5
_HASHTAG_WEIGHT, _NAME_WEIGHT, _WORD_WEIGHT = 3.0, 2.0, 1.0

# A text's candidate keywords, each with the weight of its kind.
Terms = Mapping[str, float]


class Candidates(dict[Text, Terms]):
    """Each text's terms, found on first use. Keywords that a language model gave it take their place."""

    def __init__(self, answers: Mapping[str, Sequence[Keyword]]) -> None:
        self._answers = answers

    def __missing__(self, text: Text) -> Terms:
        answered = {keyword.name: _HASHTAG_WEIGHT for keyword in self._answers.get(text.node.key, ())}
        self[text] = answered or terms_of(text)
        return self[text]


def terms_of(text: Text) -> Terms:
    """Its hashtags, names and words. An off-topic hashtag is left out, and so are the words in it."""
    words = FURNITURE.sub(" ", fold(text.words))
    cyclones = [str(d.properties["name"]) for d in text.disasters if d.properties["kind"] == "typhoon"]
    named = [*cyclones, *(str(event.properties["name"]) for event in text.events)]
    terms = {}
    for hashtag in tags_in(words):
        # A text that is nothing but its hashtag was judged relevant on that alone.
        if hashtag == words.strip() or _topic_words().search(hashtag) or any(name in hashtag for name in named):
            terms[hashtag[1:-1].strip()] = _HASHTAG_WEIGHT
        else:
            words = words.replace(hashtag, " ")
    places = (_DIVISION.sub("", str(place.properties["name"])) for place in text.places)
    names = [name for name in (*named, *places, *_TRAIN_OR_ROAD.findall(words)) if name in words]
    automaton, weights = _vocabulary()
    found = {word: weight for word in set(automaton.find_matches_as_strings(words)) if (weight := weights[word])}
    return found | dict.fromkeys(names, _NAME_WEIGHT) | terms


def tags_in(words: str) -> list[str]:
    return [hashtag for hashtag, _ in hashtags(Passage(words, ()))] if "#" in words else []


def hours(texts: Iterable[Text]) -> dict[datetime | None, list[Text]]:
    found = defaultdict(list)
    for text in texts:
        found[text.time and text.time.replace(minute=0, second=0, microsecond=0)].append(text)
    return found


def quota(texts: int) -> int:
    """The paper takes five keywords an hour. A busy hour gets more, as does a whole day whose texts have no clock."""
    return max(_LEAST_EACH_HOUR, round(3 * sqrt(texts)))


def hourly_keywords(texts: Sequence[Text], terms: Mapping[Text, Terms]) -> dict[str, float]:
    """Each keyword's weighted frequency, over the hours in which it leads. It must recur in `texts`."""
    overall = Counter(term for text in texts for term in terms[text])
    keywords: dict[str, float] = defaultdict(float)
    for hour in hours(texts).values():
        scores: dict[str, float] = defaultdict(float)
        for text in hour:
            for term, weight in terms[text].items():
                scores[term] += weight
        ranked = sorted((-score, -overall[term], term) for term, score in scores.items() if overall[term] > 1)
        for *_, term in ranked[: quota(len(hour))]:
            keywords[term] += scores[term]
    return keywords


@cache
def _topic_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(word_list("topic-words"))))


@cache
def _vocabulary() -> tuple[AhoCorasick, dict[str, float]]:
    """Common words are matched too, with no weight, so that no keyword is cut out across them."""
    words = sorted({word for word in word_vectors().words if len(word) > 1} | word_list("stop-words"))
    weights = {
        word: is_telling(word) * (_NAME_WEIGHT if _topic_words().search(word) else _WORD_WEIGHT) for word in words
    }
    quick_to_make = Implementation.NoncontiguousNFA
    return AhoCorasick(words, MatchKind.LeftmostLongest, store_patterns=True, implementation=quick_to_make), weights
