"""What a text speaks of. A build runs this, so it loads no dictionary beyond the word vectors' own."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from extraction.folding import fold
from extraction.grounding.passage import Passage
from extraction.grounding.topics import hashtags
from extraction.language_model.answers import Keyword
from extraction.word_vectors import word_vectors
from kg.opinion.lists import is_telling, word_lines, word_list
from kg.sources import Source
from kg.timing import happened

# What is in a text but is not its wording: a link, an account's name, an emoticon, an icon's code.
FURNITURE = re.compile(r"https?://[!-~]+|@[\w-]{1,30}|\[\w{1,8}\]|&#xe[0-9a-f]{3};|#xe[0-9a-f]{3};")
BETWEEN_KEYWORDS = "、"
_TRAIN_OR_ROAD = re.compile(r"[A-Z](?<![A-Za-z0-9].)\d{2,4}(?=次|列车|乘|国道|省道|高速)")
_DIVISION = re.compile(r"(?<=..)(?:特别行政区|(?:壮族|回族|维吾尔)?自治区|[省市区县])$")
# A long text says what it is about at its start.
_MOST_CHARACTERS = 250
# A word of the disaster, or the name of a cyclone or train, says more than a place or any other word.
_HASHTAG_WEIGHT, _TOPIC_WEIGHT, _WORD_WEIGHT = 3, 2, 1

# A text's candidate keywords, each with the weight of its kind.
Terms = Mapping[str, int]


def terms_of(words: str, source: Source) -> Terms:
    """A text's hashtags, names and words. An off-topic hashtag is left out, and so are the words in it."""
    words, reading = FURNITURE.sub(" ", fold(words)), source.reading
    cyclones = [storm.name for storm in reading.storms]
    tags = {}
    for hashtag in tags_in(words):
        events = (fold(source.quote(each.span)) for each in reading.mentions if happened(each) and not each.topic)
        if (
            _holds_topic(hashtag)
            or _TRAIN_OR_ROAD.search(hashtag)
            or any(n in hashtag for n in chain(cyclones, events))
        ):
            tags[_as_keyword(hashtag)] = _HASHTAG_WEIGHT
        else:
            words = words.replace(hashtag, " ")
    lead = words[:_MOST_CHARACTERS]
    terms = dict(filter(None, map(_weighed, _vocabulary().find_matches_as_strings(lead))))
    for place in reading.places:
        if (name := _short_name(place.name)) in lead:
            terms[name] = _WORD_WEIGHT
    synonyms, heads = _synonyms()
    topics = [name for name in cyclones if name in words] + _TRAIN_OR_ROAD.findall(lead)
    for topic in chain(topics, map(heads.__getitem__, synonyms.find_matches_as_strings(lead))):
        terms[topic] = _TOPIC_WEIGHT
    terms.update(tags)
    return terms


def answered_terms(keywords: Sequence[Keyword]) -> Terms:
    """Those that a language model gave a text."""
    return {_as_keyword(each.name): _HASHTAG_WEIGHT for each in keywords}


def tags_in(words: str) -> list[str]:
    return [hashtag for hashtag, _ in hashtags(Passage(words, ()))] if "#" in words else []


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
