"""Name an event after what most of its texts call it."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from operator import itemgetter

from extraction.folding import fold
from extraction.word_vectors import word_vectors
from ontology.schema import EventClass

_FIGURE = re.compile(r"\d|[一二两三四五六七八九十百千万数][余多]?[人名户间棵条处辆]")
_SHORTEST, _LONGEST = 2, 12
_MOST_COMPARED = 30
_LEAST_SHARE = 0.4


@lru_cache(maxsize=2**14)
def wording(quote: str) -> str:
    """Empty if the words could not be a name."""
    return folded if _SHORTEST <= len(folded := fold(quote)) <= _LONGEST and not _FIGURE.search(folded) else ""


def event_name(wordings: Counter[str], kind: EventClass) -> str:
    name, count = _commonest(tuple([row for row in wordings.most_common(_MOST_COMPARED + 1) if row[0]]))
    # Where the texts do not agree, one's wording would pass a part off as the whole. A lone one may be a bad cut.
    if name and count >= _LEAST_SHARE * wordings.total() and (count > 1 or any(w in name for w in kind.wordings)):
        return name
    return kind.label_zh


@lru_cache(maxsize=2**12)  # most events rest on a quote or two, which many others have too
def _commonest(wordings: tuple[tuple[str, int], ...]) -> tuple[str, int]:
    """Synonyms (强降雨, 强降水) are folded into the commoner by Word2Vec, and count together."""
    names: dict[str, int] = defaultdict(int)
    for words, count in wordings[:_MOST_COMPARED]:
        names[(names and word_vectors().synonym(words, list(names))) or words] += count
    return max(names.items(), key=itemgetter(1), default=("", 0))
