"""Name an event after what most of its texts call it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import itemgetter

from extraction.folding import fold
from extraction.word_vectors import word_vectors
from kg.sources import Evidence
from ontology.schema import EventClass

_FIGURE = re.compile(r"\d|[一二两三四五六七八九十百千万数][余多]?[人名户间棵条处辆]")
_SHORTEST, _LONGEST = 2, 12
_MOST_COMPARED = 30
_LEAST_SHARE = 0.4


def event_name(evidence: Iterable[Evidence], kind: EventClass) -> str:
    quotes = tuple(fold(source.quote(mention.span)) for source, mention in evidence)
    name, count = _commonest(quotes)
    # Where the texts do not agree, one's wording would pass a part off as the whole. A lone one may be a bad cut.
    if name and count >= _LEAST_SHARE * len(quotes) and (count > 1 or any(word in name for word in kind.wordings)):
        return name
    return kind.label_zh


@lru_cache(maxsize=2**12)  # most events rest on a quote or two, which many others have too
def _commonest(quotes: tuple[str, ...]) -> tuple[str, int]:
    """Synonyms (强降雨, 强降水) are folded into the commoner by Word2Vec, and count together."""
    wordings = Counter(quote for quote in quotes if _SHORTEST <= len(quote) <= _LONGEST and not _FIGURE.search(quote))
    names: dict[str, int] = defaultdict(int)
    for wording, count in wordings.most_common()[:_MOST_COMPARED]:
        names[(names and word_vectors().synonym(wording, list(names))) or wording] += count
    return max(names.items(), key=itemgetter(1), default=("", 0))
