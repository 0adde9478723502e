"""What each hour's texts speak of. A build runs this, so it loads no dictionary beyond the word vectors' own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
from heapq import nsmallest
from itertools import chain
from math import sqrt

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from extraction.folding import fold
from extraction.grounding.passage import Passage
from extraction.grounding.topics import hashtags
from extraction.language_model.answers import Keyword
from extraction.word_vectors import word_vectors
from kg.opinion.lists import is_telling, word_lines, word_list
from kg.opinion.texts import Text

# What is in a text but is not its wording: a link, an account's name, an emoticon, an icon's code.
FURNITURE = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|\[\w{1,8}\]|&?#xe[0-9a-f]{3};")
BETWEEN_KEYWORDS = "、"
_TRAIN_OR_ROAD = re.compile(r"(?<![A-Za-z0-9])[A-Z]\d{2,4}(?=次|列车|乘|国道|省道|高速)")
_DIVISION = re.compile(r"(?<=..)(?:特别行政区|(?:壮族|回族|维吾尔)?自治区|[省市区县])$")
_EACH_HOUR = 5
# A long text says what it is about at its start.
_MOST_CHARACTERS = 250
# A word of the disaster, or the name of a cyclone or train, says more than a place or any other word.
_HASHTAG_WEIGHT, _TOPIC_WEIGHT, _WORD_WEIGHT = 3.0, 2.0, 1.0

# A text's candidate keywords, each with the weight of its kind.
Terms = Mapping[str, float]


class Candidates(dict[Text, Terms]):
    """Each text's terms, found on first use. Keywords that a language model gave it take their place."""

    def __init__(self, answers: Mapping[str, Sequence[Keyword]]) -> None:
        self._answers = answers

    def __missing__(self, text: Text) -> Terms:
        answered = {_as_keyword(keyword.name): _HASHTAG_WEIGHT for keyword in self._answers.get(text.node.key, ())}
        self[text] = answered or terms_of(text)
        return self[text]


def terms_of(text: Text) -> Terms:
    """Its hashtags, names and words. An off-topic hashtag is left out, and so are the words in it."""
    words = FURNITURE.sub(" ", fold(text.words))
    cyclones = [str(d.properties["name"]) for d in text.disasters if d.properties["kind"] == "typhoon"]
    named = [*cyclones, *(str(event.properties["name"]) for event in text.events)]
    terms = {}
    for hashtag in tags_in(words):
        if _holds_topic(hashtag) or _TRAIN_OR_ROAD.search(hashtag) or any(name in hashtag for name in named):
            terms[_as_keyword(hashtag)] = _HASHTAG_WEIGHT
        else:
            words = words.replace(hashtag, " ")
    places = (_DIVISION.sub("", str(place.properties["name"])) for place in text.places)
    lead = words[:_MOST_CHARACTERS]
    found = {word: weight for word in _vocabulary().find_matches_as_strings(lead) if (weight := _weight(word))}
    found |= {place: _WORD_WEIGHT for place in places if place in lead}
    synonyms, heads = _synonyms()
    topics = [*(name for name in cyclones if name in words), *_TRAIN_OR_ROAD.findall(lead)]
    topics += map(heads.__getitem__, synonyms.find_matches_as_strings(lead))
    return found | dict.fromkeys(topics, _TOPIC_WEIGHT) | terms


def tags_in(words: str) -> list[str]:
    return [hashtag for hashtag, _ in hashtags(Passage(words, ()))] if "#" in words else []


def hours(texts: Iterable[Text]) -> dict[datetime | None, list[Text]]:
    found = defaultdict(list)
    for text in texts:
        found[text.time and text.time.replace(minute=0, second=0, microsecond=0)].append(text)
    return found


def quota(texts: int) -> int:
    """The paper takes five keywords an hour. A busy hour gets more, as does a whole day whose texts have no clock."""
    return round(_EACH_HOUR * sqrt(texts))


def hourly_keywords(texts: Sequence[Text], terms: Mapping[Text, Terms]) -> dict[str, float]:
    """Each keyword's weighted frequency, over the hours in which it leads. A text that was copied counts double."""
    overall = Counter(chain.from_iterable(terms[text] for text in (*texts, *(text for text in texts if text.copies))))
    keywords: dict[str, float] = defaultdict(float)
    for hour in hours(texts).values():
        scores: dict[str, float] = defaultdict(float)
        for text in hour:
            for term, weight in terms[text].items():
                scores[term] += 2 * weight if text.copies else weight
        recurring = [(-score, -overall[term], term) for term, score in scores.items() if overall[term] > 1]
        for *_, term in nsmallest(quota(len(hour)), recurring):
            keywords[term] += scores[term]
    return keywords


def _as_keyword(phrase: str) -> str:
    return phrase.strip("# ").replace(BETWEEN_KEYWORDS, "，")


def _holds_topic(words: str) -> bool:
    return bool(_topic_words().find_matches_as_indexes(words))


@cache
def _topic_words() -> AhoCorasick:
    return AhoCorasick(sorted(word_list("topic-words")))


@cache
def _synonyms() -> tuple[AhoCorasick, dict[str, str]]:
    heads = {word: line[0] for line in word_lines("synonyms") for word in line}
    return AhoCorasick(list(heads), MatchKind.LeftmostLongest, store_patterns=True), heads


@cache
def _weight(word: str) -> float:
    return 0 if not is_telling(word) else _TOPIC_WEIGHT if _holds_topic(word) else _WORD_WEIGHT


@cache
def _vocabulary() -> AhoCorasick:
    """Common words are matched too, though they have no weight, so that no keyword is cut out across them."""
    words = [word for word in (*word_vectors().words, *word_list("stop-words")) if len(word) > 1]
    quick_to_make = Implementation.NoncontiguousNFA
    return AhoCorasick(words, MatchKind.LeftmostLongest, store_patterns=True, implementation=quick_to_make)
