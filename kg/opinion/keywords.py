"""What each hour's texts speak of. A build runs this, so it loads no dictionary beyond the word vectors' own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import cache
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
FURNITURE = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|\[\w{1,8}\]|&#xe[0-9a-f]{3};|#xe[0-9a-f]{3};")
BETWEEN_KEYWORDS = "、"
_TRAIN_OR_ROAD = re.compile(r"[A-Z](?<![A-Za-z0-9].)\d{2,4}(?=次|列车|乘|国道|省道|高速)")
_DIVISION = re.compile(r"(?<=..)(?:特别行政区|(?:壮族|回族|维吾尔)?自治区|[省市区县])$")
_EACH_HOUR = 5
# A long text says what it is about at its start.
_MOST_CHARACTERS = 250
# A word of the disaster, or the name of a cyclone or train, says more than a place or any other word.
_HASHTAG_WEIGHT, _TOPIC_WEIGHT, _WORD_WEIGHT = 3, 2, 1

# A text's candidate keywords, each with the weight of its kind.
Terms = Mapping[str, int]


class Candidates(dict[Text, Terms]):
    """Each text's terms, found on first use. Keywords that a language model gave it take their place."""

    def __init__(self, answers: Mapping[str, Sequence[Keyword]]) -> None:
        self._answers = answers

    def __missing__(self, text: Text) -> Terms:
        answers = self._answers.get(text.node.key)
        self[text] = terms = (
            {_as_keyword(each.name): _HASHTAG_WEIGHT for each in answers} if answers else terms_of(text)
        )
        return terms


def terms_of(text: Text) -> Terms:
    """Its hashtags, names and words. An off-topic hashtag is left out, and so are the words in it."""
    words = FURNITURE.sub(" ", fold(text.words))
    cyclones = [str(d.properties["name"]) for d in text.disasters if d.properties["kind"] == "typhoon"]
    tags = {}
    for hashtag in tags_in(words):
        named = chain(cyclones, (str(event.properties["name"]) for event in text.events))
        if _holds_topic(hashtag) or _TRAIN_OR_ROAD.search(hashtag) or any(name in hashtag for name in named):
            tags[_as_keyword(hashtag)] = _HASHTAG_WEIGHT
        else:
            words = words.replace(hashtag, " ")
    lead = words[:_MOST_CHARACTERS]
    terms = dict(filter(None, map(_weighed, _vocabulary().find_matches_as_strings(lead))))
    for place in text.places:
        if (name := _short_name(place.properties["name"])) in lead:
            terms[name] = _WORD_WEIGHT
    synonyms, heads = _synonyms()
    topics = [name for name in cyclones if name in words] + _TRAIN_OR_ROAD.findall(lead)
    for topic in chain(topics, map(heads.__getitem__, synonyms.find_matches_as_strings(lead))):
        terms[topic] = _TOPIC_WEIGHT
    terms.update(tags)
    return terms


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


def hourly_keywords(texts: Sequence[Text], terms: Mapping[Text, Terms], used: Counter[str]) -> dict[str, int]:
    """Each keyword's weighted frequency, over the hours in which it leads. A text that was copied counts double.

    `used` is how many of the texts have each term.
    """
    overall = used.copy()
    overall.update(chain.from_iterable(terms[text] for text in texts if text.copies))
    recurring = {term for term, uses in overall.items() if uses > 1}
    keywords: dict[str, int] = defaultdict(int)
    for hour in hours(texts).values():
        scores: dict[str, int] = {}
        for text in hour:
            times = 2 if text.copies else 1
            for term, weight in terms[text].items():
                if term in recurring:
                    scores[term] = scores.get(term, 0) + times * weight
        most = quota(len(hour))
        least = min(sorted(scores.values())[-most:], default=0)
        for _, _, term in sorted([(-n, -overall[term], term) for term, n in scores.items() if n >= least])[:most]:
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
def _weighed(word: str) -> tuple[str, int] | None:
    return (word, _TOPIC_WEIGHT if _holds_topic(word) else _WORD_WEIGHT) if is_telling(word) else None


@cache
def _short_name(place: str) -> str:
    return _DIVISION.sub("", place)


@cache
def _vocabulary() -> AhoCorasick:
    """Common words are matched too, though they have no weight, so that no keyword is cut out across them."""
    words = [word for word in (*word_vectors().words, *word_list("stop-words")) if len(word) > 1]
    return AhoCorasick(
        words, MatchKind.LeftmostLongest, store_patterns=True, implementation=Implementation.ContiguousNFA
    )
